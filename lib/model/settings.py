"""What was asked for, as one frozen value that the library, the command and the app share."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lib.color.munsell import SIMILAR_NBS
from lib.model.arguments import Scale, check_option, check_range, check_scale, check_whole
from lib.model.notes import Note
from lib.model.palette import MAX_COLORS, Palette, Swatch
from lib.model.palette_json import from_record, to_record
from lib.model.projection import Projection

COUNT_RULES = "auto", "paper"
DEFAULT_METHODS = {"quantize": "perceptual", "segment": "fast"}
DEFAULT_CLUSTERS = 4
TOLERANCE_RANGE = 0.5, 20.0  # NBS
FUZZINESS_RANGE = 1.05, 4.0
EPSILON_RANGE = 0.001, 1.0  # Ma asks for ε between 0 and 1.

# What is done to the labels. Each is also a field of `Palette`, where it is saved.
_MAPPING_FIELDS = "dither", "strength", "despeckle", "max_distance"
_EDITS = (
    "rename",
    "rename_all",
    "recolor",
    "lock",
    "add",
    "pin",
    "teach",
    "merge",
    "delete",
    "refit",
    "set_background",
)


@dataclass(frozen=True)
class Settings:
    """From `kind` on, None leaves the choice to the palette.

    Attributes
    ----------
    task : "quantize" or "segment"
    colors : a number of colors or clusters, or for "quantize" one of `COUNT_RULES`
    method : a key of the task's table of methods; empty for its default
    tolerance, fuzziness, epsilon : as in `quantize`
    init : the centers that "segment" starts from
    palette : the user's own, which is then mapped to in place of a fitted one
    """

    task: str = "quantize"
    colors: int | str = "auto"
    method: str = ""
    tolerance: float = SIMILAR_NBS
    fuzziness: float = 1.5  # Ma gives no m.
    epsilon: float = 0.05  # NBS
    init: tuple[tuple[float, ...], ...] | None = None
    palette: Palette | None = None
    kind: str | None = None
    scale: Scale | None = None
    dither: str | None = None
    strength: float | None = None
    despeckle: int | None = None
    max_distance: float | None = None

    def __post_init__(self) -> None:
        check_option("task", self.task, tuple(DEFAULT_METHODS))
        if not isinstance(self.method, str):
            raise ValueError(f"method must be a method's name, not {self.method!r}.")
        vars(self).update(
            method=self.method or DEFAULT_METHODS[self.task],
            tolerance=check_range("tolerance", self.tolerance, *TOLERANCE_RANGE),
            fuzziness=check_range("fuzziness", self.fuzziness, *FUZZINESS_RANGE),
            epsilon=check_range("epsilon", self.epsilon, *EPSILON_RANGE),
            init=None if self.init is None else _check_init(self.init),
            scale=None if self.scale is None else check_scale(self.scale),
        )
        vars(self).update(colors=self._check_colors())
        # A palette knows what these fields may hold.
        asked = self._asked("kind", *_MAPPING_FIELDS)
        checked = Palette((Swatch((0, 0, 0)),), **asked)
        vars(self).update({name: getattr(checked, name) for name in asked})

    @property
    def source_scale(self) -> Scale | None:
        """The scale to load the image with."""
        return self.scale or (self.palette.scale if self.palette else None)

    @property
    def projection(self) -> Projection | None:
        """The projection to load the image with."""
        return self.palette.projection if self.palette else None

    def for_fit(self) -> "Settings":
        """Without the fields that no fit reads, so that changing them fits nothing again."""
        return replace(
            self, palette=None, dither=None, strength=None, despeckle=None, max_distance=None
        )

    def for_inks(self) -> "Settings":
        """For an SVG, a PDF or films. They are of inks, unless a kind or a method is named."""
        is_open = self.kind is None and self.method == DEFAULT_METHODS["quantize"]
        return replace(self, kind="artwork") if is_open else self

    def applied_to(self, palette: Palette) -> Palette:
        """The palette, with what these settings say about mapping in place of its own."""
        changes = self._asked(*_MAPPING_FIELDS)
        if self.task == "segment":  # Dithering would scatter a class's pixels over the others.
            changes |= {"dither": "none", "strength": 1.0}
        return palette.updated(**changes)

    def to_json(self) -> str:
        """A palette is as in its own file. Its notes, which no file holds, stand beside it."""
        fields = dict(vars(self))
        if self.palette:
            notes = [(note.code, note) for note in self.palette.notes]
            fields |= {"palette": to_record(self.palette), "notes": notes}
        return json.dumps(fields)

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        fields = json.loads(text)
        if record := fields.get("palette"):
            notes = tuple(Note(*note) for note in fields.pop("notes"))
            fields["palette"] = from_record(record).updated(notes=notes)
        return cls(**fields)

    def _asked(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def _check_colors(self) -> int | str:
        rule = self.colors if isinstance(self.colors, str) else None
        if self.task == "quantize":
            if rule in COUNT_RULES:
                return self.colors
            return check_whole("colors", self.colors, 1, MAX_COLORS, '"auto", "paper" or ')
        default = len(self.init) if self.init else DEFAULT_CLUSTERS
        count = check_whole("clusters", default if rule == "auto" else self.colors, 1, MAX_COLORS)
        if self.init and len(self.init) != count:
            raise ValueError(f"init has {len(self.init)} centers, but clusters is {count}.")
        return count


@dataclass(frozen=True)
class Edit:
    """A change to a palette: "refit", or the name of a `Palette` method with its arguments."""

    action: str
    arguments: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        check_option("An edit", self.action, _EDITS)


def _check_init(init: Any) -> tuple[tuple[float, ...], ...]:
    try:
        centers = np.array(init, np.float64)
    except (TypeError, ValueError):
        centers = np.empty(0)
    if centers.shape[1:] != (3,) or not len(centers) or not (abs(centers - 127.5) <= 127.5).all():
        raise ValueError("init must be (K, 3) RGB centers, each value from 0 to 255.")
    return tuple(map(tuple, centers.tolist()))
