"""What can be made of an image. Home and Quantization offer the entries of one table."""

from dataclasses import dataclass

from lib.ui.widgets.setting import Choice


@dataclass(frozen=True)
class Purpose:
    """`page` is where the work goes on, and `next_step` says what can be done there.

    `task` and `kind` are fields of `Settings`, and `nouns` name one swatch and several.
    """

    title: str
    promise: str
    page: str
    next_step: str
    nouns: tuple[str, str]
    task: str = "quantize"
    kind: str | None = None


PURPOSES = {
    "palette": Purpose(
        "A palette",
        "The few colors that matter in a picture.",
        "Quantization",
        "Edit these colors",
        ("color", "colors"),
    ),
    "smaller": Purpose(
        "A smaller file",
        "It looks the same, in fewer bytes.",
        "Quantization",
        "Choose another format",
        ("color", "colors"),
    ),
    "inks": Purpose(
        "Inks and vectors",
        "A logo or a drawing, ready to print or cut.",
        "Quantization",
        "Edit these inks, or make films",
        ("ink", "inks"),
        kind="artwork",
    ),
    "areas": Purpose(
        "Measured areas",
        "How much of the image each thing covers.",
        "Segmentation",
        "Name and measure these classes",
        ("class", "classes"),
        task="segment",
    ),
}
PALETTE, SMALLER, INKS = PURPOSES["palette"], PURPOSES["smaller"], PURPOSES["inks"]

_TITLES = {name: purpose.title for name, purpose in PURPOSES.items()}
HOME_PURPOSE = Choice("home.purpose", "What do you want to make of it?", "palette", _TITLES)
PURPOSE = Choice(
    "purpose",
    "What to make",
    "palette",
    {name: title for name, title in _TITLES.items() if PURPOSES[name].page == "Quantization"},
)
