"""Commands that await an answer. The `ask` column holds what each asked for, as JSON."""

from bot.core.storage.database import Connection


def save(db: Connection, request: int, member: int, address: str, content: str) -> None:
    db.execute(
        """INSERT INTO requests (id, member, address, ask) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET address = excluded.address""",
        (request, member, address, content),
    )


def finish(db: Connection, request: int) -> None:
    db.execute("DELETE FROM requests WHERE id = ?", (request,))


def resume(db: Connection) -> list[tuple[str, str, int]]:
    """Each unanswered request's address and content, and how many restarts it has seen."""
    rows = db.execute("UPDATE requests SET resumes = resumes + 1 RETURNING address, ask, resumes")
    return [tuple(row) for row in rows]
