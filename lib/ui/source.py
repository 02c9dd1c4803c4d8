"""An image that a session holds, and the results worked out from it.

A session keeps only a way to read the file. Pixels and results live in the bounded store, so
nothing that outlasts a page run may hold them: it holds a `Run` instead.
"""

import hashlib
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from math import prod
from pathlib import PurePath
from typing import Any, Generic, TypeVar

from lib.animations import clip_palette, contact_sheet
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.model.animation import Clip, Cut, Shape
from lib.model.arguments import Scale
from lib.model.picture import ImageError, Picture
from lib.model.projection import Projection
from lib.model.result import Result
from lib.model.settings import Edit, Settings
from lib.reading.bands import WHOLE, Selection
from lib.reading.clips import open_clip
from lib.reading.depth import is_mask_scale
from lib.reading.geojson import is_geojson
from lib.reading.load import count_pixels, count_tiff_bytes, load_image
from lib.reading.raster import FIRST_FRAME
from lib.reading.samples import sample_bytes
from lib.reading.video import is_video, open_video
from lib.ui.busy import busy, computing
from lib.ui.server import PIXEL_LIMIT, SAMPLE_STORE, STORE
from lib.ui.server.costs import (
    VIDEO_PIXEL_LIMIT,
    Cost,
    call_cost,
    clip_cost,
    context_cost,
    image_cost,
    video_cost,
)
from lib.ui.server.owner import session_owner
from lib.ui.server.store import Key
from lib.workflow import reduce_image
from lib.writing.names import safe_name

Value = TypeVar("Value", covariant=True)  # noqa: PLC0105

_DECODING_BYTES_PER_PIXEL = 7
_ONE_FILE_AT_A_TIME = threading.Lock()
_UNCUT = Cut()
_SHRINK_VIDEO = "fewhue shrink VIDEO -o clip.gif, and then fewhue quantize clip.gif -o result.gif"
_EVERYONE = "everyone"  # The owner of the samples.


@dataclass(frozen=True)
class SessionImage:
    """An animation's picture is this `frame` of its `cut`, or with None a sample of all frames."""

    name: str
    read: Callable[[], bytes]
    digest: str
    pixels: int
    owner: str
    scale: Scale | None = None
    selection: Selection = WHOLE
    file_bytes: int = 0
    tiff_bytes: int = 0
    is_video: bool = False
    cut: Cut = _UNCUT
    frame: int | None = 0

    @classmethod
    def of(cls, name: str, read: Callable[[], bytes], owner: str = "") -> "SessionImage":
        """Raises ImageError for a file that is no image, or too large.

        It belongs to the current session, unless an `owner` is given.
        """
        with _ONE_FILE_AT_A_TIME:
            data = read()
            digest = hashlib.sha256(data).hexdigest()
            if video := is_video(data):
                pixels, tiff_bytes = prod(open_video(data, VIDEO_PIXEL_LIMIT).shape), 0
            else:
                pixels = count_pixels(data, PIXEL_LIMIT)
                tiff_bytes = count_tiff_bytes(data, PIXEL_LIMIT)
        owner = owner or session_owner()
        source = cls(name, read, digest, pixels, owner, None, WHOLE, len(data), tiff_bytes, video)
        source.cost.check()
        return source

    @classmethod
    def sample(cls, name: str) -> "SessionImage":
        return _sample(name)

    @property
    def is_sample(self) -> bool:
        return self.owner == _EVERYONE

    @property
    def cost(self) -> Cost:
        if self.frame is None:
            cost = clip_cost(self.decoded_clip, self.clip, replace(self, frame=0).cost)
            # The command's `quantize` takes no video.
            return replace(cost, command=_SHRINK_VIDEO) if self.is_video else cost
        if self.is_video:
            return video_cost(self.pixels, self.file_bytes)
        return image_cost(self.pixels, self.file_bytes, self.tiff_bytes)

    @property
    def is_animated(self) -> bool:
        return not (self.is_sample or self.tiff_bytes) and self._stored_clip() is not None

    @property
    def whole_clip(self) -> Clip:
        """Only of a source that `is_animated`."""
        clip = self._stored_clip()
        assert clip
        return clip

    @property
    def clip(self) -> Clip:
        return self.whole_clip.cut(self.cut)

    @property
    def decoded_clip(self) -> Clip:
        """The frames that are decoded in order to read `clip`. Only a video can skip its start."""
        return self.whole_clip.cut(Cut(self.cut.start if self.is_video else None, self.cut.end))

    @property
    def stem(self) -> str:
        """The start of a download's name."""
        return safe_name(PurePath(self.name).stem) or "image"

    def check_mask(self, data: bytes) -> None:
        """Refuse by its header a mask that would take more memory than this image is given."""
        if not is_geojson(data) and count_pixels(data, PIXEL_LIMIT) > self.pixels:
            raise ImageError("The mask is larger than the open image.")

    def key(self, what: Hashable) -> Key:
        return Key(
            self.owner, (self.digest, self.scale, self.selection), (self.cut, self.frame, what)
        )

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

    def analysis(self, cost: Cost | None = None) -> Analysis:
        """Its counts, fits and labels are kept in the store. `cost` is that of making them."""
        return Analysis(
            self.picture(),
            lambda what, compute: self.stored(self.key(what), compute, self.pixels, lambda: cost),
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

    def _stored_clip(self) -> Clip | None:
        """It holds none of the file's bytes, and opens the file again for each reading."""
        read_file = self.read

        def read(numbers: Sequence[int], shape: Shape) -> Iterator[Picture]:
            clip = open_clip(read_file(), PIXEL_LIMIT)
            assert clip
            return clip.read(numbers, shape)

        def opened() -> Clip | None:
            clip = open_clip(read_file(), PIXEL_LIMIT)
            return clip and replace(clip, read=read)

        first = replace(self, cut=_UNCUT, frame=0)
        return first.stored(first.key(open_clip), opened, 0)

    def _decode(self) -> Picture:
        if self.frame is None:
            return contact_sheet(self.clip)
        if self.is_video or self.frame or self.cut != _UNCUT:
            (frame,) = self.clip.only([self.frame]).frames()
            return replace(frame.picture, notes=(*self.clip.notes, FIRST_FRAME))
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
        source, settings = self.source, self.settings
        if source.frame is not None or settings.palette:
            by_context = settings.palette and settings.palette.has_context
            cost = context_cost(source.pixels) if by_context else None
            return reduce_image(source.analysis(cost), settings, self.edits)
        asked = settings.for_fit()
        palette = source.stored(
            source.key((clip_palette, asked)), lambda: clip_palette(source.clip, asked), 0
        )
        result = reduce_image(source.analysis(), replace(settings, palette=palette), self.edits)
        reason = f"One palette serves all {source.clip.count} frames."
        return replace(result, record=replace(result.record, reason=reason))
