"""Says whether to interpret the board code. It is apart so that asking does not load numba."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

is_sparing = threading.Event()


@contextmanager
def sparing_compiler() -> Iterator[None]:
    """Meanwhile, every thread interprets whatever has not been compiled before."""
    is_sparing.set()
    try:
        yield
    finally:
        is_sparing.clear()
