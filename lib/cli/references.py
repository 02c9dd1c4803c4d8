"""Pairing images with their reference masks, by name."""

import re
from pathlib import Path

from lib.cli.console import tell
from lib.cli.inputs import find_images

_ENDING = re.compile(r"(?i)[-_. ](mask|classes|labels?|marks|truth|gt)$")


def pair_references(
    images: dict[str, Path], places: list[Path]
) -> tuple[dict[str, Path], dict[Path, Path]]:
    """The images that are not themselves masks, and the mask of each image that has one."""
    masks = list(find_images(places).values())
    measured = {path.resolve() for path in images.values()}
    if len(images) == len(masks) == 1 and masks[0].resolve() not in measured:
        return images, dict(zip(images.values(), masks, strict=True))
    by_stem: dict[str, list[Path]] = {}
    for path in images.values():
        by_stem.setdefault(path.stem, []).append(path)
    pairs: dict[Path, Path] = {}
    unpaired, owned = [], set[Path]()
    for mask in sorted(masks, key=lambda path: -len(path.stem)):
        # In a folder that holds both, a mask has an ending, an image, and no mask of its own.
        is_input = mask.resolve() in measured
        if is_input and (not _ENDING.search(mask.stem) or mask.resolve() in owned):
            continue
        own_name = [] if is_input else by_stem.get(mask.stem)
        owners = own_name or by_stem.get(_ENDING.sub("", mask.stem), [])
        if len(owners) > 1:
            raise ValueError(f"{mask} could be the reference of {owners[0]} or of {owners[1]}.")
        if owners and (other := pairs.setdefault(owners[0], mask)) != mask:
            raise ValueError(f"{owners[0]} has two references: {other} and {mask}.")
        owned.update(map(Path.resolve, owners))
        unpaired += [] if owners or is_input else [mask.name]
    if not pairs:
        raise ValueError(
            "No reference is named after an image. For a.tif, call it a.png or a-mask.png."
        )
    taken = {mask.resolve() for mask in pairs.values()}
    used = [name for name, path in images.items() if path.resolve() in taken]
    images = {name: path for name, path in images.items() if path.resolve() not in taken}
    lacking = [name for name, path in images.items() if path not in pairs]
    for words, names in (
        ("taken as references, and not measured", used),
        ("references of no image", sorted(unpaired)),
        (f"there is no reference for {len(lacking)} of {len(images)} images", lacking),
    ):
        if names:
            tell(f"note: {words}: {', '.join(names)}")
    return images, pairs
