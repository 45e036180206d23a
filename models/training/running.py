"""What long jobs share: progress, worker processes, and files that are never half written."""

import hashlib
import io
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.tables import Tables

# Called with a stage's name and the share of it that is done.
Progress = Callable[[str, float], None]
_In = TypeVar("_In")
_Out = TypeVar("_Out")


def in_parallel(work: Callable[[_In], _Out], items: Iterable[_In], jobs: int) -> Iterator[_Out]:
    """Like `map`. Unlike `Executor.map`, it reads only a few items ahead."""
    if jobs == 1:
        yield from map(work, items)
        return
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        pending: deque[Future[_Out]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(content)
    partial.replace(path)


def load_arrays(path: Path) -> Tables:
    with np.load(path) as arrays:
        return dict(arrays)


def save_arrays(path: Path, arrays: Tables) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    write_whole(path, content.getvalue())


def kept_arrays(path: Path, make: Callable[[], Tables]) -> Tables:
    if not path.exists():
        save_arrays(path, make())
    return load_arrays(path)


def stamps(files: Sequence[Path]) -> list[list[object]]:
    """Enough to tell whether these are still the same files."""
    return [[str(file.resolve()), file.stat().st_size, file.stat().st_mtime] for file in files]


def digest(value: object) -> str:
    """A short name for bytes, or for anything that JSON can hold."""
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:10]
