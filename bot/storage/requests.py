"""Commands that await an answer."""

from bot.storage.database import Connection


def save(db: Connection, request: int, member: int, address: str, ask: str) -> None:
    db.execute(
        """INSERT INTO requests (id, member, address, ask) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET address = excluded.address""",
        (request, member, address, ask),
    )


def finish(db: Connection, request: int) -> None:
    db.execute("DELETE FROM requests WHERE id = ?", (request,))


def resume(db: Connection) -> list[tuple[str, str, int]]:
    """Each unanswered request's address and ask, and how many restarts it has now seen."""
    rows = db.execute("UPDATE requests SET resumes = resumes + 1 RETURNING address, ask, resumes")
    return [tuple(row) for row in rows]
