"""Run the benchmarks one after the other, each in a process of its own.

docs/benchmarks.md says what the folder holds. `python -m benchmarks.NAME --help` has more options.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

_PHOTO, _MICROGRAPH = "large/louvre.jpg", "large/micrograph_he_cmu1.png"
_SHRUNK = "photos", "screen/pictures", "screen/sprites"
# For each of its runs, a benchmark's paths within the folder.
RUNS: dict[str, list[str]] = {
    "judges": ["photos"],
    "transparency": ["screen/sprites"],
    "dithering": ["photos"],
    "quantization": ["photos"],
    "papers": ["photos", "large"],
    "shrinking": [*_SHRUNK],
    "animations": ["clips"],
    "commands": [f"photos large/landscape_lake_atitlan.jpg {' '.join(_SHRUNK[1:])}"],
    "inks": ["web-logos", "logos"],
    "artwork": ["artwork"],
    "photos": ["photos labeled/blood1 labeled/blood2 labeled/nuclei"],
    "scans": ["scans"],
    "outlines": ["logos"],
    "strokes": ["logos"],
    "segmentation": ["large"],
    "learning": ["labeled"],
    "objects": ["labeled/nuclei"],
    "flags": ["labeled"],
    "bands": ["labeled/land"],
    "slides": [_MICROGRAPH],
    "cubes": [""],
    "memory": ["large"],
    "features": [_PHOTO],
    "pages": [_PHOTO],
    "heavy": [f"{_PHOTO} {_MICROGRAPH}"],
    "classroom": [f"photos {_PHOTO}"],
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of all the images")
    meaning = f"{', '.join(RUNS)} (default: all)"
    parser.add_argument("names", metavar="NAME", nargs="*", default=list(RUNS), help=meaning)
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in RUNS]:
        parser.error(f"no benchmark is called {unknown[0]}")
    # Some peers are programs that pip puts beside Python.
    search = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    failed = []
    for name in options.names:
        for run in RUNS[name]:
            print(f"\n## {(title := f'{name} {run}'.strip())}\n", flush=True)
            paths = [options.folder / path for path in run.split()]
            command = [sys.executable, "-u", "-m", f"benchmarks.{name}", *map(str, paths)]
            if missing := [path for path in paths if not path.exists()]:
                print(f"{missing[0]} is missing.")
            if missing or subprocess.call(command, env=os.environ | {"PATH": search}):
                failed.append(title)
    sys.exit(f"\nFailed, or missed a target: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
