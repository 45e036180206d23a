"""Values that may be lost: a failure to read or write one is never an error."""

import time
from contextlib import suppress

from bot.storage.database import Connection, Database, StorageError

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
                await self._database.run(_put, key, value, seconds)


def _get(db: Connection, key: str) -> str | None:
    query = "SELECT value FROM cache WHERE key = ? AND expires > ?"
    row = db.execute(query, (key, time.time())).fetchone()
    return row["value"] if row else None


def _put(db: Connection, key: str, value: str, seconds: float) -> None:
    now = time.time()
    row = db.execute("REPLACE INTO cache VALUES (?, ?, ?)", (key, value, now + seconds)).lastrowid
    db.execute("DELETE FROM cache WHERE expires < ? OR rowid < ?", (now, (row or 0) - _MOST_ROWS))
