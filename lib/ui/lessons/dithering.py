"""What it is for: smaller files, and dithering."""

from lib.model.byte_counts import size_text
from lib.model.notebook import file_url
from lib.model.picture import Picture
from lib.teaching.experiments import thumbnail
from lib.teaching.trade import BLOCK, COUNTS, DITHERS, PngFile, files
from lib.ui import layers
from lib.ui.lessons import Lesson, Link
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Places, Stops
from lib.ui.widgets.setting import Choice
from lib.writing.save import png_bytes

PLACE = Places("place", "The ring", [58, 45], (0, 100))


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture)
    original = png_bytes(layers.original(small, small.window(max(small.shape))))
    tried = files(small)

    def frame(file: PngFile) -> dict[str, object]:
        return {
            "colors": file.colors,
            "dither": file.dither,
            "picture": file_url(file.png),
            "bytes": len(file.png),
            "error": file.error,
            "sentence": _sentence([one for one in tried if one.colors == file.colors], original),
        }

    return encode(
        {"original": file_url(original), "shape": small.shape, "files": list(map(frame, tried))}
    )


def _sentence(pair: list[PngFile], original: bytes) -> str:
    plain, dithered = pair
    return (
        f"With all its colors, this copy takes {size_text(len(original))}. By the nearest color "
        f"it takes {size_text(len(plain.png))}, with a mean error of {plain.error:.2f} NBS from "
        f"afar. Dithered, it takes {size_text(len(dithered.png))}, with {dithered.error:.2f} NBS."
    )


LESSON = Lesson(
    name="dithering",
    title="Bytes against looks",
    before="What are few colors good for? A file can then hold the palette once, and for each "
    "pixel only a short number. But smooth shades break into stripes. **Dithering** hides those: "
    "it mixes dots of the palette's colors, which the eye blends from afar.",
    figure=lambda source, _: source.run(_figure).wait("Writing each file"),
    knobs=(
        Stops("colors", "Colors", 8, COUNTS),
        Choice("dither", "Dithering", "floyd-steinberg", DITHERS),
        PLACE,
    ),
    after="The dots come from handing each pixel's error on to its neighbors: if one came out too "
    "dark, the next is made a little lighter before it gets its color. They cost bytes, because a "
    "file packs a run of one color far better than a scatter.\n\n"
    f"The sizes are those of real PNG files. *From afar* means that each block of {BLOCK} × "
    f"{BLOCK} pixels is blended into one color before the error is measured.",
    equation=r"\text{bits for a pixel} = \log_2 K",
    symbols="A pixel in RGB takes 24 bits, which is three bytes. With $K = 16$ colors it takes 4, "
    "before any packing.",
    question="You may spend a fixed number of bytes. Is it better to dither, or to add colors?",
    answer="Read it off the chart: at your size, take the lower line. For a photo the two often "
    "lie close, because the bytes that the dots cost would buy about as much in colors. Dithering "
    "matters most where you cannot add colors, as on an e-paper screen.",
    link=Link("Quantization", "Make a smaller file of your image", {"purpose": "smaller"}),
    terms=("Dithering",),
    summary="Fewer colors take fewer bytes. Dithering spends some of them on looks.",
)
