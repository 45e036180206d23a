"""Values that may be lost: a failure to read or write one is never an error."""

import time
from contextlib import suppress

from bot.core.storage import askers
from bot.core.storage.aliases import alias
from bot.core.storage.database import Connection, Database, StorageError

DAY = 86400
_MOST_ROWS = 5000


class Cache:
    def __init__(self, database: Database | None) -> None:
        self._database = database

    async def get(self, key: str) -> str | None:
        if self._database:
            with suppress(StorageError):
                return await self._database.run(_get, key)
        return None

    async def put(self, key: str, value: str, seconds: float) -> None:
        if self._database:
            with suppress(StorageError):
                await self._database.run(_put, key, value, seconds, askers.current())


def _get(db: Connection, key: str) -> str | None:
    query = "SELECT value FROM cache WHERE key = ? AND expires > ?"
    row = db.execute(query, (key, time.time())).fetchone()
    return row["value"] if row else None


def _put(db: Connection, key: str, value: str, seconds: float, asker: askers.Asker | None) -> None:
    query = "REPLACE INTO cache (key, value, expires, asker) VALUES (?, ?, ?, ?)"
    values = (key, value, time.time() + seconds, asker and alias(asker.member))
    row = db.execute(query, values).lastrowid
    db.execute("DELETE FROM cache WHERE rowid < ?", ((row or 0) - _MOST_ROWS,))
    drop_expired(db)


def drop_expired(db: Connection) -> int:
    """Some of them, and says how many."""
    query = "DELETE FROM cache WHERE rowid IN (SELECT rowid FROM cache WHERE expires < ? LIMIT 20)"
    return db.execute(query, (time.time(),)).rowcount
