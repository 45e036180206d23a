"""Backups, and the copy that is made before an upgrade."""

import gzip
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from bot.cli.doctor import CHECKS
from bot.core.storage import copies, database, deletion
from bot.core.storage.database import MIGRATIONS, Database
from bot.features import load_features
from bot.features.accounts import store as stored_accounts
from bot.terminal.running import services
from games.errors import InputError
from tests.support.samples import FIXTURES

DAY = 86400
RELEASES = FIXTURES / "releases"


def released(folder, release="0.1.0"):
    path = folder / "guesselo.sqlite3"
    path.write_bytes(gzip.decompress((RELEASES / f"release-{release}.sqlite3.gz").read_bytes()))
    return path


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def test_an_upgrade_first_makes_a_copy_and_names_it(tmp_path, caplog):
    path = released(tmp_path)
    before = contents(path)
    for _ in range(2):
        Database(path).close()
    (copy,) = copies.upgrade_copies(path)
    assert contents(copy) == before and contents(path)[0] == len(MIGRATIONS)
    assert str(copy) in caplog.text and copy.stat().st_mode & 0o077 == 0
    copies.drop_expired(tmp_path, time.time() + 6 * DAY)
    assert copy.exists()
    copies.drop_expired(tmp_path, time.time() + 7 * DAY)
    assert not list(copy.parent.iterdir())


def test_without_room_for_a_copy_nothing_is_upgraded(tmp_path, monkeypatch):
    path = released(tmp_path)
    before, usage = contents(path), shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
    with pytest.raises(InputError, match=r"was not upgraded.*Make room"):
        Database(path)
    assert contents(path) == before and not copies.upgrade_copies(path)


def test_an_upgrade_that_fails_changes_nothing_and_copies_stay_few(tmp_path, monkeypatch):
    path, broken = released(tmp_path), tmp_path / "broken.sql"
    before = contents(path)
    (tmp_path / "before-upgrade").mkdir()
    for day, version in enumerate((1, 2, 3), 1):
        name = f"guesselo-format-{version}_2026010{day}-000000.sqlite3"
        (tmp_path / "before-upgrade" / name).touch()
    broken.write_text("SELECT nothing;")
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, broken])
    with pytest.raises(InputError, match="cannot be used"):
        Database(path)
    newest, other = copies.upgrade_copies(path)
    assert contents(path) == contents(newest) == before and "format-2" in other.name


@pytest.mark.parametrize(("release", "name"), [("0.1.0", b"member2"), ("0.2.0", b"Bobbin")])
def test_a_member_is_forgotten_in_the_copy_too(tmp_path, release, name):
    path = released(tmp_path, release)
    Database(path).close()
    (copy,) = copies.upgrade_copies(path)
    assert name in copy.read_bytes()
    deletion.forget_in_copies(path, load_features(), 2)
    assert name not in copy.read_bytes() and list(copy.parent.iterdir()) == [copy]
    with closing(Database(copy.rename(tmp_path / "restored"))) as restored:
        assert restored.run_now(lambda db: db.execute("SELECT count(*) FROM guesses").fetchone())[0]


def test_a_backup_that_is_killed_leaves_nothing_under_its_name(database, tmp_path):
    database.run_now(stored_accounts.remember, 1, "lichess", "a")
    folder = tmp_path / "backups"
    folder.mkdir()
    # Past this size the system kills the process, as it writes.
    dies_midway = f"""
import resource, signal
from pathlib import Path
from bot.core.storage.copies import back_up
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
back_up(Path({str(database.path)!r}), Path({str(folder / "copy")!r}))"""
    killed = subprocess.run([sys.executable, "-B", "-c", dies_midway], check=False)
    assert killed.returncode == -signal.SIGXFSZ and not (folder / "copy").exists()
    data = shutil.copytree(folder, tmp_path / "as-in-docker")
    copies.drop_expired(data, time.time())
    assert list(data.iterdir())
    copies.drop_expired(data, time.time() + DAY)
    assert not list(data.iterdir())
    for draft in folder.iterdir():
        os.utime(draft, (0, 0))
    copies.back_up(database.path, folder / "copy")
    assert list(folder.iterdir()) == [folder / "copy"]
    assert contents(folder / "copy") == contents(database.path)


async def test_a_terminal_and_the_doctor_leave_an_older_database_as_it_is(settings):
    settings.database.parent.mkdir()
    before = contents(released(settings.database.parent))
    async with services() as (finder, _):
        await finder.cache.put("key", "value", 60)
    assert "upgrades it" in CHECKS["database"](settings)
    assert contents(settings.database) == before
