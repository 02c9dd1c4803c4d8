"""Run every quantization method at one number of colors, and say which won."""

import argparse
from pathlib import Path

from lib.cli.common import (
    add_reading_arguments,
    check_outputs,
    colors_argument,
    read_picture,
    selection,
)
from lib.cli.console import print_json, print_line, print_table
from lib.comparing.dong_table import paper_tables, time_against_size
from lib.comparing.ma_table import compare, error_curve
from lib.comparing.report import Study, report_html
from lib.comparing.verdicts import who_won
from lib.mapping.analysis import Analysis
from lib.writing.atomic import write_files

_MISSING = {"psnr": "exact", "ssim": "n/a"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE", type=Path, help="the image to read")
    add_reading_arguments(parser)
    parser.add_argument(
        "--colors",
        type=colors_argument,
        default="auto",
        metavar="N|auto|paper",
        help="by default, the count that kernel-fuzzy chooses",
    )
    parser.add_argument(
        "--report",
        type=Path,
        metavar="FILE.html",
        help="also write the pictures, tables, charts and settings as one page",
    )


def run(options: argparse.Namespace) -> int:
    if options.report:
        if options.report.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"{options.report}: a report's name must end in .html.")
        check_outputs([options.report], [options.image])
    analysis = Analysis(read_picture(options.image, options.scale, selection(options)))
    entries = compare(analysis, options.colors)
    if options.report:
        studies = {options.image.name: Study.of(analysis, entries, paper_tables(analysis))}
        curves = {entry.method: error_curve(analysis.picture, entry.method) for entry in entries}
        page = report_html(studies, options.colors, curves, time_against_size(analysis.picture))
        write_files([(options.report, page)])
    rows = [entry.row() for entry in entries]
    if options.json:
        print_json(rows)
        return 0
    print_table(
        [row | {key: word for key, word in _MISSING.items() if row[key] is None} for row in rows]
    )
    print_line("")
    print_line(who_won(entries))
    return 0
