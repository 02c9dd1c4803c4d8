"""The programs that several benchmarks run, as peers or as judges. They must be on the path."""

import subprocess
from pathlib import Path

import oxipng


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def pngquant(source: Path, target: Path, colors: int = 256, dithers: bool = True) -> None:
    run("pngquant", "--force", *["--nofs"] * (not dithers), "--output", target, colors, source)


def pngquant_and_oxipng(source: Path, target: Path) -> None:
    """With their defaults, as web builds run them."""
    pngquant(source, target)
    oxipng.optimize(target, strip=oxipng.StripChunks.safe())


def butteraugli(original: Path | str, reduced: Path | str) -> tuple[float, float]:
    """The maximum and the 3-norm. The program is in Debian's libjxl-devtools."""
    printed = run("butteraugli_main", original, reduced, "--pnorm", 3).split()
    return float(printed[0]), float(printed[-1])
