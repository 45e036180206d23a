"""A database that is damaged, locked or already in use."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.core.storage import database
from bot.core.storage.copies import back_up
from bot.core.storage.database import Database, StorageError, open_to_serve
from bot.features import load_features
from bot.features.accounts import store as stored_accounts
from games.errors import InputError
from tests.support.processes import GUESSELO, until


def damaged(path, how):
    with closing(Database(path)) as db:
        db.run_now(stored_accounts.remember, 1, "lichess", "a")
        query = "SELECT rootpage FROM sqlite_schema WHERE name = 'accounts'"
        start = 4096 * (db.run_now(lambda db: db.execute(query).fetchone()[0]) - 1)
    data = path.read_bytes()
    path.write_bytes(
        {
            "page": data[:start] + b"\xff" * 4096 + data[start + 4096 :],
            "cut": data[: len(data) // 2],
            "header": b"x" * 100 + data[100:],
        }[how]
    )
    return path


@pytest.mark.parametrize("how", ["page", "cut", "header"])
def test_a_damaged_database_is_neither_served_nor_backed_up(tmp_path, how):
    path = damaged(tmp_path / "db", how)
    before = path.read_bytes()
    with pytest.raises(InputError, match="db is damaged"), open_to_serve(path, load_features()):
        pass
    with pytest.raises(InputError, match="db is damaged"):
        back_up(path, tmp_path / "copy")
    assert path.read_bytes() == before and not (tmp_path / "copy").exists()


async def test_a_large_database_is_checked_while_the_bot_starts(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(database, "SMALL_BYTES", 0)
    with open_to_serve(damaged(tmp_path / "db", "page"), load_features()) as db:
        await until(lambda: "db is damaged" in caplog.text)
        with pytest.raises(StorageError, match="damaged"):
            await db.run(lambda db: db.execute("DELETE FROM cache"))


def test_damage_met_while_running_is_named(tmp_path):
    with closing(Database(damaged(tmp_path / "db", "page"))) as db:
        with pytest.raises(StorageError, match="damaged"):
            db.run_now(stored_accounts.accounts_of, 1)
        assert db.run_now(lambda db: db.execute("SELECT count(*) FROM cache").fetchone()[0]) == 0


async def test_only_the_first_transaction_waits_for_a_lock(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_MS", 1500)
    path = tmp_path / "db"
    with (
        closing(Database(path)) as db,
        closing(sqlite3.connect(path, isolation_level=None)) as other,
    ):
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            await db.run(stored_accounts.accounts_of, 1)
        # Had this one waited as long, the lock would have ended in time for it.
        release = asyncio.get_running_loop().call_later(1, other.rollback)
        with pytest.raises(StorageError, match="locked"):
            await db.run(stored_accounts.accounts_of, 1)
        release.cancel()
        other.rollback()
        assert await db.run(stored_accounts.accounts_of, 1) == {}

        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.1, other.rollback)
        assert await db.run(stored_accounts.accounts_of, 1) == {}


async def test_a_second_bot_on_one_data_folder_is_refused(processes, gateway, settings):
    with open_to_serve(settings.database, load_features()):
        second = processes.start(GUESSELO, "bot", **gateway.env)
        assert await second.ended() == 2 and "already running" in second.output
    assert gateway.logins == 0
    with open_to_serve(settings.database, load_features()) as db:
        assert db.run_now(stored_accounts.accounts_of, 1) == {}
