"""Turning a decoder's failure into a message for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from lib.model.picture import ImageError

NO_MEMORY = "There is not enough memory to decode this image."


@contextmanager
def decoding() -> Iterator[None]:
    """Put only a decoder's own calls inside, so that a fault of ours is not blamed on the file."""
    try:
        yield
    except ImageError:
        raise
    except MemoryError as error:
        raise ImageError(NO_MEMORY) from error
    except Exception as error:  # Decoders raise almost every type on damaged files.
        raise damaged(" ".join(str(error).split()).rstrip(".")) from error


def damaged(cause: str) -> ImageError:
    return ImageError(f"The image is truncated or damaged ({cause}).")
