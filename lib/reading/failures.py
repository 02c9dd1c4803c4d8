"""Turning a decoder's failure into a message for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from lib.model.picture import ImageError


@contextmanager
def decoding() -> Iterator[None]:
    """Put only a decoder's own calls inside, so that a fault of ours is not blamed on the file."""
    try:
        yield
    except ImageError:
        raise
    except MemoryError as error:
        raise ImageError("There is not enough memory to decode this image.") from error
    except Exception as error:  # Decoders raise almost every type on damaged files.
        cause = " ".join(str(error).split()).rstrip(".")
        raise ImageError(f"The image is truncated or damaged ({cause}).") from error
