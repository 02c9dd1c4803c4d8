"""The artwork rule from end to end: a picture's inks, and each pixel's."""

from dataclasses import dataclass, replace

import numpy as np

from lib.artwork.blur import enlargement
from lib.artwork.details import with_fine_inks
from lib.artwork.edges import label_inks
from lib.artwork.evidence import EDGE, FLAT, PixelClasses
from lib.artwork.inks import MAX_INKS, find_inks
from lib.artwork.page import Page
from lib.artwork.pixel_art import is_pixel_art
from lib.artwork.refinement import refined
from lib.artwork.scan import Scan
from lib.artwork.shading import join_shades
from lib.artwork.tiles import Tile, tiles_of
from lib.artwork.verdict import has_flat_areas, is_continuous_tone, is_explained
from lib.artwork.ycc import BLOCK, PURE_SLACK, YccImage, to_ycc
from lib.clustering.counts import ColorCounts
from lib.clustering.nearest import label_colors
from lib.color.spaces import RGB
from lib.color.srgb import luminance
from lib.model.picture import Picture
from lib.runtime.progress import report
from lib.runtime.threads import parallel_map

_SURVEY_PIXELS = 2_100_000  # A larger picture is surveyed at every second or third pixel.
_SLACKS = 1, 2, 4, 8, 16, 32, 64  # Times the usual tolerance, when a photo is forced to be artwork.


@dataclass(frozen=True, eq=False)
class Artwork:
    """(K, 3) uint8 `inks`, dark to light, and how roughly the picture keeps to them.

    It `is_exact` when the picture has no other colors at all. It `is_photo` when it was forced
    to be artwork, and has no edges between inks to trace. Either way a pixel takes the nearest ink.
    A picture with a `scan` is restored before its pixels are read. Its edges are sharp at every
    `step`-th pixel. With `owners`, the inks are shades, each printed in the one at that index.
    """

    inks: np.ndarray
    noise: float
    slack: float
    least_alpha: int
    is_exact: bool = False
    is_photo: bool = False
    scan: Scan | Page | None = None
    step: int = 1
    owners: tuple[int, ...] = ()

    @property
    def palette(self) -> np.ndarray:
        """The inks, with a JPEG's near-white and near-black made pure again."""
        palette = self.inks.copy()
        for end, pure in ((0, 0), (-1, 255)) if self.noise else ():
            if np.abs(palette[end].astype(int) - pure).max() <= PURE_SLACK:
                palette[end] = pure
        return palette[list(self.owners)] if self.owners else palette

    @property
    def may_have_shades(self) -> bool:
        """Pixel art and a photo keep their colors, and a page's pens are already told apart."""
        return not (self.is_exact or self.is_photo or isinstance(self.scan, Page))

    def joined(self, picture: Picture, labels: np.ndarray, solid: np.ndarray | None) -> "Artwork":
        """With one ink for each gradient and none for a fringe, given what `label` gave."""
        labels = labels if solid is None else np.where(solid, labels, len(self.inks))
        window = np.s_[:: self.step, :: self.step]
        owners = join_shades(picture.crop(window), labels[window], self.inks)
        return replace(self, owners=tuple(owners.tolist()))

    def label(self, picture: Picture, counts: ColorCounts) -> np.ndarray:
        """(H, W) indices into the inks, a tile at a time, so that memory stays small."""
        if self.is_exact or self.is_photo:
            return counts.paint(picture, label_colors(counts, RGB, self.inks)[0])
        report("Tracing the edges")
        labels = np.empty(picture.shape, np.uint8)
        inks = to_ycc(self.inks)

        def label_tile(tile: Tile) -> None:
            part, inside = tile.read(), tile.core
            if tile.is_blank(part):
                part, inside = part.crop(np.s_[:BLOCK, :BLOCK]), np.s_[:1, :1]
            classes = PixelClasses.of(YccImage.of(part, self.least_alpha), self.noise, self.slack)
            visible = np.ones(part.shape, bool) if part.alpha is None else part.alpha > 0
            labels[tile.window] = label_inks(classes, visible, inks)[inside]

        parallel_map(label_tile, tiles_of(picture, self.scan))
        return labels


@dataclass(frozen=True, eq=False)
class Verdict:
    """The picture as `artwork`; or None, and the `reason` why it counts as a photo."""

    artwork: Artwork | None
    reason: str = ""


def read_artwork(picture: Picture, counts: ColorCounts, forced: bool = False) -> Verdict:
    """Whether the picture is flat artwork. `forced` accepts any picture that inks can explain."""
    least_step = int(np.ceil(np.sqrt(picture.size / _SURVEY_PIXELS)))
    has_blends = len(counts) > MAX_INKS
    if not has_blends and least_step == 1 and is_pixel_art(picture):
        return _exact(picture, counts)
    if forced and has_blends and (page := Page.of(picture, least_step)):
        return Verdict(Artwork(_dark_to_light(page.inks), 0, 1, picture.least_alpha, scan=page))
    scan = Scan.of(picture.crop(np.s_[::least_step, ::least_step])) if has_blends else None
    is_flat = scan is not None or has_flat_areas(picture)
    if not forced and not is_flat:
        return Verdict(None, "it has few flat areas")

    report("Looking for inks")
    step = max(enlargement(picture), least_step) if is_flat and has_blends else least_step
    window = np.s_[::step, ::step]
    sample = scan.restored(picture, window) if scan else picture.crop(window)
    image = YccImage.of(sample, picture.least_alpha)
    noise = image.noise()
    # Forcing widens the tolerances until the inks are few, which few colors already are.
    most_forced = MAX_INKS // 2 if has_blends else MAX_INKS
    for slack in _SLACKS if forced and has_blends else _SLACKS[:1]:
        classes = PixelClasses.of(image, noise, slack)
        inks = find_inks(sample.rgb, classes)
        fits = inks is not None and (
            (forced and len(inks) <= most_forced) or is_explained(classes, inks, scan)
        )
        if fits:
            break
    if inks is None:
        return Verdict(None, "it has too many inks") if has_blends else _exact(picture, counts)

    is_photo = not is_flat and is_continuous_tone(classes, inks)
    if fits and step > 1 and not is_photo:
        inks = with_fine_inks(picture, scan, inks, noise, slack, is_soft=step > least_step)
    if not has_blends and _is_hard_edged(sample, classes, inks):
        return _exact(picture, counts)
    if not fits:
        return Verdict(None, "it has shading or texture")
    if step == 1 and not (is_photo or scan):
        inks = refined(sample.rgb, classes, inks)
    inks = _dark_to_light(inks)
    return Verdict(Artwork(inks, noise, slack, picture.least_alpha, False, is_photo, scan, step))


def _exact(picture: Picture, counts: ColorCounts) -> Verdict:
    """Every color is an ink."""
    colors = _dark_to_light(counts.colors.T)
    return Verdict(Artwork(colors, 0, 1, picture.least_alpha, is_exact=True))


def _dark_to_light(colors: np.ndarray) -> np.ndarray:
    return colors[np.argsort(luminance(colors))]


def _is_hard_edged(picture: Picture, classes: PixelClasses, inks: np.ndarray) -> bool:
    """Few colors are a list of inks only if those beyond `inks` are marks, not blended edges."""
    others = classes.image.opaque.copy()
    for ink in inks:
        others &= (picture.rgb != ink).any(axis=2)
    slopes = np.count_nonzero(others & np.isin(classes.kinds, (EDGE, FLAT)))
    return bool(10 * slopes <= np.count_nonzero(others))
