"""Copies of the database: an operator's backups, and the way back from an upgrade."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from os import fsync
from pathlib import Path

from bot.core.storage.faults import DamagedError, check_sound, unusable
from games.errors import InputError

KEPT_DAYS = 7
_MOST_KEPT = 2
_FOLDER = "before-upgrade"
_STAMP = "%Y%m%d-%H%M%S"
_DRAFT = ".guesselo-draft"
_DRAFT_SECONDS = 3600


def back_up(source: Path, target: Path) -> None:
    """A consistent copy, even while the bot runs."""
    if not source.is_file():
        raise InputError(f"There is no database at {source} yet.")
    if target.exists():
        raise InputError(f"{target} already exists. Choose another name.")
    _drop_drafts(target.parent, time.time() - _DRAFT_SECONDS)
    _copy(source, target, "integrity_check")


def copy_before_upgrade(source: Path, version: int) -> Path:
    """It takes the place of any earlier copy in the same format, as after a failed upgrade."""
    folder = source.parent / _FOLDER
    kind = f"{source.stem}-format-{version}"
    target = folder / f"{kind}_{datetime.now(UTC):{_STAMP}}.sqlite3"
    _drop_drafts(folder, time.time())
    size = sum(each.stat().st_size for each in source.parent.glob(f"{source.name}*"))
    if (free := shutil.disk_usage(source.parent).free) < size:
        raise InputError(
            f"{source} was not upgraded: a copy is made first, which needs {size / 2**20:,.0f} MB, "
            f"and its disk has {free / 2**20:,.0f} MB free. Make room and start again."
        )
    folder.mkdir(mode=0o700, exist_ok=True)
    _copy(source, target, "quick_check")
    earlier = [each for each in upgrade_copies(source) if each != target]
    others = [each for each in earlier if not each.name.startswith(f"{kind}_")]
    for each in set(earlier) - set(others[: _MOST_KEPT - 1]):
        each.unlink()
    return target


def upgrade_copies(source: Path) -> list[Path]:
    """The newest first."""
    return sorted(_copies_in(source.parent, source.stem), key=_made, reverse=True)


def drop_expired(data_folder: Path, now: float) -> None:
    # In Docker a backup is written in the data folder, and half of one still holds members' data.
    for folder in (data_folder, data_folder / _FOLDER):
        _drop_drafts(folder, now - _DRAFT_SECONDS)
    for each in _copies_in(data_folder, "*"):
        if (_made(each) + timedelta(KEPT_DAYS)).timestamp() <= now:
            each.unlink(missing_ok=True)


def _copies_in(data_folder: Path, stem: str) -> list[Path]:
    stamp = f"{'[0-9]' * 8}-{'[0-9]' * 6}"
    return list((data_folder / _FOLDER).glob(f"{stem}-format-*_{stamp}.sqlite3"))


def _made(copy: Path) -> datetime:
    """By its name, since forgetting a member writes to it."""
    return datetime.strptime(copy.stem.rpartition("_")[2], _STAMP).replace(tzinfo=UTC)


def _drop_drafts(folder: Path, before: float) -> None:
    """Those that a killed process left."""
    for draft in folder.glob(f".*{_DRAFT}*"):
        if draft.stat().st_mtime <= before:
            draft.unlink(missing_ok=True)


def _copy(source: Path, target: Path, check: str) -> None:
    """It gets its name only once it is checked and on disk."""
    try:
        with tempfile.NamedTemporaryFile(
            dir=target.parent, prefix=".", suffix=_DRAFT, delete=False
        ) as file:
            draft = Path(file.name)
            try:
                _write(source, draft)
                check_sound(draft, check)  # SQLite copies damaged pages without a word.
                fsync(file.fileno())
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except DamagedError:
        raise DamagedError(source) from None
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{source} could not be copied to {target}: {error}.") from error


def _write(source: Path, draft: Path) -> None:
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
        try:
            live.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        except sqlite3.Error as error:
            raise unusable(source, error) from error
        live.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # One file, however it is opened later.
