"""The games behind the cards that were posted, for as long as their buttons work."""

from bot.storage.database import Connection

KEPT_DAYS = 30


def save(db: Connection, card: int, member: int, job: str, now: float) -> None:
    db.execute("REPLACE INTO cards VALUES (?, ?, ?, ?)", (card, member, job, now))
    db.execute("DELETE FROM cards WHERE made < ?", (now - KEPT_DAYS * 86400,))


def job_of(db: Connection, card: int, now: float) -> str | None:
    query = "SELECT job FROM cards WHERE id = ? AND made >= ?"
    row = db.execute(query, (card, now - KEPT_DAYS * 86400)).fetchone()
    return row["job"] if row else None
