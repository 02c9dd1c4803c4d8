"""A text chunk in a PNG that shows whether the file is still as Fewhue wrote it.

The seal holds a digest of the file's name and bytes, so an edit or a new name breaks it. It also
lists the files that were written together, since an editor may drop the seal of one of them.
"""

import hashlib
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from lib.writing.png import chunk

_HEADER_END = 33  # A PNG's signature and its IHDR chunk.
_KEYWORD = b"Fewhue\0"
_CHUNK_START = b"tEXt" + _KEYWORD


class Seal(NamedTuple):
    is_intact: bool
    name_tags: frozenset[bytes]


def name_tag(name: str) -> bytes:
    """Short, so that 256 plates can list each other. macOS may hand back a name decomposed."""
    return _digest(unicodedata.normalize("NFC", name).encode())[:12]


def sealed(name: str, png: bytes, names: Iterable[str]) -> bytes:
    """The PNG with a seal for `name`, as one of the set `names`."""
    text = _KEYWORD + b" ".join([_digest(name_tag(name) + png), *map(name_tag, names)])
    return png[:_HEADER_END] + chunk(b"tEXt", text) + png[_HEADER_END:]


def read_seal(name: str, content: bytes) -> Seal:
    """A file without a seal reads as one that is broken and lists nothing."""
    start = _HEADER_END + 4
    if not content.startswith(_CHUNK_START, start):
        return Seal(False, frozenset())
    end = start + len(b"tEXt") + int.from_bytes(content[_HEADER_END:start])
    digest, *tags = content[start + len(_CHUNK_START) : end].split(b" ")
    png = content[:_HEADER_END] + content[end + 4 :]
    return Seal(digest == _digest(name_tag(name) + png), frozenset(tags))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
