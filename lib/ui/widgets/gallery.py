"""An original among its results, with one zoom for all. The browser draws the differences."""

from lib.comparing import ma_table, scoreboard
from lib.model.picture import Picture
from lib.ui.source import Run
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.still import data_url


def show_gallery(key: str, run: Run[list[ma_table.MaEntry]]) -> None:
    mount("gallery", run.source.run(_pictures, run).value(), key=key)


def _pictures(picture: Picture, entries: list[ma_table.MaEntry]) -> bytes:
    original = ma_table.original_preview(picture)
    images = {"Original": original} | {
        scoreboard.caption(entry): entry.image() for entry in entries
    }
    return encode(
        {
            "width": original.width,
            "height": original.height,
            "step": picture.window(ma_table.PREVIEW_SIDE)[0].step,
            "pictures": [
                {"title": title, "url": data_url(image)} for title, image in images.items()
            ],
        }
    )
