"""How a process of our own manages its memory. A library's caller keeps its own ways."""

import ctypes
import gc
import sys
from contextlib import suppress

M_ARENA_MAX = -8  # From glibc's malloc.h.


def economise() -> None:
    # Imports make many objects and no garbage, and searching them for it slows a short run.
    gc.set_threshold(100_000)
    # With a heap for each thread, what one has freed is of no use to the next.
    if sys.platform == "linux":
        with suppress(AttributeError):  # Other C libraries lack the call.
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
