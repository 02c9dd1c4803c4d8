"""What the sessions of one server share."""

from lib.files.limits import PUBLIC_MEGAPIXELS, pixel_limit
from lib.ui.server.store import Store

PIXEL_LIMIT = pixel_limit(PUBLIC_MEGAPIXELS)
# Room for the largest picture (3 bytes a pixel) and two of its results.
STORE = Store(5 * max(PIXEL_LIMIT, PUBLIC_MEGAPIXELS * 10**6))
