"""The public function that gives each class's probability at each pixel."""

import numpy as np

from lib.mapping.analysis import Analysis
from lib.mapping.chances import probability_strips
from lib.model.palette import Palette, PaletteLike
from lib.model.settings import Settings
from lib.reading.arrays import ImageLike, to_picture
from lib.reading.projecting import reprojected
from lib.workflow import edited_fit


def probabilities(image: ImageLike, palette: PaletteLike) -> np.ndarray:
    """How likely each class is at each pixel, before specks are removed.

    Classes that see context give their network's probabilities. Classes that go by color alone
    give shares that fall with the squared distance to each, which rank but are not calibrated.

    Parameters
    ----------
    image : Picture, Pillow image or array
        Load a 16-bit or float file with `scale=palette.scale`.
    palette : Palette, or a list of colors

    Returns
    -------
    (H, W, K) float32 array
        A pixel's values add up to 1, or are all 0 if it is transparent.

    Examples
    --------
    >>> import numpy as np
    >>> probabilities(np.array([[0, 255]], np.uint8), ["#000", "#fff"]).round(2).tolist()
    [[[1.0, 0.0], [0.0, 1.0]]]
    """
    settings = Settings("segment", palette=Palette.of(palette))
    analysis = Analysis(reprojected(to_picture(image, settings.source_scale), settings.projection))
    return next(probability_strips(analysis, edited_fit(analysis, settings).palette))
