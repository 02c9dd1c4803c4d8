"""Users' text into Markdown and file names, where it must stay text."""

import re


def literal(text: str) -> str:
    """A name as a code span, inside which Markdown does nothing."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def escaped(sentence: str) -> str:
    """A sentence that may quote a user's file, with its Markdown disarmed."""
    # Bare addresses become links even when escaped; an invisible joiner prevents that.
    unlinked = re.sub(r"(?i)(://|www(?=\.)|@)", "\\1\u2060", " ".join(sentence.split()))
    unlinked = unlinked.replace("://", ":\u2060//")
    return re.sub(r"([\\`*_\[\]<>#$~|!&]|:(?=\S))", r"\\\1", unlinked)


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"
