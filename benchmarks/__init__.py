"""Speed, memory and quality beside other tools. docs/benchmarks.md has the results."""
