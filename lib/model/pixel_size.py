"""What a pixel covers of the subject. A printer's dpi does not say that."""

from dataclasses import dataclass

from lib.model.arguments import check_range

PIXEL_SIZE_RANGE = 1e-12, 1e12
# Micro is written with the micro sign, with Greek mu, or with u.
_MICROMETERS = dict.fromkeys(("µm", "μm", "um", "micron", "microns", "micrometer"), 1.0)
_MICROMETERS |= {"pm": 1e-6, "Å": 1e-4, "nm": 1e-3, "mm": 1e3, "cm": 1e4, "m": 1e6, "km": 1e9}


@dataclass(frozen=True)
class PixelSize:
    """A pixel's extent across and down.

    Examples
    --------
    >>> PixelSize(500, 250, "µm").to("mm")
    PixelSize(width=0.5, height=0.25, unit='mm')
    """

    width: float
    height: float
    unit: str

    def __post_init__(self) -> None:
        for side in "width", "height":
            vars(self)[side] = check_range("The pixel size", vars(self)[side], *PIXEL_SIZE_RANGE)

    @property
    def area(self) -> float:
        return self.width * self.height

    def converts_to(self, unit: str) -> bool:
        return unit == self.unit or {unit, self.unit} <= _MICROMETERS.keys()

    def to(self, unit: str) -> "PixelSize":
        if unit == self.unit:
            return self
        if not self.converts_to(unit):
            raise ValueError(
                f"A pixel size in {self.unit} cannot be converted to {unit}. "
                "Use nm, µm, mm, cm, m or km, or give the pixel size too."
            )
        ours, theirs = _MICROMETERS[self.unit], _MICROMETERS[unit]
        return PixelSize(self.width * ours / theirs, self.height * ours / theirs, unit)

    def coarser(self, across: float, down: float) -> "PixelSize":
        return PixelSize(self.width * across, self.height * down, self.unit)

    def transposed(self) -> "PixelSize":
        return PixelSize(self.height, self.width, self.unit)
