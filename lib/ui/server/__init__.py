"""What the sessions of one server share."""

import sys

from lib.ui.server.costs import (
    HOST_SIZE,
    PIXEL_LIMIT as PIXEL_LIMIT,
    SHARED_BYTES,
)
from lib.ui.server.heap import limit_heaps
from lib.ui.server.store import Store
from lib.ui.server.turns import Turnstile

STORE = Store(int(137.5e6 * HOST_SIZE))  # Bytes: the largest picture and two of its results.
# The samples are public. Their results have a store of their own, so that no upload evicts them.
SAMPLE_STORE = Store(24_000_000)
TURNSTILE = Turnstile(SHARED_BYTES)
limit_heaps()
# A fit needs the GIL back after each kernel, which lasts under a millisecond. By default it would
# wait five each time while another user's page is drawn, and leave its core idle.
sys.setswitchinterval(0.0005)
