"""Which work no saved project holds. tab.js compares the same two records before the page is left.

Each maps an image's digest, and the kind of work on it, to a fingerprint of that work.
"""

import hashlib
from collections.abc import Collection

from lib.ui import tab


def note_work(kind: str, work: dict[str, object]) -> None:
    """`work` is all of this kind, by the images' digests."""
    others = {name: own for name, own in tab.load("work", {}).items() if _kind(name) != kind}
    fingerprints = {
        f"{digest} {kind}": hashlib.sha256(repr(own).encode()).hexdigest()[:16]
        for digest, own in work.items()
    }
    tab.save("work", others | fingerprints)


def note_saved(digests: Collection[str] | None = None) -> None:
    """The work on these images, or on all, is in a project or was given up."""
    work = tab.load("work", {})
    saved = {name: work[name] for name in work if digests is None or _image(name) in digests}
    tab.save("saved", tab.load("saved", {}) | saved)


def images() -> list[str]:
    """Those that were worked on, saved or not."""
    return [_image(name) for name in tab.load("work", {})]


def has_unsaved(digest: str) -> bool:
    work, saved = tab.load("work", {}), tab.load("saved", {})
    return any(saved.get(name) != work[name] for name in work if _image(name) == digest)


def _image(name: str) -> str:
    return name.partition(" ")[0]


def _kind(name: str) -> str:
    return name.partition(" ")[2]
