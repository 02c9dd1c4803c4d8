"""Make images and animations smaller, so that they look the same."""

import argparse
import json
import sys
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from lib.cli.common import argument_type, tell_notes
from lib.cli.console import complain, explain, print_json, print_table, tell
from lib.cli.inputs import expanded
from lib.cli.targets import write_target
from lib.cli.tree import PIPE, Job, plan
from lib.model.animation import Cut
from lib.model.byte_counts import parse_size, size_text
from lib.reading.sources import decoded_bytes
from lib.runtime.batch import map_images
from lib.runtime.compiled import preparing_kernels
from lib.shrinking.files import FORMATS, Goal, Shrunk, shrink_file
from lib.shrinking.still import DEFAULT_QUALITY

Row = dict[str, Any]

_WEIGHT = 3  # Shrinking takes about so many times the memory of quantizing.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fewhue shrink images -o small --resize 1600"
    add = parser.add_argument
    meaning = "subfolders are entered; - is standard input"
    add("images", metavar="IMAGE_OR_FOLDER", type=Path, nargs="+", help=meaning)
    add("-o", "--output", metavar="FILE_OR_FOLDER", help="- is standard output")
    add("--quality", type=int, metavar="0..100", help=f"default: {DEFAULT_QUALITY:g}")
    meaning = "the best quality that fits, up to any --quality"
    add("--max-size", type=argument_type(parse_size), metavar="200kB", help=meaning)
    add("--resize", type=int, metavar="PIXELS", help="the longer side; it never enlarges")
    meaning = "write this even if it is larger (default: png, or the original if that is smaller)"
    add("--format", choices=FORMATS, help=meaning)
    group = parser.add_argument_group("animations and videos").add_argument
    group("--start", type=float, metavar="SECONDS", help="leave out what comes before")
    group("--end", type=float, metavar="SECONDS", help="leave out what comes after")
    meaning = "the most frames a second; a folder, with a file for -o, is one clip at this rate"
    group("--fps", type=float, metavar="N", help=meaning)
    add("--force", action="store_true", help="replace the inputs; without -o, work in place")
    add("--json", action="store_true", help="print the result as JSON")


def run(options: argparse.Namespace) -> int:
    cut = Cut(options.start, options.end, options.fps)
    goal = Goal(options.quality, options.max_size, options.resize, cut)
    places = expanded(options.images)
    jobs = plan(places, options.output, options.format, options.force, bool(options.fps))
    is_piped = jobs[0].target == PIPE
    if is_piped and sys.stdout.isatty():
        raise ValueError("Standard output is a terminal. Redirect it, or name a file with -o.")

    rows: list[Row] = []
    # With no size to go by, a single image runs in this thread, where its progress is heard.
    size = (lambda job: _WEIGHT * decoded_bytes(job.source)) if len(jobs) > 1 else None
    try:
        with preparing_kernels(), closing(map_images(partial(_shrink, goal), jobs, size)) as done:
            for job, outcome in zip(jobs, done, strict=True):
                rows.append({"image": str(job.source)} | _deliver(job, outcome))
    except KeyboardInterrupt:
        tell(f"Stopped after {len(rows)} of {len(jobs)} images.")
        raise
    failed = sum("error" in row for row in rows)
    if failed and len(jobs) > 1:
        complain(f"{failed} of {len(jobs)} images failed.")
    _print_rows(rows, options.json, is_piped)
    return int(failed > 0)


def _shrink(goal: Goal, job: Job) -> Shrunk:
    return shrink_file(sys.stdin.buffer if job.source == PIPE else job.source, goal, job.format)


def _deliver(job: Job, outcome: Shrunk | Exception) -> Row:
    if isinstance(outcome, Exception):
        complain(f"{job.source}: {explain(outcome)}")
        return {"error": explain(outcome)}
    report = outcome.report
    target = job.target_for(report.format == FORMATS[0] and not report.kept)
    is_there = report.kept and target.resolve() == job.source.resolve()
    if target == PIPE:
        sys.stdout.buffer.write(outcome.content)
    elif not (is_there or write_target(target, outcome.content)):
        return {"error": f"{target} could not be written."}
    tell_notes(str(job.source), report.notes)
    notes = [{"code": note.code, "text": str(note)} for note in report.notes]
    return {"output": str(target)} | asdict(report) | {"notes": notes}


def _print_rows(rows: list[Row], as_json: bool, is_piped: bool) -> None:
    """When the image takes standard output, the figures go to standard error."""
    written = [row for row in rows if "error" not in row]
    total = {key: sum(row[key] for row in written) for key in ("bytes_before", "bytes_after")}
    if as_json and is_piped:
        print(json.dumps({"files": rows, "total": total}), file=sys.stderr)
    elif as_json:
        print_json({"files": rows, "total": total})
    elif written and is_piped:
        tell("{before} became {after} ({change}).".format(**_sizes(total)))
    elif written:
        lines = [
            {"image": row["image"], "output": row["output"]}
            | _sizes(row)
            | {"quality": "kept" if row["kept"] else _quality(row)}
            for row in written
        ]
        print_table([*lines, {"image": "total", "output": ""} | _sizes(total) | {"quality": ""}])


def _quality(row: Row) -> str:
    return "as before" if row["quality"] is None else str(row["quality"])


def _sizes(row: Row) -> dict[str, str]:
    before, after = row["bytes_before"], row["bytes_after"]
    change = f"{after / before - 1:+.0%}"
    return {"before": size_text(before), "after": size_text(after), "change": change}
