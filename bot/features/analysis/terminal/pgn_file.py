"""The file behind `--pgn`, which may be the only copy of someone's notes."""

import filecmp
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.terminal.running import aside


def is_the_input(target: Path, source: str) -> bool:
    try:
        return target.samefile(source)
    except (OSError, ValueError):  # One is no file.
        return False


@contextmanager
def pgn_writer(target: Path | None, source: str) -> Iterator[Callable[[str], object]]:
    """The target changes only when every game is written. The input is first copied to .bak."""
    if target is None:
        yield lambda _: None
        return
    if target.exists() and not target.is_file():  # As /dev/stdout is.
        with target.open("w", encoding="utf-8") as stream:
            yield stream.write
        return
    target = target.resolve()
    draft = target.with_name(f"{target.name}.part")
    try:
        with draft.open("w", encoding="utf-8") as file:
            yield file.write
        if is_the_input(target, source) and not filecmp.cmp(target, draft, shallow=False):
            aside(f"The file as it was is kept as {_backed_up(target)}.")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _backed_up(file: Path) -> Path:
    copy, number = file.with_name(f"{file.name}.bak"), 1
    while copy.exists():
        number += 1
        copy = file.with_name(f"{file.name}.{number}.bak")
    return Path(shutil.copy2(file, copy))
