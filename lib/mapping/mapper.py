"""The mapper: from a palette and a picture to each pixel's label, however the palette was made."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from lib.artwork.artwork import Artwork
from lib.clustering.nearest import label_colors
from lib.color.spaces import RGB, SPACES
from lib.color.srgb import to_bytes
from lib.mapping.adjustment import Adjustment, tones_of
from lib.mapping.analysis import Analysis
from lib.mapping.direct import MOST_CENTERS, label_pixels
from lib.mapping.dither import dither, is_given
from lib.mapping.scoring import Scorer
from lib.mapping.specks import remove_specks
from lib.model.labels import Labeling, relabel
from lib.model.palette import Palette
from lib.model.picture import Picture, whole_window
from lib.runtime.progress import report

SAME_INK = 12  # In RGB. Two colors this near are one ink, read twice.
_NO_BLEND = 40  # In RGB. JPEG leaves an edge's colors up to this far from a true blend.
_MOST_INKS = 60  # Tracing keeps the inks near a pixel in one 64-bit set.


@dataclass(frozen=True)
class Mapper:
    """Gives each pixel to a swatch, by nearest center, tracing or network, and removes specks.

    A palette that asks for an adjustment gets one worked out from the picture. To label a tile of
    a larger image, pass that image's as `adjustment`.
    """

    palette: Palette
    adjustment: Adjustment | None = None

    @property
    def may_trace(self) -> bool:
        palette = self.palette
        wants_dots = self.dithers and is_given(palette) and palette.kind != "artwork"
        is_by_color = palette.kind == "photo" or palette.max_distance is not None or wants_dots
        return not (is_by_color or palette.has_context)

    @property
    def dithers(self) -> bool:
        return self.palette.dither != "none" and self.palette.strength > 0

    @property
    def is_direct(self) -> bool:
        """Whether pixels can be labeled in one pass, without counting their colors."""
        is_plain = self.palette.space == RGB.name and not (self.may_trace or self.dithers)
        return is_plain and len(self.palette.centers()[0]) <= MOST_CENTERS

    @property
    def key(self) -> Hashable:
        """All that the labels depend on before specks are removed. Names are no part of it."""
        palette, swatches = self.palette, self.palette.swatches
        if palette.has_context:
            sizes = palette.taught_size, palette.taught_downsample, palette.pixel_size, palette.unit
            outputs = tuple(swatch.outputs for swatch in swatches)
            return palette.network, outputs, sizes, palette.kind == "artwork"
        return (
            tuple(swatch.centers for swatch in swatches),
            palette.space,
            palette.max_distance,
            palette.adjustment,
            palette.adjustment != "none" and (palette.reach, palette.gamut),
            self.adjustment,
            self.may_trace and (palette.kind, tuple(swatch.locked for swatch in swatches)),
            self.dithers and (palette.dither, palette.strength, palette.colors.tobytes()),
        )

    def adjustment_for(self, analysis: Analysis) -> Adjustment:
        if self.adjustment:
            return self.adjustment
        name = self.palette.adjustment
        if name == "none":
            return Adjustment(self.palette)
        if name == "refit" or not isinstance(analysis.source, Picture):
            return Adjustment.of(self.palette, analysis.counts)
        tones = analysis.cached("tones", lambda: tones_of(analysis.picture))
        return Adjustment.of_tones(self.palette, tones)

    def label(self, analysis: Analysis, color_labels: np.ndarray | None = None) -> Labeling:
        """Label a whole picture. A fit that has labeled the counted colors can pass that on."""
        key, size = ("labels", self.key), self.palette.despeckle

        def classified() -> Labeling:
            return analysis.cached(key, lambda: self._classify(analysis, color_labels))

        if size < 2:
            return classified()
        return analysis.cached((key, size), lambda: despeckled(classified(), size))

    def label_tile(self, tile: Picture, least_alpha: int) -> Labeling:
        """The labels that a tile has in a whole picture whose `least_alpha` is given.

        The palette must go by color alone: tracing, dithering and speck removal carry across a
        tile's border.
        """
        if tile.alpha is None:
            return self.label(Analysis(tile))
        solid = tile.alpha >= least_alpha
        if not tile.alpha.any():
            return Labeling(np.zeros(tile.shape, np.uint8), solid)
        return replace(self.label(Analysis(tile)), solid=solid)

    def artwork(self, analysis: Analysis) -> Artwork | None:
        """The picture as artwork, if it is and the palette allows tracing."""
        return analysis.verdict(self.palette.kind or "auto").artwork if self.may_trace else None

    def _classify(self, analysis: Analysis, color_labels: np.ndarray | None) -> Labeling:
        picture, started = analysis.picture, perf_counter()
        if self.palette.adjustment != "none":
            adjustment = self.adjustment_for(analysis)
            adjusted = (
                analysis if adjustment.curves is None else Analysis(adjustment.apply(picture))
            )
            labeling = Mapper(adjustment.palette)._classify(adjusted, None)
            return replace(labeling, seconds=perf_counter() - started)
        if self.palette.has_context:
            report("Mapping pixels")
            labels = Scorer.of(self.palette, analysis).labels(picture, whole_window(picture.shape))
            classified, is_traced = None, False
        elif color_labels is None and self.is_direct:
            report("Mapping pixels")
            (labels, classified), is_traced = label_pixels(picture, self.palette), False
        else:
            labels, classified, is_traced = self._by_counts(analysis, color_labels)
        if classified is not None:
            labels *= classified
        elif picture.alpha is not None:
            labels *= picture.alpha > 0
        solid = analysis.solid(self.palette.kind)
        return Labeling(labels, solid, classified, is_traced, perf_counter() - started)

    def _by_counts(
        self, analysis: Analysis, color_labels: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray | None, bool]:
        """The labels, which pixels are within the distance limit, and whether edges were traced."""
        picture, counts, palette = analysis.picture, analysis.counts, self.palette
        classified, artwork = None, None
        if color_labels is None or self.may_trace or palette.max_distance is not None:
            centers, owners = palette.centers()
            squares = np.empty(len(counts), np.float32)
            color_labels = owners[label_colors(counts, SPACES[palette.space], centers, squares)[0]]
            # A picture made of the palette's own colors has no blended edges to trace.
            artwork = self.artwork(analysis) if squares.any() else None
            if palette.max_distance is not None:
                is_near = squares <= palette.max_distance**2
                if not is_near.all():
                    classified = counts.paint(picture, is_near.view(np.uint8)).view(bool)

        report("Mapping pixels")
        if artwork:
            labels = self._trace(analysis, artwork)
        elif self.dithers:
            labels = dither(picture, counts, palette, color_labels)
        else:
            labels = counts.paint(picture, color_labels)
        return labels, classified, bool(artwork)

    def _trace(self, analysis: Analysis, artwork: Artwork) -> np.ndarray:
        """Trace the image's own inks, which fit its edges, and give each to its nearest swatch."""
        inks, colors = list(artwork.inks), artwork.palette
        has_ink = self.palette.nearest(colors)
        for index, swatch in enumerate(self.palette.swatches):
            for center in to_bytes(np.array(swatch.centers)):
                # A color that the user picked may be an ink that was missed. So may any that would
                # get no pixels, unless the edges between the other inks have that color too.
                if swatch.locked:
                    gaps = np.linalg.norm(np.array(inks, float) - center, axis=1)
                    is_new = gaps.min() > SAME_INK
                    if not is_new and artwork.owners and gaps.argmin() < len(colors):
                        colors[gaps.argmin()] = center  # A picked shade is parted from its ink.
                else:
                    is_new = (
                        index not in has_ink and _gap_to_blends(center, artwork.inks) > _NO_BLEND
                    )
                if is_new and len(inks) < _MOST_INKS:
                    inks.append(center)
        labels = analysis.ink_labels(replace(artwork, inks=np.array(inks)))
        colors = np.array([*colors, *inks[len(artwork.inks) :]])
        return relabel(labels, self.palette.nearest(colors))


def _gap_to_blends(color: np.ndarray, inks: np.ndarray) -> float:
    """The RGB distance to the nearest mixture of two inks."""
    starts, steps = inks[:, None].astype(float), inks - inks[:, None].astype(float)
    shares = ((color - starts) * steps).sum(axis=2) / np.maximum(np.square(steps).sum(axis=2), 1)
    return np.linalg.norm(starts + shares.clip(0, 1)[..., None] * steps - color, axis=2).min()


def despeckled(labeling: Labeling, size: int) -> Labeling:
    """It starts from the labels that no speck was removed from, as a saved palette would."""
    started, speckled = perf_counter(), labeling.speckled or labeling
    remove_specks(classes := speckled.as_classes(), speckled.solid, size)
    seconds = speckled.seconds + perf_counter() - started
    return replace(speckled.with_classes(classes), seconds=seconds, speckled=speckled)
