"""Saves all the work of a tab as a project, and takes one up again."""

import io
import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from lib.model.palette import Palette
from lib.model.picture import ImageError, Picture
from lib.model.settings import Edit, Settings
from lib.projects.archive import ProjectError, project_zip, read_project
from lib.projects.project import Learning, Project, ProjectImage
from lib.ui import bands, settings, tab, unsaved
from lib.ui.server.owner import session_owner
from lib.ui.source import SessionImage
from lib.ui.widgets.download import download
from lib.ui.widgets.image_list import BATCH, IMAGES, ListedImage, open_source, with_samples
from lib.ui.widgets.uploads import LARGEST_BYTES, keep, keep_mask
from lib.ui.workspace import pixel_size, regions
from lib.ui.workspace.history import ALL_IMAGES, Document, History

_TASKS = {"quantization": "quantize", "segmentation": "segment"}  # By each page's key.
_SETTING = "setting."
# These widgets only show what is saved elsewhere: the open image, and an image's pixel size.
_NOT_CONTROLS = settings.SAMPLE.key, "pixel_size", "unit"


def show_save_project(history: History, **fields: Any) -> None:
    """The file is put together at the click, from what the tab remembers by then.

    `fields` are saved in place of the palette's own.
    """
    source, memory, owner = open_source(), tab.current(), session_owner()
    size = pixel_size.typed()
    palette = history.palette and history.palette.updated(**fields)
    if palette and history.task == "segment":
        palette = replace(palette, **size)

    def build(_: None) -> bytes:
        with tab.entered(memory):
            sources = {
                listed: replace(own, owner=own.owner if own.is_sample else owner)
                for listed, own in _sources(source).items()
            }
            project = _project(history.key, source, tuple(sources), palette, size)
            data = project_zip(project, lambda image: sources[image].picture().shape)
            unsaved.note_saved()
            return data

    uploads = IMAGES.size() + BATCH.size() * _has_room_for_batch()
    total = uploads + (len(source.read()) if source.is_sample else 0)
    with st.container(key="save_project"):  # tab.js looks for this key.
        run = source.run(_nothing)
        download("Save project", "-project.zip", run, build, about_bytes=total, width="stretch")
    st.caption("The images, marks, regions, settings and palette.")
    if IMAGES.size() > LARGEST_BYTES:
        st.caption(
            f"The images have over {LARGEST_BYTES / 1e6:,.0f} MB, so this server cannot open the "
            "project again. `fewhue app` on your own computer can."
        )
    elif not _has_room_for_batch():
        st.caption("The batch's images are left out, since the project would be too large.")


def open_project(data: bytes) -> tuple[str, ListedImage]:
    """Returns its page's title, and the image to open. Undo brings back what it replaces."""
    project = read_project(io.BytesIO(data), LARGEST_BYTES)
    try:
        key, opened, controls, work = _read_workspace(project)
        drawn = {
            project.images[place].digest: regions.parsed(records)
            for place, records in project.workspace.get("regions", [])
        }
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ProjectError(f"The project is damaged: {error}") from error
    sources = [_checked(image, project) for image in project.images]
    masks = tuple(keep_mask(mask) for mask in project.painting.masks)
    regions.put(drawn)

    # All that can fail is done, so a project opens whole or not at all.
    entries = []
    for image, source in zip(project.images, sources, strict=True):
        entries.append((BATCH if image.is_in_batch else IMAGES).put(source))
        if image.selection.bands or image.selection.plane or not image.is_in_batch:
            bands.remember(source)
    for page, digest, document in work:
        if digest == ALL_IMAGES:
            document = replace(document, painting=replace(project.painting, masks=masks))
        History.saved(page, _TASKS[page], digest).take(document)
    _set_controls(controls)
    unsaved.note_saved([image.digest for image in project.images])
    return key.capitalize(), entries[opened]


def _nothing(_picture: Picture) -> None:
    """A download asks for a run, and a project needs none."""


def _has_room_for_batch() -> bool:
    return IMAGES.size() + BATCH.size() <= 0.9 * LARGEST_BYTES  # The rest is for the marks.


def _painted() -> Document:
    return History.saved("segmentation", "segment", ALL_IMAGES).document


def _sources(opened: SessionImage) -> dict[ProjectImage, SessionImage]:
    """The uploads, the samples that were worked on, and the batch."""
    worked_on = [opened.digest, *_painted().painting.images, *unsaved.images()]
    found = [(source, False) for source in with_samples(IMAGES.held(), worked_on)]
    found += [(source, True) for source in BATCH.held() if _has_room_for_batch()]
    return {
        ProjectImage(own.name, own.read, own.digest, own.pixels, own.selection, is_in_batch): own
        for own, is_in_batch in found
    }


def _project(
    key: str,
    opened: SessionImage,
    images: tuple[ProjectImage, ...],
    palette: Palette | None,
    size: dict[str, Any],
) -> Project:
    painted, digests = _painted(), [image.digest for image in images if not image.is_in_batch]
    values, scale = painted.values, None
    with suppress(ValueError):  # The page ignores such a scale too.
        scale = settings.parse_scale(values.get("segmentation.scale", ""))
    context = values.get("context", "auto")
    learning = Learning(
        "auto" if context == "yes" else values.get("adjustment", "auto"),
        scale,
        values.get("segmentation.specks") or None,
        None if context == "yes" else values.get("segmentation.limit") or None,
        context=context,
        **size,
    )
    work = [
        {
            "page": page,
            "image": place,
            "controls": document.values,
            "base": document.base and json.loads(document.base.to_json()),
            "edits": [[edit.action, *edit.arguments] for edit in document.edits],
            "loaded": document.is_loaded,
        }
        for page, task in _TASKS.items()
        for place, digest in [(None, ALL_IMAGES), *enumerate(digests)]
        if (document := History.saved(page, task, digest).document) != Document()
    ]
    controls = {key: tab.load(_SETTING + key) for key in _control_keys()}
    workspace = {"page": key, "image": digests.index(opened.digest), "controls": controls}
    workspace["regions"] = [
        [digests.index(digest), own] for digest, own in regions.saved().items() if digest in digests
    ]
    return Project(images, painted.painting, learning, palette, workspace | {"work": work})


def _read_workspace(
    project: Project,
) -> tuple[str, int, dict[str, Any], list[tuple[str, str, Document]]]:
    """The page's key, the open image's place, the controls, and each page's work on each image."""
    saved, images, work = project.workspace, project.images, []
    key, opened = saved.get("page", "segmentation"), saved.get("image", 0)
    for fields in saved.get("work", []):
        digest = ALL_IMAGES if fields["image"] is None else images[fields["image"]].digest
        document = Document(
            _controls(fields["controls"]),
            Settings.from_json(json.dumps(fields["base"])) if fields["base"] else None,
            tuple(Edit(action, tuple(arguments)) for action, *arguments in fields["edits"]),
            bool(fields["loaded"]),
        )
        work.append((fields["page"], digest, document))
    if not {key, *(page for page, _, _ in work)} <= _TASKS.keys() or images[opened].is_in_batch:
        raise ValueError("It names a page or an image that there is not.")
    if not any(digest == ALL_IMAGES for _, digest, _ in work) and project.painting.images:
        work.append(("segmentation", ALL_IMAGES, Document()))
    return key, opened, _controls(saved.get("controls", {})), work


def _controls(saved: dict[str, Any]) -> dict[str, Any]:
    """Undo puts these in the session, where a name of the app's own must not be overwritten."""
    taken = set(st.session_state) - set(_control_keys())
    controls = {key: value for key, value in saved.items() if key not in taken}
    if pixel_size.TYPED in saved:
        sizes = saved[pixel_size.TYPED].items()
        controls[pixel_size.TYPED] = {
            image: [float(side), str(unit)] for image, (side, unit) in sizes
        }
    return controls


def _checked(image: ProjectImage, project: Project) -> SessionImage:
    try:
        read = keep(image.read())
        source = replace(SessionImage.of(image.name, read), selection=image.selection)
        if image in project.marked_images:
            image.check_level(source.pixels)
    except ImageError as error:
        raise ProjectError(f"{image.name}: {error}") from error
    return source


def _control_keys() -> list[str]:
    keys = (name.removeprefix(_SETTING) for name in tab.names() if name.startswith(_SETTING))
    return [key for key in keys if key.rpartition(".")[2] not in _NOT_CONTROLS]


def _set_controls(controls: dict[str, Any]) -> None:
    """A setting that the session does not have is taken from the tab, as after a reload."""
    for key in _control_keys():
        tab.save(_SETTING + key, None)
        st.session_state.pop(key, None)
    for name in "drawn_in", *(f"{page}_history" for page in _TASKS):
        st.session_state.pop(name, None)
    for key, value in controls.items():
        tab.save(_SETTING + key, value)
