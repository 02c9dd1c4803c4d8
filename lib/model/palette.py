"""The palette: what a fit returns, what a user edits and saves, and what the mapper follows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from lib.color.adobe import from_lab
from lib.color.spaces import PERCEPTUAL, SPACES
from lib.color.srgb import to_hex
from lib.model.arguments import Scale, check_option, check_range, check_scale, check_whole
from lib.model.dithers import DITHERS
from lib.model.network import Network
from lib.model.notebook import swatches_html
from lib.model.notes import Note
from lib.model.pixel_size import PIXEL_SIZE_RANGE, PixelSize
from lib.model.press import Press
from lib.model.projection import Projection

Color = tuple[int, int, int]

MAX_COLORS = 256  # Labels are bytes, as in every indexed file format.
MAX_CENTERS = 1024
MAX_NAME = 200
MAX_SPECK = 100_000
MAX_DISTANCE = 500.0  # Black to white is 442 in RGB, and less in the other spaces.
HEX_CODE = re.compile(r"(?i)(#|0x)?([0-9a-f]{3}|[0-9a-f]{6})")  # Its mark, and its digits
KINDS = "auto", "artwork", "photo"
ADJUSTMENTS = "none", "white-balance", "levels", "refit"
DEFAULT_UNIT = "µm"


class PaletteError(ValueError):
    """A palette that cannot be read or made. The message names the cause in words for the user."""


def as_color(color: str | Sequence[int] | np.ndarray) -> Color:
    """From three whole numbers, or a hex code of three or six digits."""
    match color:  # Every edit checks a palette's colors again, so the usual case comes first.
        case (int(red), int(green), int(blue)) if 0 <= red | green | blue <= 255:
            return int(red), int(green), int(blue)
    if isinstance(color, str):
        if found := HEX_CODE.fullmatch(color.strip()):
            digits = found[2] if len(found[2]) == 6 else "".join(2 * digit for digit in found[2])
            return as_color(list(bytes.fromhex(digits)))
        if re.fullmatch(r"(?i)#?[0-9a-f]{8}", color.strip()):
            raise PaletteError("Eight digits hold an opacity, first or last. Leave those two out.")
    elif _is_triple(color):
        if 0 < max(color) <= 1 and np.asarray(color).dtype.kind == "f":
            raise PaletteError("A color's levels are whole numbers up to 255, not 0.0 to 1.0.")
        if not any(level % 1 for level in color):
            return int(color[0]), int(color[1]), int(color[2])
    raise PaletteError(f"“{str(color)[:40]}” is not a color such as #3c286e.")


def _as_lab(lab: Any) -> tuple[float, ...]:
    if not _is_triple(lab, -255):
        raise PaletteError("A Lab color must be three numbers from -255 to 255.")
    return tuple(map(float, lab))


def _is_triple(levels: Any, lowest: int = 0) -> bool:
    """Whether it is three numbers from `lowest` to 255."""
    try:
        return len(levels) == 3 and all(lowest <= level <= 255 for level in levels)
    except (TypeError, ValueError):
        return False


@dataclass(frozen=True)
class Swatch:
    """An ink or a class. It takes the pixels nearest to any of its `centers`, and shows `color`.

    The two differ once it is recolored, merged or corrected. Refitting spares it if it is `locked`.
    `lab` is a spot color's own definition (D50), which may lie outside sRGB. It is kept for as
    long as `color` is its rendering. A class that `is_background` has no objects and no tint.
    `tint` is the number of its color in overlays, where that is not its own number. The swatch
    that `is_paper` is not printed, whatever color it or the others are given. In a palette that has
    a network, it takes the pixels where one of its `outputs` scores highest.
    """

    color: Color
    name: str = ""
    centers: tuple[tuple[float, ...], ...] = ()
    locked: bool = False
    lab: tuple[float, ...] | None = None
    is_background: bool = False
    tint: int | None = None
    is_paper: bool = False
    outputs: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        color = as_color(self.color)
        if not isinstance(self.centers, Iterable) or not all(map(_is_triple, self.centers)):
            raise PaletteError("A center must be three numbers from 0 to 255.")
        centers = tuple(tuple(map(float, center)) for center in tuple(self.centers) or [color])
        if not isinstance(self.name, str):
            raise PaletteError(f"A name must be text, not {self.name!r}.")
        name = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", self.name).split())
        if len(name) > MAX_NAME:
            raise PaletteError(f"A name can have at most {MAX_NAME} characters.")
        # In formats that require a name, a swatch without one is called by its hex code.
        name = "" if name.lower() == to_hex(color) else name
        if self.tint is not None and self.tint not in range(1, MAX_COLORS + 1):
            raise PaletteError(f"A tint is a number from 1 to {MAX_COLORS}.")
        vars(self).update(outputs=tuple(self.outputs))
        lab = None if self.lab is None else _as_lab(self.lab)
        if lab and as_color(from_lab(lab)) != color:
            lab = None
        vars(self).update(
            color=color, centers=centers, name=name, locked=bool(self.locked), lab=lab
        )

    @classmethod
    def of_lab(cls, lab: Sequence[float] | np.ndarray, name: str = "") -> "Swatch":
        values = _as_lab(lab)
        return cls(as_color(from_lab(values)), name, lab=values)

    @property
    def is_plain(self) -> bool:
        """Whether its color alone says which pixels it takes, to within rounding."""
        return bool(np.abs(np.subtract(self.centers, self.color)).max() <= 1)

    @property
    def hex(self) -> str:
        return to_hex(self.color)


@dataclass(frozen=True)
class Palette:
    """Swatches, and all else that decides a pixel's label. Every edit returns a new palette.

    Attributes
    ----------
    space : where colors are compared: "rgb", "munsell" or "perceptual"
    kind : "photo" labels a pixel by its color alone; "artwork" traces edges; "auto" looks and
        decides; None leaves it to the caller
    scale : the values of a 16-bit or float source that are 0 and 255
    max_distance : pixels farther than this from every center are unclassified
    despeckle : regions of fewer pixels join their surroundings
    notes : what was converted on reading, in words for the user
    dither, strength : a key of `DITHERS`; and how much, from 0 to 1
    adjustment : what is done for each image before it is labeled, to undo its light or stain:
        "none", "white-balance", "levels", or "refit", which moves the centers
    pixel_size, unit : the side of a pixel, for physical areas
    gamut : a few colors that sum up the taught images, before any adjustment
    spread : the root mean square distance of those images' pixels from the gamut, or with none
        from the centers. `measure` flags an image whose own is much larger.
    projection : the bands that were chosen, and how more than three became three values
    reach : the least and the most that the taught images needed of the adjustment
    press : the print's width, and how its films are made
    network : if the classes see texture and context, what scores each pixel in place of the centers
    taught_size, taught_downsample : the `pixel_size` and `downsample` of the network's images,
        where they are known

    Examples
    --------
    >>> inks = Palette.of(["#14305c", (255, 194, 26), "fff"]).rename(0, "Navy").merge(2, 1)
    >>> [(swatch.name, swatch.hex, len(swatch.centers)) for swatch in inks.swatches]
    [('Navy', '#14305c', 1), ('', '#ffffff', 2)]
    """

    swatches: tuple[Swatch, ...]
    space: str = PERCEPTUAL.name
    kind: str | None = None
    scale: Scale | None = None
    max_distance: float | None = None
    despeckle: int = 0
    notes: tuple[Note, ...] = field(default=(), compare=False)
    dither: str = "none"
    strength: float = 1.0
    adjustment: str = "none"
    pixel_size: float | None = None
    unit: str = DEFAULT_UNIT
    spread: float | None = None
    gamut: tuple[Color, ...] = ()
    projection: Projection | None = None
    reach: tuple[float, ...] = ()
    press: Press = field(default_factory=Press)
    network: Network | None = field(default=None, repr=False)
    taught_size: PixelSize | None = None
    taught_downsample: float | None = None

    def __post_init__(self) -> None:
        vars(self).update(swatches=tuple(self.swatches))
        if not all(isinstance(swatch, Swatch) for swatch in self.swatches):
            raise PaletteError("A palette holds swatches. Palette.of makes one from colors.")
        if not 1 <= len(self.swatches) <= MAX_COLORS:
            raise PaletteError(f"A palette has 1 to {MAX_COLORS} colors, not {len(self.swatches)}.")
        if sum(len(swatch.centers) for swatch in self.swatches) > MAX_CENTERS:
            raise PaletteError(f"A palette has at most {MAX_CENTERS} centers.")
        if sum(swatch.is_paper for swatch in self.swatches) > 1:
            raise PaletteError("Only one color can be the paper.")
        try:
            self._check_settings()
            self._check_network()
        except ValueError as error:
            raise PaletteError(str(error)) from None

    def _check_settings(self) -> None:
        """Also turns NumPy's numbers into Python's, which JSON can hold."""
        fields = vars(self)
        check_option("The space", self.space, tuple(SPACES))
        if self.kind is not None:
            check_option("The kind", self.kind, KINDS)
        if self.scale is not None:
            fields["scale"] = check_scale(self.scale)
        if (limit := self.max_distance) is not None:
            fields["max_distance"] = check_range("The distance limit", limit, 0, MAX_DISTANCE)
        fields["despeckle"] = check_whole("The speck size", self.despeckle, 0, MAX_SPECK)
        fields["dither"] = check_option("dither", self.dither or "none", tuple(DITHERS))
        fields["strength"] = check_range("strength", self.strength, 0, 1)
        check_option("The adjustment", self.adjustment, ADJUSTMENTS)
        if self.pixel_size is not None:
            fields["pixel_size"] = check_range("The pixel size", self.pixel_size, *PIXEL_SIZE_RANGE)
        if not (isinstance(self.unit, str) and self.unit.isprintable() and self.unit.strip()):
            raise ValueError(f"The unit must be a word such as mm, not {self.unit!r}.")
        if self.spread is not None:
            fields["spread"] = check_range("The spread", self.spread, 0, MAX_DISTANCE)
        if len(self.gamut) > MAX_COLORS:
            raise ValueError(f"The gamut has at most {MAX_COLORS} colors.")
        fields["reach"] = tuple(check_range("The reach", end, -1e6, 1e6) for end in self.reach)
        fields["gamut"] = tuple(map(as_color, self.gamut))

    def _check_network(self) -> None:
        if (level := self.taught_downsample) is not None:
            vars(self)["taught_downsample"] = check_range("The downsample", level, 1e-6, 1e6)
        owned = [output for swatch in self.swatches for output in swatch.outputs]
        if self.network is None:
            if owned:
                raise ValueError("The classes have outputs, but there is no network.")
            return
        is_known = all(type(k) is int and 0 <= k < self.network.outputs for k in owned)
        if not (
            is_known and len(set(owned)) == len(owned) and all(s.outputs for s in self.swatches)
        ):
            raise ValueError("Each class must have outputs of the network that no other has.")
        if self.max_distance is not None:
            self.check_by_color("have a distance limit")
        if self.dither != "none":
            self.check_by_color("be dithered")
        if self.adjustment != "none":
            self.check_by_color("have an adjustment")

    def check_by_color(self, action: str) -> None:
        """Refuse what makes sense only where a pixel's color decides its class."""
        if self.network is not None:
            raise PaletteError(
                f"These classes go by texture and context as well as color, so they cannot "
                f"{action}. Learn them again with more marks, or by color alone."
            )

    @classmethod
    def of(cls, colors: "PaletteLike") -> "Palette":
        """From hex codes or RGB triples. A palette is returned as it is."""
        if isinstance(colors, Palette):
            return colors
        if isinstance(colors, str) or not isinstance(colors, Iterable):
            raise PaletteError("Expected a palette or a list of colors. load_palette reads a file.")
        return cls(tuple(Swatch(cast(Color, color)) for color in colors))

    def __len__(self) -> int:
        return len(self.swatches)

    def _repr_html_(self) -> str:
        return swatches_html((swatch.hex, swatch.name) for swatch in self.swatches)

    @property
    def colors(self) -> np.ndarray:
        return np.array([swatch.color for swatch in self.swatches], np.uint8)

    @property
    def names(self) -> list[str]:
        return [swatch.name for swatch in self.swatches]

    @property
    def class_names(self) -> list[str]:
        """As the tables call them: one without a name is "Class 1", "Class 2" and so on."""
        return [name or f"Class {number}" for number, name in enumerate(self.names, 1)]

    @property
    def background(self) -> int | None:
        return next((k for k, swatch in enumerate(self.swatches) if swatch.is_background), None)

    @property
    def paper(self) -> int | None:
        return next((k for k, swatch in enumerate(self.swatches) if swatch.is_paper), None)

    @property
    def has_context(self) -> bool:
        """Whether the classes see texture and context, and not color alone."""
        return self.network is not None

    def pixel_size_at(self, downsample: float = 1.0) -> PixelSize | None:
        """Its `pixel_size` is that of a full image, and this is for a level of its pyramid."""
        if self.pixel_size is None:
            return None
        return PixelSize(self.pixel_size * downsample, self.pixel_size * downsample, self.unit)

    def with_network(
        self, network: Network, pixel_size: PixelSize | None = None, downsample: float | None = None
    ) -> "Palette":
        """With output k as swatch k. The size and the downsample are the taught pictures'."""
        if network.outputs != len(self):
            raise PaletteError(f"There are {network.outputs} outputs for {len(self)} classes.")
        return replace(
            self,
            swatches=tuple(replace(old, outputs=(k,)) for k, old in enumerate(self.swatches)),
            adjustment="none",  # The network has its own way with light.
            network=network,
            taught_size=pixel_size,
            taught_downsample=downsample,
        )

    def centers(self) -> tuple[np.ndarray, np.ndarray]:
        """Every (C, 3) center, and the swatch that owns each."""
        centers = np.array([center for swatch in self.swatches for center in swatch.centers])
        owners = np.arange(len(self)).repeat([len(swatch.centers) for swatch in self.swatches])
        # Whole centers go as bytes, so that they round exactly as they did when they were fitted.
        return centers if (centers % 1).any() else centers.astype(np.uint8), owners.astype(np.uint8)

    def updated(self, **fields: Any) -> "Palette":
        """With these fields. If it has them already, it is spared the checks of a new palette."""
        is_same = all(getattr(self, name) == value for name, value in fields.items())
        return self if is_same else replace(self, **fields)

    def with_centers(self, centers: np.ndarray) -> "Palette":
        """With its (C, 3) centers moved, in the order of `centers()`."""
        owners = self.centers()[1]
        swatches = (
            replace(swatch, centers=tuple(centers[owners == index].clip(0, 255)))
            for index, swatch in enumerate(self.swatches)
        )
        return replace(self, swatches=tuple(swatches))

    def nearest(self, colors: np.ndarray) -> np.ndarray:
        """The swatch that owns the nearest center, for each of a few (N, 3) RGB colors."""
        space, (centers, owners) = SPACES[self.space], self.centers()
        points, targets = space.from_rgb(colors), space.from_rgb(centers)
        squares = sum((points[:, [axis]] - targets[:, axis]) ** 2 for axis in range(3))
        return owners[np.argmin(squares, axis=1)]

    def recolor(self, index: int, color: str | Color) -> "Palette":
        """The same pixels in another color, which is then locked."""
        return self._with(index, color=as_color(color), locked=True)

    def rename(self, index: int, name: str) -> "Palette":
        return self._with(index, name=name)

    def rename_all(self, *names: str) -> "Palette":
        if len(names) != len(self):
            raise PaletteError(f"There are {len(names)} names for {len(self)} colors.")
        pairs = zip(self.swatches, names, strict=True)
        return replace(self, swatches=tuple(replace(old, name=name) for old, name in pairs))

    def lock(self, index: int, locked: bool = True) -> "Palette":
        return self._with(index, locked=locked)

    def set_background(self, index: int | None) -> "Palette":
        """Make one class the background, or with None, none."""
        return self._with_role("is_background", index)

    def set_paper(self, index: int | None) -> "Palette":
        """Make one swatch the paper, which is not printed, or with None, none."""
        return self._with_role("is_paper", index)

    def set_ink(self, index: int, ink: Swatch) -> "Palette":
        """The same pixels in another swatch's color, name and Lab value, which are then locked."""
        return self._with(index, color=ink.color, name=ink.name, lab=ink.lab, locked=True)

    def add(self, color: str | Color, name: str = "") -> "Palette":
        """A new, locked swatch at the end."""
        self.check_by_color("be given a new color")
        swatch = Swatch(as_color(color), name, locked=True)
        return replace(self, swatches=(*self._without_center(swatch.centers[0]), swatch))

    def pin(self, color: str | Color) -> "Palette":
        """Put this exact color, locked, in place of the nearest swatch that is not locked."""
        self.check_by_color("be given a new color")
        color = as_color(color)
        if any(swatch.locked and swatch.color == color for swatch in self.swatches):
            return self
        free = [index for index, swatch in enumerate(self.swatches) if not swatch.locked]
        if not free:
            raise PaletteError("There are more locked colors than colors.")
        unlocked = replace(self, swatches=tuple(self.swatches[index] for index in free))
        index = free[unlocked.nearest(np.array([color]))[0]]
        return self._with(index, color=color, centers=(), locked=True)

    def teach(self, index: int, color: str | Color) -> "Palette":
        """Make pixels like `color` belong to a swatch, beside those that it has. It is locked."""
        self.check_by_color("be taught a color")
        center = Swatch(as_color(color)).centers[0]
        centers = tuple(dict.fromkeys((*self.swatches[self._place(index)].centers, center)))
        freed = replace(self, swatches=self._without_center(center))
        return freed._with(index, centers=centers, locked=True)

    def merge(self, index: int, other: int) -> "Palette":
        """Give the pixels of `other` to `index`, which keeps its color and its name."""
        index, other = self._place(index), self._place(other)
        kept, gone = self.swatches[index], self.swatches[other]
        if index == other:
            raise PaletteError("A color cannot be merged with itself.")
        swatches = list(self.swatches)
        swatches[index] = replace(
            kept,
            centers=kept.centers + gone.centers,
            outputs=kept.outputs + gone.outputs,
            name=kept.name or gone.name,
        )
        del swatches[other]
        return replace(self, swatches=tuple(swatches))

    def delete(self, index: int) -> "Palette":
        swatches = list(self.swatches)
        del swatches[self._place(index)]
        return replace(self, swatches=tuple(swatches))

    def _place(self, index: int) -> int:
        """An index from 0. As in a list, a negative one counts from the end."""
        try:
            return check_whole("The index", index, -len(self), len(self) - 1) % len(self)
        except ValueError:
            raise PaletteError(
                f"The palette has {len(self)} colors, and none at index {index!r}."
            ) from None

    def _with_role(self, role: str, index: int | None) -> "Palette":
        place = None if index is None else self._place(index)
        roles: list[dict[str, Any]] = [{role: k == place} for k in range(len(self))]
        pairs = zip(self.swatches, roles, strict=True)
        return replace(self, swatches=tuple(replace(old, **new) for old, new in pairs))

    def _with(self, index: int, **changes: Any) -> "Palette":
        index, swatches = self._place(index), list(self.swatches)
        swatches[index] = replace(swatches[index], **changes)
        return replace(self, swatches=tuple(swatches))

    def _without_center(self, center: tuple[float, ...]) -> tuple[Swatch, ...]:
        """The swatches without `center`, since the first swatch to have it would win its pixels.

        A swatch whose only center it is keeps it.
        """
        return tuple(
            replace(
                swatch, centers=tuple(c for c in swatch.centers if c != center) or swatch.centers
            )
            for swatch in self.swatches
        )


PaletteLike = Palette | Iterable[str | Sequence[int] | np.ndarray]
