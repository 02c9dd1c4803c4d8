"""The comparison as one HTML file, with no script and nothing to fetch."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from html import escape, unescape

from lib import __version__
from lib.comparing import dong_table, ma_table, published, scoreboard
from lib.comparing.glossary import GLOSSARY
from lib.comparing.scoreboard import Scoreboard
from lib.comparing.svg_chart import line_chart
from lib.comparing.verdicts import order_sentence, short_title, who_won
from lib.model.notebook import file_url
from lib.model.settings import Settings
from lib.quantization.methods import METHODS

_TITLE = "Color quantization methods, compared"
_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 56rem; margin: 0 auto; padding: 1rem; }
h2, h3, p { overflow-wrap: anywhere; }
h2 { font-size: 1.3em; margin: 1.3em 0 0.4em; }
.byline { display: flex; flex-wrap: wrap; gap: 0.5em 2em; justify-content: space-between; }
input { font: inherit; width: 16em; border: 0; border-bottom: 1px solid; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(11em, 1fr)); gap: 1em; }
figure { margin: 0; }
figcaption, table, .note { font-size: 0.9em; }
img { display: block; width: 100%; max-height: 14em; object-fit: contain; background: #eee; }
.table { overflow-x: auto; margin: 0.6em 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2em 0.4em; text-align: left; vertical-align: top; }
td { white-space: pre; border-top: 1px solid #ccc; }
svg { display: block; max-width: 44em; }
text { font-size: 14px; }
dl div { padding-bottom: 0.4em; }
dt, dd { display: inline; margin: 0; }
dt { font-weight: bold; }
@page { margin: 15mm; @bottom-center { content: counter(page); font: 9pt system-ui, sans-serif; } }
@media print {
  body { font-size: 10pt; max-width: none; padding: 0; }
  .table { overflow: visible; }
  td { white-space: pre-line; }
  dl { columns: 2; font-size: 0.9em; }
  h2, h3 { break-after: avoid; }
  section, figure, tr, svg, dl div { break-inside: avoid; }
}
"""


def report_html(board: Scoreboard, day: date) -> bytes:
    """Each section is a heading with what it heads, which a printer keeps on one page."""
    name = '<label>Name: <input aria-label="Name"></label>'
    byline = f'<p class="byline">{name}<span>Date: {day:%B} {day.day}, {day.year}</span></p>'
    results = "".join(
        [*_quantization(board), *_curves(board), *_segmentation(board), _settings(board)]
    )
    body = _tag("h1", _TITLE) + byline + results
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{_TITLE}</title><style>{_STYLE}</style></head>"
        f"<body>{body}{_terms(body)}</body></html>\n"
    ).encode(errors="replace")


def _quantization(board: Scoreboard) -> list[str]:
    sections = []
    for name, study in board.studies.items():
        figures = "".join(_figure(png, caption) for caption, png in study.pictures.items())
        verdicts = _tag("p", who_won(study.entries)), _tag("p", order_sentence(study.entries))
        sections.append(_section(name, *verdicts, f'<div class="pictures">{figures}</div>'))
    return [
        *sections,
        _section(
            scoreboard.MEASURES_TITLE,
            _table(scoreboard.all_measures(board.comparison), scoreboard.MEASURES_NOTE),
        ),
        _section(
            scoreboard.TABLE_ONE_TITLE,
            _tag("h3", "Measured now"),
            _table(scoreboard.table_one(board.comparison), scoreboard.TABLE_ONE_NOTE),
            _tag("h3", "As published by Ma"),
            _table(published.MA_TABLE, published.MA_NOTE),
        ),
    ]


def _curves(board: Scoreboard) -> list[str]:
    if not board.curves:
        return []
    charts = [
        line_chart(ma_table.CURVE_COUNTS, board.lines(measure), "Number of colors", title)
        for measure, title in ma_table.CURVE_MEASURES.items()
    ]
    return [_section(scoreboard.CURVE_TITLE, *charts, _note(scoreboard.CURVE_NOTE))]


def _segmentation(board: Scoreboard) -> list[str]:
    if not board.segmentations:
        return []
    measured = [
        _section(
            f"{scoreboard.dong_title(clusters)}, on {name}",
            _tag("p", scoreboard.dong_sentence(entries)),
            _table(scoreboard.dong_columns(entries)),
        )
        for name, tables in board.segmentations.items()
        for clusters, entries in tables.items()
    ]
    chart = line_chart(dong_table.MEGAPIXELS, board.times, "Megapixels", "Time (ms)")
    return [
        *measured,
        _note(scoreboard.DONG_NOTE),
        _section("As published by Dong et al.", _table(published.DONG_TABLE, published.DONG_NOTE)),
        _section(scoreboard.SIZE_TITLE, chart, _note(scoreboard.SIZE_NOTE)),
    ]


def _terms(body: str) -> str:
    """The methods, and each of the glossary's terms that the report or another meaning uses."""
    meanings = {short_title(name): method.summary for name, method in METHODS.items()}
    unread = [unescape(re.sub("<[^>]*>", " ", body)), *meanings.values()]
    while unread:
        text = unread.pop()
        for term, meaning in GLOSSARY.items():
            is_used = re.search(rf"(?i)(?<![\w-]){re.escape(term)}(s|es)?(?![\w-])", text)
            if is_used and meanings.get(term) != meaning:
                meanings[term] = meaning
                unread.append(meaning)
    entries = "".join(
        f"<div>{_tag('dt', f'{term}.')} {_tag('dd', meanings[term])}</div>"
        for term in sorted(meanings, key=str.lower)
    )
    return _section("Terms", f"<dl>{entries}</dl>")


def _settings(board: Scoreboard) -> str:
    colors = scoreboard.COUNT_TITLES.get(str(board.colors), board.colors)
    lines = [
        f"Fewhue {__version__}. Number of colors: {colors}. Fuzziness m: {Settings.fuzziness:g}. "
        f"Stopping distance ε: {Settings.epsilon:g}. No dithering. Pictures are shown at up to "
        f"{ma_table.PREVIEW_SIDE} pixels a side."
    ]
    for name, study in board.studies.items():
        scale = ", on a scale of {:g} to {:g}".format(*study.scale) if study.scale else ""
        lines.append(f"{name}: {study.shape[1]} × {study.shape[0]} pixels{scale}.")
    return _section("Settings", *(_tag("p", line) for line in lines))


def _section(heading: str, *parts: str) -> str:
    return f"<section>{_tag('h2', heading)}{''.join(parts)}</section>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>' if text else ""


def _figure(png: bytes, caption: str) -> str:
    address = file_url(png)
    picture = f'<img src="{address}" alt="{escape(caption)}">'
    return f"<figure>{picture}{_tag('figcaption', caption)}</figure>"


def _table(columns: Mapping[str, Sequence[str]], note: str = "") -> str:
    head = "".join(_tag("th", title) for title in columns)
    rows = (
        "".join(_tag("td", cell) for cell in row) for row in zip(*columns.values(), strict=True)
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="table">{table}</div>{_note(note)}'
