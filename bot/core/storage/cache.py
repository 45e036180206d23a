"""Values that may be lost: a failure to read or write one is never an error."""

import time
from contextlib import suppress
from dataclasses import dataclass

from bot.core.storage import askers
from bot.core.storage.aliases import alias
from bot.core.storage.database import Connection, Database, StorageError

DAY = 86400


@dataclass(frozen=True)
class Shelf:
    """A table of such values. Past `most_rows`, the oldest go."""

    table: str
    most_rows: int

    def get(self, db: Connection, key: str) -> str | None:
        query = f"SELECT value FROM {self.table} WHERE key = ? AND expires > ?"
        row = db.execute(query, (key, time.time())).fetchone()
        return row["value"] if row else None

    def put(
        self, db: Connection, key: str, value: str, seconds: float, asker: askers.Asker | None
    ) -> None:
        query = f"REPLACE INTO {self.table} (key, value, expires, asker) VALUES (?, ?, ?, ?)"
        values = (key, value, time.time() + seconds, asker and alias(asker.member))
        row = db.execute(query, values).lastrowid
        db.execute(f"DELETE FROM {self.table} WHERE rowid < ?", ((row or 0) - self.most_rows,))
        self.drop_expired(db)

    def drop_expired(self, db: Connection) -> int:
        """Some of them, and says how many."""
        some = f"SELECT rowid FROM {self.table} WHERE expires < ? LIMIT 20"
        query = f"DELETE FROM {self.table} WHERE rowid IN ({some})"
        return db.execute(query, (time.time(),)).rowcount


GENERAL = Shelf("cache", 5000)


class Cache:
    def __init__(self, database: Database | None) -> None:
        self._database = database

    async def get(self, key: str, shelf: Shelf = GENERAL) -> str | None:
        if self._database:
            with suppress(StorageError):
                return await self._database.run(shelf.get, key)
        return None

    async def put(self, key: str, value: str, seconds: float, shelf: Shelf = GENERAL) -> None:
        if self._database:
            with suppress(StorageError):
                await self._database.run(shelf.put, key, value, seconds, askers.current())
