"""A list of uploaded images. The tab remembers their names, and the server holds their bytes."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

import streamlit as st

from lib.model.picture import ImageError, as_picture
from lib.projects.archive import is_zip
from lib.reading.samples import SAMPLE_TITLES
from lib.ui import tab
from lib.ui.bands import as_chosen
from lib.ui.busy import busy, in_turn
from lib.ui.server.owner import session_owner
from lib.ui.source import SessionImage
from lib.ui.widgets.uploads import arrivals, shelf

GONE = "The server no longer has it. Upload it again."


@dataclass(frozen=True)
class ListedImage:
    """An image, with its digest, or a file that failed, with its error."""

    number: int
    name: str
    digest: str = ""
    error: str = ""
    size: int = 0


@dataclass(frozen=True)
class ImageList:
    key: str

    def entries(self) -> list[ListedImage]:
        with suppress(TypeError):
            return [ListedImage(**fields) for fields in tab.load(f"uploads.{self.key}", [])]
        return []

    def source(self, entry: ListedImage) -> SessionImage | None:
        """None if the file failed, or is gone from the server."""
        source: SessionImage | None = shelf().get(self._place(entry))
        return source and as_chosen(replace(source, owner=session_owner()))

    def held(self) -> list[SessionImage]:
        """The images that the server has, each with the owner that uploaded it."""
        sources = (shelf().get(self._place(entry)) for entry in self.entries())
        return [as_chosen(source) for source in sources if source]

    def size(self) -> int:
        return sum(entry.size for entry in self.entries())

    def put(self, source: SessionImage) -> ListedImage:
        entry = self._add(source.name, digest=source.digest, size=len(source.read()))
        shelf()[self._place(entry)] = source
        return entry

    def accept(
        self, check_pixels: bool = True, take_zip: Callable[[bytes], None] | None = None
    ) -> None:
        """List the files that have arrived."""
        for name, read in arrivals(self.key):
            try:
                if take_zip and is_zip(read()):
                    with in_turn(), busy("Opening the project"):
                        take_zip(read())
                    self.remove(*(old for old in self.entries() if old.error and old.name == name))
                    continue
                source = SessionImage.of(name, read)
                if check_pixels:
                    with in_turn(), busy("Reading the image"):
                        _check_pixels(source)
                st.session_state[f"{self.key}_newest"] = self.put(source)
            except ImageError as error:
                self._add(name, error=str(error))

    def hand_newest(self, take: Callable[[ListedImage], None]) -> None:
        """Pass on the image that was accepted last, until a page run has lasted through `take`."""
        if newest := st.session_state.get(f"{self.key}_newest"):
            take(newest)
            st.session_state.pop(f"{self.key}_newest", None)

    def remove(self, *unwanted: ListedImage) -> None:
        for entry in unwanted:
            shelf().pop(self._place(entry), None)
        self._save([entry for entry in self.entries() if entry not in unwanted])

    def _add(self, name: str, digest: str = "", error: str = "", size: int = 0) -> ListedImage:
        """A file takes the place of itself, and of one of its name that failed or is gone."""
        entries, held = self.entries(), shelf()
        same = [
            old
            for old in entries
            if old.name == name
            and (old.error or (digest and (old.digest == digest or self._place(old) not in held)))
        ]
        same.sort(key=lambda old: old.digest != digest)
        number = same[0].number if same else tab.load("last_upload", 0) + 1
        if not same:
            tab.save("last_upload", number)
        entry = ListedImage(number, name, digest, error, size)
        self._save([*(old for old in entries if old.number != number), entry])
        return entry

    def _save(self, entries: list[ListedImage]) -> None:
        ordered = sorted(entries, key=lambda entry: entry.number)
        tab.save(f"uploads.{self.key}", [asdict(entry) for entry in ordered])

    def _place(self, entry: ListedImage) -> str:
        return f"{self.key} {entry.number} {entry.digest}"


IMAGES, BATCH = ImageList("image"), ImageList("measured")


def _check_pixels(source: SessionImage) -> None:
    """An animation may begin with a frame that is wholly transparent."""
    picture = source.picture()
    if picture.alpha is None or picture.alpha.any() or not source.is_animated:
        as_picture(picture)


def open_source() -> SessionImage:
    """The image that the page shows."""
    return st.session_state["open_source"]


def with_samples(sources: list[SessionImage], digests: Collection[str]) -> list[SessionImage]:
    """Add the samples that have any of these digests, if no upload has it."""
    wanted = set(digests) - {source.digest for source in sources}
    samples = map(SessionImage.sample, SAMPLE_TITLES if wanted else ())
    return sources + [sample for sample in samples if sample.digest in wanted]
