"""The games behind the cards that were posted, for as long as their buttons work."""

from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion

KEPT_DAYS = 30


def save(db: Connection, card: int, member: int, job: str, now: float) -> None:
    db.execute("REPLACE INTO cards VALUES (?, ?, ?, ?)", (card, member, job, now))


def drop_expired(db: Connection, now: float) -> int:
    """Some of them, and says how many."""
    query = "DELETE FROM cards WHERE id IN (SELECT id FROM cards WHERE made < ? LIMIT 100)"
    return db.execute(query, (now - KEPT_DAYS * 86400,)).rowcount


def job_of(db: Connection, card: int, now: float) -> str | None:
    query = "SELECT job FROM cards WHERE id = ? AND made >= ?"
    row = db.execute(query, (card, now - KEPT_DAYS * 86400)).fetchone()
    return row["job"] if row else None


DELETION = Deletion(of_member=["DELETE FROM cards WHERE member = :member"], expired=drop_expired)
