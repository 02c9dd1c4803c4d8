"""An image that a session holds, and the results worked out from it.

A session keeps only a way to read the file. Pixels and results live in the bounded store, so
nothing that outlasts a page run may hold them: it holds a `Run` instead.
"""

import hashlib
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath
from typing import Any, Generic, TypeVar

from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.model.arguments import Scale
from lib.model.picture import Picture
from lib.model.projection import Projection
from lib.model.result import Result
from lib.model.settings import Edit, Settings
from lib.reading.bands import WHOLE, Selection
from lib.reading.depth import is_mask_scale
from lib.reading.load import count_pixels, count_tiff_bytes, load_image
from lib.reading.samples import sample_bytes
from lib.ui.busy import busy, computing
from lib.ui.server import PIXEL_LIMIT, SAMPLE_STORE, STORE
from lib.ui.server.costs import Cost, call_cost, image_cost
from lib.ui.server.owner import session_owner
from lib.ui.server.store import Key
from lib.workflow import reduce_image
from lib.writing.names import safe_name

Value = TypeVar("Value", covariant=True)  # noqa: PLC0105

_DECODING_BYTES_PER_PIXEL = 7
_ONE_FILE_AT_A_TIME = threading.Lock()
_EVERYONE = "everyone"  # The owner of the samples.


@dataclass(frozen=True)
class SessionImage:
    name: str
    read: Callable[[], bytes]
    digest: str
    pixels: int
    owner: str
    scale: Scale | None = None
    selection: Selection = WHOLE
    file_bytes: int = 0
    tiff_bytes: int = 0

    @classmethod
    def of(cls, name: str, read: Callable[[], bytes], owner: str = "") -> "SessionImage":
        """Raises ImageError for a file that is no image, or too large.

        It belongs to the current session, unless an `owner` is given.
        """
        with _ONE_FILE_AT_A_TIME:
            data = read()
            digest, pixels = hashlib.sha256(data).hexdigest(), count_pixels(data, PIXEL_LIMIT)
            sizes = len(data), count_tiff_bytes(data, PIXEL_LIMIT)
        image_cost(pixels, *sizes).check()
        return cls(name, read, digest, pixels, owner or session_owner(), None, WHOLE, *sizes)

    @classmethod
    def sample(cls, name: str) -> "SessionImage":
        return _sample(name)

    @property
    def is_sample(self) -> bool:
        return self.owner == _EVERYONE

    @property
    def cost(self) -> Cost:
        return image_cost(self.pixels, self.file_bytes, self.tiff_bytes)

    @property
    def stem(self) -> str:
        """The start of a download's name."""
        return safe_name(PurePath(self.name).stem) or "image"

    def key(self, what: Hashable) -> Key:
        return Key(self.owner, (self.digest, self.scale, self.selection), what)

    def stored(
        self,
        key: Key,
        compute: Callable[[], Value],
        working_bytes: int,
        estimate: Callable[[], Cost | None] = lambda: None,
    ) -> Value:
        """`estimate` gives the cost of `compute`, if that may be more than the image's own."""

        @contextmanager
        def turn() -> Iterator[None]:
            with computing(self.digest, self.cost):  # An estimate may need the pixels.
                cost = estimate() or self.cost
            with computing(self.digest, self.cost if self.cost.covers(cost) else cost):
                yield

        return (SAMPLE_STORE if self.is_sample else STORE).get(key, compute, working_bytes, turn)

    def picture(self) -> Picture:
        return self.stored(self.key("picture"), self._decode, self._decoding_bytes)

    def analysis(self) -> Analysis:
        """Its counts, fits and labels are kept in the store."""
        return Analysis(
            self.picture(), lambda what, compute: self.stored(self.key(what), compute, self.pixels)
        )

    def reduce(self, settings: Settings, edits: tuple[Edit, ...] = ()) -> "Reduction":
        """The workflow's result, put off until it is needed."""
        if settings.projection and settings.projection != self.picture().projection:
            return self.through(settings.projection).reduce(settings, edits)
        if (scale := settings.source_scale) and scale != self.scale:
            own = self.picture().scale
            if own != scale and (own or is_mask_scale(scale)):
                return Reduction(replace(self, scale=scale), settings, edits)
        return Reduction(self, settings, edits)

    def through(self, projection: Projection | None) -> "SessionImage":
        """With a palette's bands, if it has any, in place of those that were chosen."""
        if projection is None:
            return self
        return replace(self, selection=Selection(None, self.selection.plane, projection))

    def run_once(self, function: Callable[..., Value], *arguments: Hashable) -> Value:
        """`function(analysis, *arguments)`, of which the value is kept and the picture is not."""
        return self.stored(
            self.key((function, arguments)),
            lambda: function(Analysis(self._decode()), *arguments),
            self._decoding_bytes,
            lambda: call_cost(function, arguments, self.pixels, lambda: Analysis(self._decode())),
        )

    def run(self, function: Callable[..., Value], *arguments: Any) -> "Run[Value]":
        """`function(picture, *arguments)`, put off until it is needed."""
        return Call(self, SessionImage.picture, function, arguments)

    def analyze(self, function: Callable[..., Value], *arguments: Any) -> "Run[Value]":
        """The same for a function that takes the picture's `Analysis`."""
        return Call(self, SessionImage.analysis, function, arguments)

    @property
    def _decoding_bytes(self) -> int:
        return max(self.pixels * _DECODING_BYTES_PER_PIXEL, self.tiff_bytes)

    def _decode(self) -> Picture:
        return load_image(
            self.read(), scale=self.scale, max_pixels=PIXEL_LIMIT, **vars(self.selection)
        )


@cache
def _sample(name: str) -> SessionImage:
    data = sample_bytes(name)
    digest = hashlib.sha256(data).hexdigest()
    return SessionImage(name, lambda: data, digest, count_pixels(data, PIXEL_LIMIT), _EVERYONE)


@dataclass(frozen=True)
class Run(ABC, Generic[Value]):
    """Work on a source that is done when its value is first needed."""

    source: SessionImage

    @property
    @abstractmethod
    def key(self) -> Key:
        """Stands for the value in the keys of the work that depends on it."""

    @abstractmethod
    def value(self) -> Value: ...

    def wait(self, activity: str) -> Value:
        """The value, with a spinner and the current step on the page while it is worked out."""
        with busy(activity):
            return self.value()


@dataclass(frozen=True)
class Call(Run[Value]):
    """An argument that is itself a `Run` is passed as its value."""

    first_argument: Callable[[SessionImage], Any]
    function: Callable[..., Value]
    arguments: tuple[Any, ...]

    @property
    def key(self) -> Key:
        arguments = tuple(item.key if isinstance(item, Run) else item for item in self.arguments)
        return self.source.key((self.function, arguments))

    def value(self) -> Value:
        source, arguments = self.source, cache(self._argument_values)
        return source.stored(
            self.key,
            lambda: self.function(self.first_argument(source), *arguments()),
            source.pixels,
            lambda: call_cost(self.function, arguments(), source.pixels, source.analysis),
        )

    def _argument_values(self) -> list[Any]:
        return [item.value() if isinstance(item, Run) else item for item in self.arguments]


@dataclass(frozen=True)
class Reduction(Run[Result]):
    """The store keeps the workflow's steps, from which the result is put together at once."""

    settings: Settings
    edits: tuple[Edit, ...] = ()

    @property
    def key(self) -> Key:
        """Names are no part of it, so renaming a swatch works nothing out again."""
        palette = self.value().model
        drawn = Mapper(palette).key, palette.despeckle, palette.colors.tobytes()
        return self.source.key((self.settings.for_fit(), drawn))

    def value(self) -> Result:
        return reduce_image(self.source.analysis(), self.settings, self.edits)
