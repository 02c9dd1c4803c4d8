"""Run every quantization method at one number of colors, and say which won."""

import argparse
from collections.abc import Mapping
from datetime import date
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
from lib.comparing.ma_table import compare, error_curves
from lib.comparing.report import report_html
from lib.comparing.scoreboard import Scoreboard, records, study
from lib.comparing.verdicts import MEASURES, order_sentence, who_won
from lib.mapping.analysis import Analysis
from lib.writing.atomic import write_files

_MISSING = {"psnr": "exact", "ssim": "n/a"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE", type=Path, help="the image to read")
    add_reading_arguments(parser)
    parser.add_argument(
        "--colors",
        type=colors_argument,
        default="paper",
        metavar="N|auto|paper",
        help="by default paper, the count from Ma's rule, as on the Comparison page",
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
    if options.report:
        name, found = options.image.name, study(analysis, options.colors)
        board = Scoreboard(
            options.colors,
            {name: found},
            error_curves(analysis.picture),
            {name: paper_tables(analysis)},
            time_against_size(analysis.picture),
        )
        write_files([(options.report, report_html(board, date.today()))])
        entries = found.entries
    else:
        entries = compare(analysis, options.colors)
    if options.json:
        print_json(records(entries))
        return 0
    print_table([_as_printed(row) for row in records(entries)])
    for line in "", who_won(entries), order_sentence(entries):
        print_line(line)
    return 0


def _as_printed(row: Mapping[str, object]) -> dict[str, object]:
    """With the page's digits, by which a tie is judged."""
    cells = {
        m.key: _MISSING[m.key] if row[m.key] is None else f"{row[m.key]:.{m.digits}f}"
        for m in MEASURES
    }
    return {**row, **cells}
