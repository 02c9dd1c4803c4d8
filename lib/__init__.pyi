# The public names. Type checkers read this list, and so does lazy_loader at run time.
from .api import (
    apply_palette as apply_palette,
    despeckle as despeckle,
    find_objects as find_objects,
    fit_palette as fit_palette,
    learn_classes as learn_classes,
    learn_project as learn_project,
    measure as measure,
    measure_objects as measure_objects,
    palette_of as palette_of,
    quantize as quantize,
    quantize_animation as quantize_animation,
    refit as refit,
    save_objects as save_objects,
    segment as segment,
    shrink as shrink,
)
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
from .probability import probabilities as probabilities
from .reading.load import load_image as load_image
from .writing.save import save_image as save_image, save_labels as save_labels

__version__: str
