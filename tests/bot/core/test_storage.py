import sqlite3
from contextlib import closing

import pytest

from bot.core.storage.copies import back_up
from bot.core.storage.database import MIGRATIONS, Database, StorageError
from bot.features.accounts import store as stored_accounts
from games.errors import InputError


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    path = tmp_path / "new.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer release"):
        Database(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_an_older_database_is_migrated_with_its_rows(tmp_path):
    path = tmp_path / "old.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            MIGRATIONS[0].read_text()
            + "INSERT INTO accounts VALUES (1, 'lichess', 'a'); PRAGMA user_version = 1"
        )
    with closing(Database(path)) as database:
        assert database.run_now(stored_accounts.accounts_of, 1) == {"lichess": "a"}
        assert database.run_now(lambda db: db.execute("PRAGMA user_version").fetchone()[0]) == len(
            MIGRATIONS
        )


def test_a_backup_of_a_live_database_opens(database, settings, tmp_path):
    database.run_now(stored_accounts.remember, 1, "lichess", "a")
    back_up(settings.database, tmp_path / "copy")
    with pytest.raises(InputError, match="already exists"):
        back_up(settings.database, tmp_path / "copy")
    with closing(Database(tmp_path / "copy")) as copy:
        assert copy.run_now(stored_accounts.accounts_of, 1) == {"lichess": "a"}


def test_a_full_disk_is_named_and_loses_nothing(database):
    database.run_now(stored_accounts.remember, 1, "lichess", "a")
    database.run_now(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
    with pytest.raises(StorageError, match="disk is full"):
        database.run_now(stored_accounts.remember, 1, "lichess", "b" * 50_000)
    assert database.run_now(stored_accounts.accounts_of, 1) == {"lichess": "a"}
