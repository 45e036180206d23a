"""The troubles that each server's hosts have been told of."""

from dataclasses import dataclass

from bot.core.storage.database import Connection

_COLUMNS = "guild, subject, sentence, refused, since"


@dataclass(frozen=True)
class Trouble:
    """`subject` is a channel, a role or the server. If `refused`, only a refusal showed it."""

    guild: int
    subject: int
    sentence: str
    refused: bool
    since: float


def add(db: Connection, trouble: Trouble) -> int:
    query = f"INSERT INTO troubles ({_COLUMNS}) VALUES (?, ?, ?, ?, ?) RETURNING id"
    values = (trouble.guild, trouble.subject, trouble.sentence, trouble.refused, trouble.since)
    return int(db.execute(query, values).fetchone()[0])


def reword(db: Connection, guild: int, subject: int, sentence: str) -> None:
    query = "UPDATE troubles SET sentence = ?, refused = 0 WHERE guild = ? AND subject = ?"
    db.execute(query, (sentence, guild, subject))


def delete(db: Connection, guild: int, subject: int) -> None:
    db.execute("DELETE FROM troubles WHERE guild = ? AND subject = ?", (guild, subject))


def by_id(db: Connection, trouble: int) -> Trouble | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM troubles WHERE id = ?", (trouble,)).fetchone()
    return Trouble(*row) if row else None


def in_guild(db: Connection, guild: int) -> dict[int, Trouble]:
    """By subject."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM troubles WHERE guild = ?", (guild,))
    return {row["subject"]: Trouble(*row) for row in rows}


def everywhere(db: Connection) -> dict[int, dict[int, Trouble]]:
    """By server, then by subject."""
    troubled = db.execute("SELECT DISTINCT guild FROM troubles").fetchall()
    return {guild: in_guild(db, guild) for (guild,) in troubled}
