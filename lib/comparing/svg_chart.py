"""A line chart in plain SVG. plotly's script would add megabytes to a report."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle

import numpy as np

_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 560, 15, 300
_COLORS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000"  # Okabe and Ito's
_DASHES = "none", "8 4", "2 3", "8 3 2 3", "14 4", "14 3 2 3"


def line_chart(
    places: Sequence[float], curves: Mapping[str, Sequence[float]], x_title: str, y_title: str
) -> str:
    """The x axis is logarithmic. The y axis starts at 0, where an exact result lies."""
    highest = max(map(max, curves.values())) or 1.0
    decade = 10 ** np.floor(np.log10(highest / 5))
    step = next(decade * factor for factor in (1, 2, 5, 10) if 6 * decade * factor >= highest)
    ticks = step * np.arange(np.ceil(highest / step) + 1)
    xs = np.interp(np.log(places), np.log([places[0], places[-1]]), [_LEFT, _RIGHT])

    def height(value: float) -> float:
        return float(_BOTTOM - (_BOTTOM - _TOP) * value / ticks[-1])

    parts = [_text((_LEFT + _RIGHT) / 2, _BOTTOM + 42, x_title, "middle")]
    parts.append(f'<g transform="rotate(-90)">{_text(-_BOTTOM / 2, 14, y_title, "middle")}</g>')
    parts += [_text(x, _BOTTOM + 20, f"{at:g}", "middle") for x, at in zip(xs, places, strict=True)]
    for tick in ticks:
        parts.append(f'<path d="M{_LEFT} {height(tick):.1f}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, height(tick) + 4, f"{tick:g}", "end"))
    styles = cycle(zip(_COLORS, _DASHES, strict=True))
    for row, (name, curve) in enumerate(curves.items()):
        pen = 'fill="none" stroke-width="2" stroke="{}" stroke-dasharray="{}"'.format(*next(styles))
        points = " ".join(f"{x:.1f},{height(y):.1f}" for x, y in zip(xs, curve, strict=True))
        y = _TOP + 10 + 22 * row
        parts.append(f'<polyline points="{points}" {pen}/><path d="M{_RIGHT + 15} {y}h36" {pen}/>')
        parts.append(_text(_RIGHT + 58, y + 4, name, "start"))
    label = escape(f"{y_title} against {x_title}")
    return f'<svg viewBox="0 0 780 350" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
