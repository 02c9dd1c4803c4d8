"""Results to image files. They carry a resolution and a map position, and never EXIF or GPS."""

import io
import os
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lib.model.labels import relabel
from lib.model.notes import Note
from lib.model.palette import MAX_COLORS
from lib.model.picture import ImageError
from lib.model.result import Result
from lib.reading.geotiff import geo_tags, label_options, palette_options
from lib.runtime.threads import parallel_map
from lib.writing.atomic import write_files
from lib.writing.indexed import exact_entries, fitted_entries
from lib.writing.names import safe_name
from lib.writing.paper import Paper, without_paper
from lib.writing.png import Dpi, gray_png, indexed_png, smallest_png
from lib.writing.svg import svg_bytes

# For a large picture with an alpha, libwebp's full search takes half as much memory again and over
# twice the time, to save an eighth of the file.
_LARGE_WEBP_PIXELS = 2**23
_QUICK_WEBP = {"method": 1, "quality": 20}
# Soft edges repay the slow search for the smallest PNG, in a picture of up to this size.
_SEARCHED_PIXELS = 2**20
GIF_IS_FULL = "A GIF cannot hold 256 colors and transparency. Ask for 255."
HARD_EDGES = Note("hard-edges", "GIF has no partial transparency, so soft edges became hard.")


@dataclass(frozen=True)
class ImageFormat:
    """An entry of `IMAGE_FORMATS`. Each keeps the palette's exact colors.

    Attributes
    ----------
    write : makes the file from a result, and from whether its alpha must stay exact
    write_labels : makes a file of class numbers, if the format can hold them
    is_traced : whether it holds curves in place of pixels
    notes : what the file loses of a result
    """

    title: str
    mime: str
    write: Callable[[Result, bool], bytes]
    write_labels: Callable[[Result], bytes] | None = None
    is_traced: bool = False
    longest_side: int = 2**31
    notes: Callable[[Result], list[Note]] = lambda _: []


def labeled_image(labels: np.ndarray, palette: np.ndarray, alpha: np.ndarray | None) -> Image.Image:
    """An indexed image if the pairs of color and alpha fit in 256 entries, and RGBA otherwise."""
    if alpha is None:
        image = Image.fromarray(np.ascontiguousarray(labels))
        image.putpalette(palette.tobytes())
        return image
    if indexed := exact_entries(labels, palette, alpha):
        image = labeled_image(indexed.indices, indexed.entries[:, :3], None)
        image.info["transparency"] = indexed.entries[:, 3].tobytes()
        return image
    return _rgba_image(labels, palette, alpha)


def _rgba_image(labels: np.ndarray, palette: np.ndarray, alpha: np.ndarray) -> Image.Image:
    """Pillow shares the array's memory, so the picture exists once."""
    pixels = relabel(labels, np.pad(palette, ((0, 0), (0, 1))))
    pixels[..., 3] = alpha
    return Image.fromarray(pixels)


def _pillow_bytes(image: Image.Image, kind: str, dpi: Dpi, **options: Any) -> bytes:
    stream = io.BytesIO()
    image.save(stream, kind, **options, **({"dpi": dpi} if dpi else {}))
    return stream.getvalue()


def png_bytes(image: Image.Image, dpi: Dpi = None) -> bytes:
    return _pillow_bytes(image, "PNG", dpi)


def _tiff_bytes(pixels: np.ndarray, options: dict[str, Any], dpi: Dpi) -> bytes:
    import tifffile  # noqa: PLC0415 (It is slow to import, and most commands write no TIFF.)

    stream = io.BytesIO()
    tifffile.imwrite(
        stream, pixels, compression="lzw", resolution=dpi, metadata=None, software=False, **options
    )
    return stream.getvalue()


def tiff_picture(result: Result, has_alpha: bool) -> tuple[np.ndarray, dict[str, Any]]:
    """A result's pixels, and tifffile's options for them."""
    options: dict[str, Any] = {"extratags": geo_tags(result.picture.georeference)}
    if not has_alpha:
        return result.labels, options | palette_options(result.palette)
    alpha = result.shown_alpha()
    alpha = np.broadcast_to(np.uint8(255), result.labels.shape) if alpha is None else alpha
    options |= {"photometric": "rgb", "extrasamples": ["unassalpha"]}
    return np.dstack([result.to_rgb(), alpha]), options


def tiff_labels(result: Result) -> tuple[np.ndarray, dict[str, Any]]:
    return class_numbers(result), label_options(result.palette, result.picture.georeference)


def _result_tiff(result: Result, _exact_alpha: bool) -> bytes:
    return _tiff_bytes(*tiff_picture(result, result.shown_alpha() is not None), result.dpi)


def result_png(result: Result, exact_alpha: bool = False) -> bytes:
    if (alpha := result.shown_alpha()) is None:
        return indexed_png(result.labels, result.palette, result.dpi)
    parts = result.labels, result.palette, alpha
    asked = result.record.asked
    indexed = exact_entries(*parts) if exact_alpha else fitted_entries(*parts, asked)
    if indexed:
        is_searched = alpha.size <= _SEARCHED_PIXELS and _has_soft_pixels(result)
        return (smallest_png if is_searched else indexed_png)(*indexed, result.dpi)
    return png_bytes(labeled_image(result.labels, result.palette, alpha), result.dpi)


def _result_gif(result: Result, _exact_alpha: bool) -> bytes:
    labels, palette, options = result.labels, result.palette, {}
    if (alpha := result.shown_alpha()) is not None:
        if (clear := len(palette)) == MAX_COLORS:
            raise ValueError(GIF_IS_FULL)
        labels = np.where(alpha < 128, np.uint8(clear), labels)
        palette, options = np.vstack([palette, palette[:1]]), {"transparency": clear}
    image = labeled_image(labels, palette, None)
    return _pillow_bytes(image, "GIF", result.dpi, optimize=False, **options)


def _has_soft_pixels(result: Result) -> bool:
    return (alpha := result.alpha) is not None and bool(((alpha > 0) & (alpha < 255)).any())


def _gif_notes(result: Result) -> list[Note]:
    return [HARD_EDGES] * _has_soft_pixels(result)


def _result_webp(result: Result, _exact_alpha: bool) -> bytes:
    if (alpha := result.shown_alpha()) is None:
        image, options = labeled_image(result.labels, result.palette, None), {}
    else:
        image = _rgba_image(result.labels, result.palette, alpha)
        options = _QUICK_WEBP if alpha.size > _LARGE_WEBP_PIXELS else {}
    return _pillow_bytes(image, "WEBP", result.dpi, lossless=True, exact=True, **options)


def _result_pdf(result: Result, _exact_alpha: bool) -> bytes:
    from lib.writing.pdf import result_pdf  # noqa: PLC0415 (Most commands write no PDF.)

    return result_pdf(result)


def _label_png(result: Result) -> bytes:
    return gray_png(class_numbers(result), result.dpi)


def _label_tiff(result: Result) -> bytes:
    return _tiff_bytes(*tiff_labels(result), result.dpi)


IMAGE_FORMATS = {
    ".png": ImageFormat("PNG", "image/png", result_png, _label_png),
    ".gif": ImageFormat("GIF", "image/gif", _result_gif, longest_side=65535, notes=_gif_notes),
    ".webp": ImageFormat("WebP", "image/webp", _result_webp, longest_side=16383),
    ".tif": ImageFormat("TIFF", "image/tiff", _result_tiff, _label_tiff),
    ".svg": ImageFormat(
        "SVG", "image/svg+xml", lambda result, _: svg_bytes(result), is_traced=True
    ),
    ".pdf": ImageFormat("PDF", "application/pdf", _result_pdf, is_traced=True),
}
LABEL_WRITERS = {end: kind.write_labels for end, kind in IMAGE_FORMATS.items() if kind.write_labels}


def _usual(extension: str) -> str:
    return extension.lower().replace(".tiff", ".tif")


def check_image_extension(extension: str) -> ImageFormat:
    if _usual(extension) not in IMAGE_FORMATS:
        raise ValueError(
            f"The output must end in {', '.join(IMAGE_FORMATS)}, which keep the exact colors, "
            f"not {extension!r}."
        )
    return IMAGE_FORMATS[_usual(extension)]


def check_sides(shape: tuple[int, int], format: str) -> None:
    kind = check_image_extension(f".{format}")
    if max(shape) > kind.longest_side:
        raise ImageError(
            f"A {kind.title} has at most {kind.longest_side:,} pixels on a side. "
            "Write a PNG instead."
        )


def result_bytes(result: Result, extension: str, exact_alpha: bool = False) -> bytes:
    """The result in the format that a file extension, such as ".png", names."""
    kind = check_image_extension(extension)
    check_sides(result.labels.shape, extension[1:])
    return kind.write(result, exact_alpha)


def image_notes(result: Result, extension: str) -> list[Note]:
    return check_image_extension(extension).notes(result)


def save_image(
    result: Result,
    path: str | os.PathLike[str],
    *,
    exact_alpha: bool = False,
    paper: Paper | None = None,
    keep_enclosed: bool | None = None,
    width: str | None = None,
) -> None:
    """Write a result's picture, with its exact colors.

    Parameters
    ----------
    result : Result
    path : path
        Ending in `.png`, `.gif`, `.webp` or `.tif`, or in `.svg` or `.pdf` for traced outlines.
    exact_alpha : bool, default False
        A PNG stays indexed and small, because similar pixels of soft edges and shadows share an
        entry. True keeps every pixel as it is, in RGBA if 256 entries are too few.
    paper, keep_enclosed
        The color that becomes transparent, as in `save_films`.
    width : str, optional
        Of the print in an SVG or a PDF, as in `save_films`.

    Examples
    --------
    >>> from skimage import data
    >>> from lib import quantize
    >>> save_image(quantize(data.coffee(), 8), "poster.png")
    >>> len(Image.open("poster.png").getcolors())
    8
    """
    if width is not None and not check_image_extension(Path(path).suffix).is_traced:
        raise ValueError("A width is for an SVG, a PDF or films.")
    result = without_paper(result, paper, keep_enclosed=keep_enclosed, width=width)
    write_files([(Path(path), result_bytes(result, Path(path).suffix, exact_alpha))])


def save_labels(result: Result, path: str | os.PathLike[str]) -> None:
    """Write each pixel's class number as an image of one band.

    Classes count from 1, as in the tables, and a pixel of no class is 0. The band has 8 bits, or
    16 if there are 256 classes. A TIFF has the classes' colors as its color table, 0 as no-data,
    and the reference system and transform of a GeoTIFF source.

    Parameters
    ----------
    result : Result
    path : path
        Ending in `.png` or `.tif`.

    Examples
    --------
    >>> from lib import quantize
    >>> save_labels(quantize(np.array([[0, 255, 0]], np.uint8)), "classes.tif")
    >>> np.array(Image.open("classes.tif")).tolist()
    [[1, 2, 1]]
    """
    write_files([(Path(path), label_bytes(result, Path(path).suffix))])


def check_label_extension(extension: str) -> None:
    if _usual(extension) not in LABEL_WRITERS:
        raise ValueError(f"Labels must end in {', '.join(LABEL_WRITERS)}, not {extension!r}.")


def class_numbers(result: Result) -> np.ndarray:
    """(H, W), counted from 1. Pixels of no class are 0."""
    numbers = np.add(result.labels, 1, dtype=np.uint8 if len(result.palette) < 256 else np.uint16)
    if result.mask is not None:
        numbers *= result.mask
    return numbers


def label_bytes(result: Result, extension: str) -> bytes:
    check_label_extension(extension)
    return LABEL_WRITERS[_usual(extension)](result)


def area_pngs(result: Result, is_white: bool) -> list[bytes]:
    """A 1-bit PNG for each entry, in which its pixels are white or else black."""

    def png(index: int) -> bytes:
        area = result.area(index)
        return gray_png(area if is_white else np.logical_not(area, out=area), result.dpi)

    return parallel_map(png, range(len(result.palette)))


def mask_files(result: Result) -> Iterable[tuple[str, bytes]]:
    """A 1-bit image for each class, white where the class is."""
    pngs = area_pngs(result, is_white=True)
    for index, name in enumerate(result.names):
        stem = f"class-{index + 1}-{safe_name(name)}".rstrip("-")
        yield f"{stem}.png", pngs[index]


def zip_bytes(files: Iterable[tuple[str, bytes]]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return stream.getvalue()
