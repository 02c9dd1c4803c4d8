"""Which result a page shows: the fitted one, or the image mapped to the user's palette."""

from dataclasses import dataclass, replace

from lib.model.palette import Palette
from lib.model.result import Result
from lib.model.settings import Settings
from lib.ui.source import Run, SessionImage
from lib.ui.workspace.history import History

_NOUNS = {"quantize": "color", "segment": "class"}


@dataclass(frozen=True)
class Workspace:
    """`palette` is that of the `shown` result, with all that decides its labels.

    `fit` asks for the run that the papers' tabs explain, which a given palette has none of.
    """

    history: History
    settings: Settings
    fit: Settings
    shown: Run[Result]
    palette: Palette

    @property
    def key(self) -> str:
        return self.history.key

    @property
    def noun(self) -> str:
        return _NOUNS[self.settings.task]

    @property
    def source(self) -> SessionImage:
        return self.shown.source

    @property
    def titles(self) -> list[str]:
        return [
            f"{n}  {swatch.hex}  {swatch.name}".strip()
            for n, swatch in enumerate(self.palette.swatches, 1)
        ]


def open_workspace(history: History, source: SessionImage, chosen: Settings) -> Workspace:
    """`chosen` is what the controls ask for. Under an edited palette only the cleanup counts."""
    document, settings = history.document, chosen
    if base := document.base:
        settings = replace(
            base,
            scale=chosen.scale if base.palette else base.scale,
            kind=chosen.kind if base.palette else base.kind,
            dither=chosen.dither,
            strength=chosen.strength,
            despeckle=chosen.despeckle,
            max_distance=chosen.max_distance,
        )
    shown = source.reduce(settings, document.edits)
    palette = shown.wait("Choosing the colors").model
    history.settings, history.palette = settings, palette
    fit = (chosen if settings.palette else settings).for_fit()
    return Workspace(history, settings, fit, shown, palette)
