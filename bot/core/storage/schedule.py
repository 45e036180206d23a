"""The moments at which the dispatcher has something to do."""

from dataclasses import dataclass

from bot.core.storage.database import Connection

HOUR = 3600


@dataclass(frozen=True)
class Timetable:
    """The rows of `table` that meet `condition` fall due `delay` seconds after their `column`.

    Nothing is scheduled further ahead than `horizon`. A moment beyond it was written while the
    clock had jumped forward, so it counts as due instead of being waited for.
    """

    table: str
    column: str
    condition: str
    horizon: float
    delay: float = 0

    def due(self, db: Connection, now: float, limit: int) -> list[int]:
        """The rows' ids, the longest due first."""
        select = f"SELECT id, {self.column} FROM {self.table} WHERE {self.condition}"
        query = f"""{select} AND {self.column} <= :due UNION ALL {select} AND {self.column} > :never
            ORDER BY 2 LIMIT :limit"""
        values = {"due": now - self.delay, "never": now + self.horizon, "limit": limit}
        return [row["id"] for row in db.execute(query, values)]

    def is_due(self, db: Connection, item: int, now: float) -> bool:
        query = f"""SELECT 1 FROM {self.table} WHERE id = ? AND {self.condition}
            AND ({self.column} <= ? OR {self.column} > ?)"""
        found = db.execute(query, (item, now - self.delay, now + self.horizon))
        return found.fetchone() is not None

    def soonest(self, db: Connection, now: float) -> float | None:
        """The next moment that has not come yet."""
        query = f"""SELECT min({self.column}) + :delay FROM {self.table}
            WHERE {self.condition} AND {self.column} > :now - :delay"""
        moment: float | None = db.execute(query, {"now": now, "delay": self.delay}).fetchone()[0]
        return moment
