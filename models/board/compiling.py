"""Runs the board code compiled by numba, or as plain Python where compiling would be a wait.

Compiling takes most of a minute, once per install. A process that scores a single game
uses `sparing_compiler`, and interprets unless the compiled code is already on disk.
In both forms a square or a bitboard is an int64 that wraps, so they give the same numbers.
"""

import os
import tempfile
import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.extending import register_jitable

from models.board.sparing import is_sparing

_P = ParamSpec("_P")
_R = TypeVar("_R")
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
_NO_COUNTING: dict[str, Any] = _OPTIONS | {"_nrt": False}


@cache
def _cache_folder() -> Path | None:
    """The first that can be written to. With none, each process compiles for itself."""
    # numba notices edits to a function's own file only, and stale callees crash it.
    package = Path(__file__).parents[1]
    sources = (path.read_bytes() for path in sorted(package.glob("[!t]*/*.py")))
    kernels = b"".join(source for source in sources if b"models.board.compiling" in source)
    name = f"numba-{zlib.crc32(kernels + Path(__file__).read_bytes()):08x}"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    usual = [package / "board" / "__pycache__", platformdirs.user_cache_path("guesselo")]
    for parent in [Path(chosen), *usual] if chosen else usual:
        try:
            (parent / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=parent / name).close()
        except OSError:
            continue
        return parent / name
    return None


def compiled(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """For what Python calls. It is compiled on first use and kept on disk."""

    @cache
    def dispatcher() -> Any:
        folder = _cache_folder()
        numba.config.CACHE_DIR = str(folder or "")  # type: ignore[attr-defined]
        return numba.njit(cache=folder is not None, **_OPTIONS)(function)

    @cache
    def was_compiled() -> bool:
        # numba has no public way to ask whether a function is in its cache.
        return bool(_cache_folder() and dispatcher()._cache._cache_file._load_index())

    @wraps(function)
    def call(*arguments: _P.args, **named: _P.kwargs) -> _R:
        if is_sparing.is_set() and not was_compiled():
            with np.errstate(all="ignore"):
                return function(*arguments, **named)
        return cast("_R", dispatcher()(*arguments, **named))

    return call


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """For what compiled code calls. It may not allocate, so no references are counted."""
    return register_jitable(**_NO_COUNTING)(function)


def inlined(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Like `kernel`, for the smallest functions, where passing a position costs the most."""
    return register_jitable(forceinline=True, **_NO_COUNTING)(function)


def compiled_form_of(plain: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    """Gives compiled code its own body for a function that Python does best another way."""

    def register(body: Callable[..., Any]) -> None:
        options: Any = _NO_COUNTING | {"forceinline": True}
        numba.extending.overload(plain, jit_options=options, strict=False)(lambda *_: body)

    return register
