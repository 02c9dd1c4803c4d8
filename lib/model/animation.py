"""One picture of an animation, and how long it shows."""

from dataclasses import dataclass

from lib.model.picture import Picture


@dataclass(frozen=True)
class Frame:
    """The whole canvas as a viewer shows it, for `seconds`."""

    picture: Picture
    seconds: float
