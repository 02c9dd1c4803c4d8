"""One picture as a small PNG, GIF or WebP file."""

import io
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from PIL import Image

from lib.model.palette import MAX_COLORS
from lib.model.picture import Picture
from lib.runtime.threads import parallel_map, spans
from lib.shrinking.entries import exact_colors, fit_centers, hardened, places_in
from lib.shrinking.error import (
    DEFAULT_QUALITY,
    MASKING_RADIUS,
    bit_price,
    masking_weights,
    to_colors,
    to_points,
)
from lib.shrinking.paths import FREE, Costs, Strip, choose_labels
from lib.shrinking.strings import FAR, Patch, choose_codes
from lib.writing import gif
from lib.writing.animated import packed, unpacked
from lib.writing.png import Dpi, smallest_png

__all__ = ["DEFAULT_QUALITY", "Still"]

_STRIP_ROWS = 256  # Fixed, so that the labels are the same on any number of threads.
_SAMPLE_PIXELS = 2**16
_TRIAL_PIXELS = 2**17
_TRIAL_ROWS = 16
_ENTRY_BITS = 28  # What listing an entry costs in the file.
_TRIALS = 2
_REFIT = 0.15  # A target holds its neighbors' errors too, so a whole step would overshoot.
_SMALL_PIXELS = 2**17
_LZW_PRICE = 0.25  # At this share of the price, a GIF looks about as the PNG does.
_PINNED_GAIN = np.float32(1e5)


class Still:
    """A picture, with the work that no quality depends on done once."""

    def __init__(self, picture: Picture) -> None:
        self._dpi = picture.dpi
        self._codes = packed(picture)
        self._coder = _Coder(self._codes)

    def encode(self, quality: float, extension: str) -> bytes:
        """The file for ".png", ".gif" or ".webp". Its size rises with `quality`, from 0 to 100."""
        if extension == ".gif":
            coder = self._hard_coder
            exact = [(gif.exact_codes(labels), entries) for labels, entries in coder.lossless]
            return min(
                (_gif(self._codes.shape, *way) for way in [coder.coded(quality), *exact]),
                key=len,
            )
        versions = [self._coder.indexed(quality), *self._coder.lossless]
        return min((_WRITERS[extension](*version, self._dpi) for version in versions), key=len)

    @cached_property
    def _hard_coder(self) -> "_Coder":
        """A GIF's pixels are clear or opaque."""
        hard = hardened(self._codes)
        return self._coder if np.array_equal(hard, self._codes) else _Coder(hard)


class _Coder:
    def __init__(self, codes: np.ndarray) -> None:
        self._rgba, self._codes = unpacked(codes), codes
        self._exact = exact_colors(self._codes)
        self._strips = parallel_map(self._strip, spans(len(codes), _STRIP_ROWS))
        self._centers, self._error = self._fit()

    @cached_property
    def lossless(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The picture's own labels and entries, if it has few enough colors."""
        if Image.fromarray(self._rgba).getcolors(MAX_COLORS) is None:
            return []
        codes = np.unique(self._codes)
        return [_compact(np.searchsorted(codes, self._codes).astype(np.uint8), unpacked(codes))]

    def indexed(self, quality: float) -> tuple[np.ndarray, np.ndarray]:
        """Labels and entries. Trials on some rows find what each entry costs, and refit it."""
        price, entries = self._price(quality), self._entries(self._centers)
        bits = np.full(len(entries), 7, np.float32)
        trials = self._trial_strips()
        scale = self._codes.size / sum(strip.codes.size for strip in trials)
        for _ in range(_TRIALS):
            centers = to_points(entries)
            choose = partial(choose_labels, costs=Costs(centers, bits, price))
            sums = np.sum([choice.sums for choice in parallel_map(choose, trials)], axis=0)
            moves = (sums[:4] - sums[4] * centers) / (sums[4] + 1)
            moves[3, centers[3] == 0] = 0
            entries = self._entries(centers + _REFIT * moves)
            counts = scale * (sums[5] + 0.5)
            bits = (1 - np.log2(counts / counts.sum()) + _ENTRY_BITS / counts).astype(np.float32)
        choose = partial(choose_labels, costs=Costs(to_points(entries), bits, price))
        labels = np.vstack([choice.labels for choice in parallel_map(choose, self._strips)])
        return _compact(labels, entries)

    def coded(self, quality: float) -> tuple[np.ndarray, np.ndarray]:
        """LZW codes and entries, for pixels that are clear or opaque."""
        price, entries = _LZW_PRICE * self._price(quality), self._entries(self._centers)
        centers = np.where(entries[:, 3] == 0, FAR, to_points(entries)[:3])

        def code(strip: Strip) -> np.ndarray:
            is_pinned = strip.pins != FREE
            targets = np.where(strip.codes == 0, FAR, strip.points[:3])
            beneath = np.broadcast_to(centers[:, :1, None], targets.shape)
            gains = np.where(is_pinned, _PINNED_GAIN, strip.weights / np.float32(price))
            patch = Patch(targets, beneath, gains, np.zeros_like(gains), is_pinned)
            return np.append(choose_codes(patch, centers[:, 1:])[0], np.uint16(gif.RESET))

        return gif.without_unused(np.hstack(parallel_map(code, self._strips))[:-1], entries)

    def _price(self, quality: float) -> float:
        # A small picture has few bytes to give, and is often shown enlarged.
        share = min(self._codes.size / _SMALL_PIXELS, 1)
        return float(bit_price(quality, self._error) * share**0.5)

    def _strip(self, rows: slice) -> Strip:
        top = max(rows.start - MASKING_RADIUS, 0)
        points = to_points(self._rgba[top : rows.stop + MASKING_RADIUS])
        inner = slice(rows.start - top, rows.stop - top)
        codes = self._codes[rows]
        pins = places_in(self._exact, codes)
        return Strip(codes, points[:, inner].copy(), masking_weights(points)[inner], pins)

    def _fit(self) -> tuple[np.ndarray, float]:
        """The centers, and their mean weighted error."""
        free = sum(np.count_nonzero(strip.pins == FREE) for strip in self._strips)
        share, generator = min(_SAMPLE_PIXELS / max(free, 1), 1), np.random.default_rng(0)
        points, weights = [], []
        for strip in self._strips:
            places = np.flatnonzero(strip.pins == FREE)
            places = generator.choice(places, int(np.ceil(share * len(places))), replace=False)
            points.append(strip.points.reshape(4, -1)[:, places])
            weights.append(strip.weights.ravel()[places])
        fixed = to_points(unpacked(self._exact))
        centers, error = fit_centers(np.hstack(points), np.hstack(weights), fixed, MAX_COLORS)
        return centers, error / share / self._codes.size

    def _entries(self, centers: np.ndarray) -> np.ndarray:
        return np.vstack([unpacked(self._exact), to_colors(centers[:, len(self._exact) :])])

    def _trial_strips(self) -> list[Strip]:
        pieces = [(s, rows) for s in self._strips for rows in spans(len(s.codes), _TRIAL_ROWS)]
        step = max(self._codes.size // _TRIAL_PIXELS, 1)
        return [
            Strip(*(np.ascontiguousarray(array[..., rows, :]) for array in strip))
            for strip, rows in pieces[min(step, len(pieces)) // 2 :: step]
        ]


def _compact(labels: np.ndarray, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Without unused entries. Opaque ones come last, where a PNG stores no alpha for them."""
    counts = np.array(Image.fromarray(labels).histogram()[: len(entries)])
    order = np.lexsort([-counts, entries[:, 3] == 255])
    order = order[counts[order] > 0]
    places = np.zeros(len(entries), np.uint8)
    places[order] = np.arange(len(order))
    return places[labels], entries[order]


def _gif(shape: tuple[int, ...], codes: np.ndarray, entries: np.ndarray) -> bytes:
    control = gif.control(0, 0, erases=False) if entries[0, 3] == 0 else b""
    image = gif.image((slice(0, shape[0]), slice(0, shape[1])), codes, entries, is_local=False)
    return gif.header(shape, entries, plays=1) + control + image + gif.TRAILER


def _webp(labels: np.ndarray, entries: np.ndarray, _dpi: Dpi) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(entries[labels]).save(stream, "WEBP", lossless=True, exact=True)
    return stream.getvalue()


_WRITERS: dict[str, Callable[[np.ndarray, np.ndarray, Dpi], bytes]] = {
    ".png": partial(smallest_png, strip_rows=_STRIP_ROWS),
    ".webp": _webp,
}
