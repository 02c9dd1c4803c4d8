"""The weights that tell classes apart by color and texture."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

DEPTH = 6  # The levels of the feature pyramid
LEVEL_SIZES = tuple(3 + 3 * (level + 1) for level in range(DEPTH))
FEATURES = sum(LEVEL_SIZES)
LIGHT_SIZE = 5  # The numbers that describe an image's light
_MOST_UNITS = 256
_LARGEST = 1e6  # With larger weights, a score could overflow.

Row = tuple[float, ...]


@dataclass(frozen=True, repr=False)
class Network:
    """One hidden layer of rectified units. Output k is the score of class k.

    Any sequences may be given. They are rounded here, so that a saved network labels alike.

    Attributes
    ----------
    first, first_bias : (units, FEATURES) and (units,)
    stretched : for each unit, 1 if it sees the image with its levels stretched, and otherwise 0
    second, second_bias : (units, outputs) and (outputs,)
    light_limits : (2, LIGHT_SIZE), the least and the most that the stretch may assume
    """

    first: tuple[Row, ...]
    first_bias: Row
    stretched: Row
    second: tuple[Row, ...]
    second_bias: Row
    light_limits: tuple[Row, ...]

    def __post_init__(self) -> None:
        arrays = {name: _numbers(name, value) for name, value in vars(self).items()}
        units, outputs = arrays["first_bias"].size, arrays["second_bias"].size
        if not (1 <= units <= _MOST_UNITS and 1 <= outputs <= 256):
            raise ValueError(f"A network has 1 to {_MOST_UNITS} units and 1 to 256 outputs.")
        shapes = (units, FEATURES), (units,), (units,), (units, outputs), (outputs,)
        for (name, array), shape in zip(arrays.items(), (*shapes, (2, LIGHT_SIZE)), strict=True):
            if array.shape != shape:
                raise ValueError(f"The network's {name} has the shape {array.shape}, not {shape}.")
            vars(self)[name] = _rounded(array.tolist())
        least, most = arrays["light_limits"]
        if (least > most).any() or least[-1] < 1 or not set(self.stretched) <= {0, 1}:
            raise ValueError("The network's stretch is not valid.")

    def __repr__(self) -> str:
        return f"Network({len(self.first)} units, {self.outputs} outputs)"

    @property
    def outputs(self) -> int:
        return len(self.second_bias)

    def to_record(self) -> dict[str, Any]:
        return {name: np.array(value).tolist() for name, value in vars(self).items()}

    @classmethod
    def from_record(cls, record: object) -> "Network":
        """Raises a ValueError for anything but what `to_record` gives."""
        names = [field.name for field in fields(cls)]
        if not isinstance(record, dict) or not record.keys() >= set(names):
            raise ValueError(f"A network needs {', '.join(names)}.")
        return cls(*(record[name] for name in names))


def _numbers(name: str, value: Any) -> np.ndarray:
    problem = f"The network's {name} must be a table of numbers of at most {_LARGEST:.0f}."
    try:
        array = np.array(value)
    except ValueError:
        raise ValueError(problem) from None
    if array.dtype.kind not in "iuf" or not (np.abs(array) <= _LARGEST).all():
        raise ValueError(problem)
    return array


def _rounded(values: Any) -> Any:
    return tuple(map(_rounded, values)) if isinstance(values, list) else float(f"{values:.6g}")
