"""The comparison as one HTML file, with no script and nothing to fetch."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from PIL import Image

from lib import __version__
from lib.comparing import dong_table, ma_table, published, scoreboard
from lib.comparing.svg_chart import line_chart
from lib.comparing.verdicts import who_won
from lib.mapping.analysis import Analysis
from lib.measuring.errors import Errors
from lib.model.settings import Settings
from lib.quantization.methods import METHODS

_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 1rem; }
h3, p { overflow-wrap: anywhere; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: 1em; }
figure { margin: 0; break-inside: avoid; }
img { width: 100%; max-height: 20rem; object-fit: contain; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.6rem; text-align: left; vertical-align: top; }
td { white-space: pre; border-top: 1px solid #ccc; }
svg { max-width: 50rem; font-size: 13px; }
"""


@dataclass(frozen=True, eq=False)
class Study:
    """All that the report shows of one image."""

    shape: tuple[int, int]
    scale: tuple[float, float] | None
    original: Image.Image
    entries: Sequence[ma_table.MaEntry]
    segmentations: Mapping[int, Sequence[dong_table.DongEntry]]

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        entries: Sequence[ma_table.MaEntry],
        segmentations: Mapping[int, Sequence[dong_table.DongEntry]],
    ) -> "Study":
        picture = analysis.picture
        original = ma_table.original_preview(picture)
        return cls(picture.shape, picture.scale, original, entries, segmentations)


def report_html(
    studies: Mapping[str, Study],
    colors: int | str,
    curves: Mapping[str, Sequence[Errors]],
    times: Mapping[str, Sequence[float]],
) -> bytes:
    """`studies` go by the images' names. `curves`, by method, and `times` are the first image's."""
    comparison = {name: study.entries for name, study in studies.items()}
    parts = [_tag("h1", "Color quantization and segmentation, compared")]
    for name, study in studies.items():
        figures = [_figure(study.original, "Original")]
        figures += [_figure(entry.image(), scoreboard.caption(entry)) for entry in study.entries]
        parts += [_tag("h3", name), _tag("p", who_won(study.entries))]
        parts.append(f'<div class="pictures">{"".join(figures)}</div>')
    parts += [
        _tag("h2", "Ma's Table 1: squared RGB error"),
        _table(scoreboard.table_one(comparison), scoreboard.TABLE_ONE_NOTE),
        _tag("h3", "As published by Ma"),
        _table(published.MA_TABLE, published.MA_NOTE),
        _tag("h2", "Every method, by every measure"),
        _table(scoreboard.all_measures(comparison), scoreboard.MEASURES_NOTE),
        _tag("h2", "Error against the number of colors"),
    ]
    for field, title in ma_table.CURVE_MEASURES.items():
        lines = {
            METHODS[method].title: [getattr(point, field) for point in curve]
            for method, curve in curves.items()
        }
        parts.append(line_chart(ma_table.CURVE_COUNTS, lines, "Number of colors", title))
    parts += [_tag("p", scoreboard.CURVE_NOTE), _tag("h2", "Dong's Tables 1 and 2")]
    for name, study in studies.items():
        for clusters, entries in study.segmentations.items():
            parts.append(_tag("h3", f"{scoreboard.dong_title(clusters)}, on {name}"))
            parts.append(
                _table(scoreboard.dong_columns(entries), scoreboard.dong_sentence(entries))
            )
    parts += [
        _tag("p", scoreboard.DONG_NOTE),
        _tag("h3", "As published by Dong et al."),
        _table(published.DONG_TABLE, published.DONG_NOTE),
        _tag("h2", "Time against image size"),
        line_chart(dong_table.MEGAPIXELS, times, "Megapixels", "Time (ms)"),
        _tag("p", scoreboard.SIZE_NOTE),
        _tag("h2", "Settings"),
        *(_tag("p", line) for line in _settings(studies, colors)),
    ]
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Comparison · Fewhue</title><style>{_STYLE}</style></head>"
        f"<body>{''.join(parts)}</body></html>\n"
    ).encode(errors="replace")


def _settings(studies: Mapping[str, Study], colors: int | str) -> list[str]:
    lines = [
        f"Fewhue {__version__}. Number of colors: "
        f"{scoreboard.COUNT_TITLES.get(str(colors), colors)}. Fuzziness m: {Settings.fuzziness:g}. "
        f"Stopping distance ε: {Settings.epsilon:g}. No dithering. Pictures are shown at up to "
        f"{ma_table.PREVIEW_SIDE} pixels a side."
    ]
    for name, study in studies.items():
        scale = ", on a scale of {:g} to {:g}".format(*study.scale) if study.scale else ""
        lines.append(f"{name}: {study.shape[1]} × {study.shape[0]} pixels{scale}.")
    return lines


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _figure(image: Image.Image, caption: str) -> str:
    stream = io.BytesIO()
    image.save(stream, "PNG")
    address = "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
    picture = f'<img src="{address}" alt="{escape(caption)}">'
    return f"<figure>{picture}{_tag('figcaption', caption)}</figure>"


def _table(columns: Mapping[str, Sequence[str]], note: str) -> str:
    rows = ["".join(_tag("th", title) for title in columns)]
    for row in zip(*columns.values(), strict=True):
        rows.append("".join(_tag("td", cell) for cell in row))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="table"><table>{body}</table></div>{_tag("p", note)}'
