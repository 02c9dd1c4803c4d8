"""A generator of flat artwork with known inks: flags, logos, charts and screenshots."""

import io
from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

Color = tuple[int, ...]

WIDTH, HEIGHT = 1000, 640
_OVERSAMPLING = 3
_INK_GAP = 70  # RGB distance between a drawing's colored inks
_WORDS = ("Northwind Bakery", "Est. 1987", "Quarterly yield", "Open settings", "Lake & Field Co.")
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


class Canvas:
    """Draws without anti-aliasing at a larger size, so that the true inks can be counted."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.image = Image.new("RGB", (WIDTH * _OVERSAMPLING, HEIGHT * _OVERSAMPLING))
        self._draw = ImageDraw.Draw(self.image)
        self._draw.fontmode = "1"

    def between(self, low: int, high: int) -> int:
        return int(self.random.integers(low, high + 1))

    def inks(self, count: int, *beside: Color) -> list[Color]:
        inks = list(beside)
        while len(inks) < len(beside) + count:
            color = self.random.integers(256, size=3)
            if all(np.linalg.norm(color - ink) >= _INK_GAP for ink in inks):
                inks.append(tuple(color.tolist()))
        return inks[len(beside) :]

    def legible_ink(self, ground: Color, *beside: Color) -> Color:
        while True:
            ink = self.inks(1, ground, *beside)[0]
            if abs(np.subtract(ink, ground) @ [0.299, 0.587, 0.114]) >= _INK_GAP:
                return ink

    def box(self, ink: Color, x: float, y: float, width: float, height: float) -> None:
        self._draw.rectangle(self._scaled([x, y, x + width, y + height]), ink)

    def disc(self, ink: Color, x: float, y: float, radius: float) -> None:
        self._draw.ellipse(self._scaled([x - radius, y - radius, x + radius, y + radius]), ink)

    def star(self, ink: Color, x: float, y: float, radius: float) -> None:
        turns, reach = np.arange(10) * np.pi / 5, np.tile([radius, 0.4 * radius], 5)
        corners = np.column_stack([x + reach * np.sin(turns), y - reach * np.cos(turns)])
        self._draw.polygon(self._scaled(corners.ravel().tolist()), ink)

    def line(self, ink: Color, points: list[float], width: int) -> None:
        self._draw.line(self._scaled(points), ink, width * _OVERSAMPLING, joint="curve")

    def text(self, ink: Color, x: float, y: float, size: int) -> None:
        font = ImageFont.load_default(size * _OVERSAMPLING)
        words = _WORDS[self.between(0, len(_WORDS) - 1)]
        self._draw.text((x * _OVERSAMPLING, y * _OVERSAMPLING), words, ink, font)

    @staticmethod
    def _scaled(values: list[float]) -> list[float]:
        return [value * _OVERSAMPLING for value in values]


def _flag(canvas: Canvas) -> None:
    inks = canvas.inks(canvas.between(2, 4), WHITE, BLACK)
    stripes = canvas.between(2, 9)
    for stripe in range(stripes):
        canvas.box(inks[stripe % len(inks)], 0, stripe * HEIGHT / stripes, WIDTH, HEIGHT)
    if canvas.between(0, 1):
        width = canvas.between(50, 110)
        canvas.line(WHITE, [0, HEIGHT, WIDTH, 0], width + 2 * canvas.between(8, 20))
        canvas.line(BLACK, [0, HEIGHT, WIDTH, 0], width)
    canvas.box(inks[1], 0, 0, 380, 260)
    ink = canvas.legible_ink(inks[1], WHITE, BLACK, *inks)
    for star in range(canvas.between(1, 12)):
        canvas.star(ink, 55 + star % 4 * 90, 50 + star // 4 * 80, canvas.between(14, 34))


def _logo(canvas: Canvas) -> None:
    ground = WHITE if canvas.between(0, 2) else canvas.inks(1)[0]
    canvas.box(ground, 0, 0, WIDTH, HEIGHT)
    inks = canvas.inks(canvas.between(1, 5), ground)
    for index, ink in enumerate(inks):
        shape = canvas.disc if canvas.between(0, 2) else canvas.star
        shape(ink, 170 + 160 * index, canvas.between(150, 250), canvas.between(70, 130))
    title = canvas.legible_ink(ground, *inks)
    canvas.text(title, 60, 400, canvas.between(50, 100))
    motto = canvas.legible_ink(ground, title, *inks) if canvas.between(0, 1) else title
    canvas.text(motto, 60, 540, canvas.between(30, 44))
    if canvas.between(0, 1):
        canvas.disc(
            canvas.inks(1, ground, title, motto, *inks)[0], 900, 570, canvas.between(12, 24)
        )


def _chart(canvas: Canvas) -> None:
    canvas.box(WHITE, 0, 0, WIDTH, HEIGHT)
    inks = canvas.inks(canvas.between(2, 6), WHITE, BLACK)
    as_bars = canvas.between(0, 1)
    for index, ink in enumerate(inks):
        heights = [canvas.between(60, 420) for _ in range(5)]
        if as_bars:
            width = 140 / len(inks)
            for group, height in enumerate(heights):
                canvas.box(ink, 110 + 170 * group + width * index, 560 - height, width, height)
        else:
            corners = [value for i, h in enumerate(heights) for value in (110 + 200 * i, 560 - h)]
            canvas.line(ink, list(corners), canvas.between(5, 9))
        canvas.box(ink, 90 + index % 3 * 300, 25 + index // 3 * 45, 32, 32)
        canvas.text(BLACK, 132 + index % 3 * 300, 25 + index // 3 * 45, 26)
    canvas.line(BLACK, [80, 120, 80, 560, 960, 560], canvas.between(2, 4))
    canvas.text(BLACK, 400, 580, 34)


def _screenshot(canvas: Canvas) -> None:
    is_dark = canvas.between(0, 1)
    ground, lettering = ((24, 26, 32), (235, 235, 235)) if is_dark else (WHITE, (28, 30, 36))
    shade = canvas.between(10, 24) * (1 if is_dark else -1)
    panel = tuple(level + shade for level in ground)
    inks = canvas.inks(canvas.between(2, 5), ground, panel, lettering)
    canvas.box(ground, 0, 0, WIDTH, HEIGHT)
    canvas.box(panel, 0, 0, 270, HEIGHT)
    canvas.box(inks[0], 0, 0, WIDTH, 70)
    for row in range(7):
        canvas.text(lettering, 20, 100 + 70 * row, canvas.between(20, 26))
    canvas.text(lettering, 310, 100, 60)
    for row, ink in enumerate(inks[1:]):
        canvas.text(lettering, 310, 215 + 100 * row, canvas.between(20, 30))
        canvas.box(ink, 700, 200 + 100 * row, canvas.between(60, 220), canvas.between(30, 60))


KINDS: dict[str, Callable[[Canvas], None]] = {
    "flag": _flag,
    "logo": _logo,
    "chart": _chart,
    "screenshot": _screenshot,
}


def draw(kind: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """An anti-aliased drawing, and its (K, 3) inks."""
    canvas = Canvas(seed)
    KINDS[kind](canvas)
    inks = np.array([color for _, color in canvas.image.getcolors() or []])
    return np.asarray(canvas.image.reduce(_OVERSAMPLING)), inks


def conditions(rgb: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """At full size and 400 pixels wide; clean, and as JPEG at quality 75 and 40."""
    full = Image.fromarray(rgb)
    small = full.resize((400, round(400 * full.height / full.width)), Image.Resampling.LANCZOS)
    for size, image in ("full", full), ("400", small):
        yield f"{size} clean", np.asarray(image)
        for quality in 75, 40:
            stream = io.BytesIO()
            image.save(stream, "JPEG", quality=quality)
            yield f"{size} q{quality}", np.asarray(Image.open(stream))
