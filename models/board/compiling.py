"""Compiles the board code with numba. That takes most of a minute, once per install.

A square or a bitboard is an int64 that wraps.
"""

import logging
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

_P = ParamSpec("_P")
_R = TypeVar("_R")
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
_NO_COUNTING: dict[str, Any] = _OPTIONS | {"_nrt": False}


class _Notice(event.Listener):
    """Says why the first run is slow."""

    def on_start(self, _: event.Event) -> None:
        _say_once()

    def on_end(self, _: event.Event) -> None:
        pass


@cache
def _say_once() -> None:
    logging.getLogger(__name__).warning("Preparing for this machine. It takes a minute, once.")


event.register("numba:run_pass", _Notice())  # type: ignore[no-untyped-call]


@cache
def _sources_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].glob("[bm]*/*.py")))
    return f"{zlib.crc32(b''.join(each for each in sources if b'compiling' in each)):08x}"


def compiled(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """For what Python calls. It is compiled on first use, and numba keeps it on disk."""
    # numba notices edits to a function's own file only, and stale callees crash it.
    function.__qualname__ += f"_{_sources_digest()}"
    try:
        return cast("Callable[_P, _R]", numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # No folder can be written to, as in a read-only container.
        return cast("Callable[_P, _R]", numba.njit(**_OPTIONS)(function))


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """For what compiled code calls. It may not allocate, so no references are counted."""
    return register_jitable(**_NO_COUNTING)(function)


def inlined(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Like `kernel`, for the smallest functions, where passing a position costs the most."""
    return register_jitable(forceinline=True, **_NO_COUNTING)(function)
