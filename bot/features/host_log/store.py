"""The lines that wait to be posted."""

from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion


def add(db: Connection, guild: int, text: str) -> int:
    query = "INSERT INTO host_log (guild, text) VALUES (?, ?) RETURNING id"
    return int(db.execute(query, (guild, text)).fetchone()[0])


def text_of(db: Connection, line: int) -> str | None:
    row = db.execute("SELECT text FROM host_log WHERE id = ?", (line,)).fetchone()
    return row["text"] if row else None


def delete(db: Connection, line: int) -> None:
    db.execute("DELETE FROM host_log WHERE id = ?", (line,))


DELETION = Deletion(of_member=["DELETE FROM host_log WHERE instr(text, '<@' || :member || '>')"])
