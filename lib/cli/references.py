"""Pairing images with their reference masks or their regions of interest, by name."""

import re
from itertools import takewhile
from pathlib import Path

from lib.cli.console import tell
from lib.cli.inputs import expanded, files_in, is_image
from lib.reading.geojson import is_geojson

_ENDINGS = {
    "reference": re.compile(r"(?i)[-_. ](mask|classes|labels?|marks|truth|gt)$"),
    "region file": re.compile(r"(?i)[-_. ](mask|rois?|regions?|annotations?)$"),
}


def pair_references(
    images: dict[str, Path], places: list[Path], recursive: bool = False
) -> tuple[dict[str, Path], dict[Path, Path]]:
    """The images that are not themselves masks, and the mask of each image that has one."""
    files = _files(places, recursive)
    measured = {path.resolve() for path in images.values()}
    if len(images) == len(files) == 1 and files[0].resolve() not in measured:
        return images, dict(zip(images.values(), files, strict=True))
    # GeoJSON beside masks is something else, such as regions of interest or counted objects.
    shapes = [path for path in files if is_geojson(path)]
    return _pair(images, "reference", [path for path in files if not is_geojson(path)], shapes)


def pair_rois(
    images: dict[str, Path], places: list[Path], recursive: bool
) -> tuple[dict[str, Path], Path | dict[Path, Path]]:
    """The images that are not themselves masks, and one file for them all or else each one's."""
    files, places = _files(places, recursive), expanded(places)
    if len(places) == 1 and not places[0].is_dir():
        own = places[0].resolve()
        return {name: p for name, p in images.items() if p.resolve() != own} or images, places[0]
    return _pair(images, "region file", files)


def _files(places: list[Path], recursive: bool) -> list[Path]:
    """Those that are named, and the images and the GeoJSON in the folders that are."""
    files: list[Path] = []
    for place in expanded(places):
        if not place.exists():
            raise ValueError(f"{place}: there is no such file or folder.")
        found = files_in(place, recursive) if place.is_dir() else None
        files += [place] if found is None else [p for p in found if is_geojson(p) or is_image(p)]
    return sorted({path.parent.resolve() / path.name: path for path in files}.values())


def _nearest(mask: Path, owners: list[Path]) -> list[Path]:
    """Of images that share a name, those whose folders end most like the mask's."""

    def shared(path: Path) -> int:
        pairs = zip(*(each.absolute().parent.parts[::-1] for each in (mask, path)), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    alike = list(map(shared, owners))
    return [path for path, count in zip(owners, alike, strict=True) if count == max(alike)]


def _by_name(
    images: dict[str, Path], masks: list[Path], noun: str
) -> tuple[dict[Path, Path], list[str]]:
    """Each image's mask, and the names of the masks of no image."""
    measured, ending = {path.resolve() for path in images.values()}, _ENDINGS[noun]
    by_stem: dict[str, list[Path]] = {}
    for path in images.values():
        for stem in {path.stem, path.name}:  # QuPath calls the shapes of a.tif a.tif.geojson.
            by_stem.setdefault(stem, []).append(path)
    pairs: dict[Path, Path] = {}
    unpaired, owned = [], set[Path]()
    for mask in sorted(masks, key=lambda path: -len(path.stem)):
        # In a folder that holds both, a mask has an ending, an image, and no mask of its own.
        is_input = mask.resolve() in measured
        if is_input and (not ending.search(mask.stem) or mask.resolve() in owned):
            continue
        own_name = [] if is_input else by_stem.get(mask.stem)
        owners = _nearest(mask, own_name or by_stem.get(ending.sub("", mask.stem), []))
        if len(owners) > 1:
            raise ValueError(f"{mask} could be the {noun} of {owners[0]} or of {owners[1]}.")
        if owners and (other := pairs.setdefault(owners[0], mask)) != mask:
            raise ValueError(f"{owners[0]} has two {noun}s: {other} and {mask}.")
        owned.update(map(Path.resolve, owners))
        unpaired += [] if owners or is_input else [mask.name]
    return pairs, unpaired


def _pair(
    images: dict[str, Path], noun: str, *kinds: list[Path]
) -> tuple[dict[str, Path], dict[Path, Path]]:
    """With the first of these lists of files in which any is named after an image."""
    for masks in kinds:
        pairs, unpaired = _by_name(images, masks, noun)
        if pairs:
            break
    else:
        raise ValueError(
            f"No {noun} is named after an image. For a.tif, call it a.png or a-mask.png."
        )
    taken = {mask.resolve() for mask in pairs.values()}
    used = [name for name, path in images.items() if path.resolve() in taken]
    images = {name: path for name, path in images.items() if path.resolve() not in taken}
    lacking = [name for name, path in images.items() if path not in pairs]
    for words, names in (
        (f"taken as {noun}s, and not measured", used),
        (f"{noun}s of no image", sorted(unpaired)),
        (f"there is no {noun} for {len(lacking)} of {len(images)} images", lacking),
    ):
        if names:
            tell(f"note: {words}: {', '.join(names)}")
    return images, pairs
