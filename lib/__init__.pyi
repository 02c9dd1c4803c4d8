# The public names. Type checkers read this list, and so does lazy_loader at run time.
from .api import (
    apply_palette as apply_palette,
    despeckle as despeckle,
    fit_palette as fit_palette,
    palette_of as palette_of,
    quantize as quantize,
    refit as refit,
    segment as segment,
)
from .api.classes import probabilities as probabilities
from .color.munsell import (
    munsell_to_rgb as munsell_to_rgb,
    nbs_distance as nbs_distance,
    rgb_to_munsell as rgb_to_munsell,
)
from .color.notation import munsell_notation as munsell_notation
from .model.palette import Palette as Palette, PaletteError as PaletteError, Swatch as Swatch
from .model.picture import ImageError as ImageError, Picture as Picture
from .model.press import Press as Press
from .model.result import Result as Result
from .palettes import (
    load_palette as load_palette,
    load_swatches as load_swatches,
    parse_palette as parse_palette,
    save_palette as save_palette,
)
from .printing.checks import check_print as check_print
from .printing.films import save_films as save_films
from .printing.matching import match_inks as match_inks
from .printing.plates import save_plates as save_plates
from .reading.load import load_image as load_image
from .writing.save import save_image as save_image, save_labels as save_labels

__version__: str
from .api.classes import learn_classes as learn_classes, learn_project as learn_project
from .api.files import quantize_animation as quantize_animation, shrink as shrink
from .api.measuring import (
    find_objects as find_objects,
    measure as measure,
    measure_objects as measure_objects,
    save_objects as save_objects,
)
