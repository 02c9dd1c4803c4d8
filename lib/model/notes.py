"""Notes tell the user what was done to their file."""


class Note(str):
    """A sentence for people, with a `code` for programs, which must not read the words.

    Examples
    --------
    >>> note = Note("upright", "Turned upright.")
    >>> note.code, note
    ('upright', 'Turned upright.')
    """

    code: str

    def __new__(cls, code: str, text: str) -> "Note":
        note = super().__new__(cls, text)
        note.code = code
        return note

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.code, str(self)
