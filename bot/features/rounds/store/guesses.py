"""Guesses. The `crowd` column holds the kind of guesser."""

from collections.abc import Iterable, Iterator

from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import Guess, GuesserKind
from bot.features.rounds.rules.state import State

_COLUMNS = "crowd, member, name, guess, points, ranked, in_season"


def save(db: Connection, round_id: int, guesses: Iterable[Guess]) -> None:
    """Each takes the place of its maker's earlier one."""
    db.executemany(
        f"REPLACE INTO guesses (round, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(round_id, *vars(each).values()) for each in guesses],
    )


def delete(db: Connection, round_id: int, guesses: Iterable[Guess]) -> None:
    query = "DELETE FROM guesses WHERE round = ? AND crowd = ? AND member = ?"
    db.executemany(query, [(round_id, each.kind, each.member) for each in guesses])


def in_round(db: Connection, round_id: int) -> list[Guess]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM guesses WHERE round = ?", (round_id,))
    return [Guess(*row) for row in rows]


def made_by(db: Connection, round_id: int, kind: GuesserKind, member: int) -> Guess | None:
    query = f"SELECT {_COLUMNS} FROM guesses WHERE round = ? AND crowd = ? AND member = ?"
    row = db.execute(query, (round_id, kind, member)).fetchone()
    return Guess(*row) if row else None


def count(db: Connection, round_id: int, kind: GuesserKind) -> int:
    query = "SELECT count(*) FROM guesses WHERE round = ? AND crowd = ?"
    return int(db.execute(query, (round_id, kind)).fetchone()[0])


def ranked_history(db: Connection, guild: int, member: int) -> list[tuple[int, int, int]]:
    """Oldest first: the answer, the member's guess, the model's."""
    # CROSS JOIN makes SQLite start from the member's guesses, not the server's rounds.
    rows = db.execute(
        """SELECT answer, guess, model FROM guesses CROSS JOIN rounds ON rounds.id = round
        WHERE member = ? AND crowd = 'discord' AND ranked AND guild = ? AND state = 'revealed'
        AND periods LIKE 'week-%' ORDER BY round""",
        (member, guild),
    )
    return [tuple(row) for row in rows]


def others_around(db: Connection, round_id: int, own: Guess) -> tuple[int, int, int]:
    """How many other members have guessed lower, the same, and higher."""
    row = db.execute(
        """SELECT total(guess < :guess), total(guess = :guess), total(guess > :guess) FROM guesses
        WHERE round = :round AND crowd = 'discord' AND member != :member""",
        {"round": round_id, "member": own.member, "guess": own.guess},
    ).fetchone()
    return int(row[0]), int(row[1]), int(row[2])


def days_played(
    db: Connection, guild: int, member: int, until: str | None = None
) -> Iterator[tuple[State, bool]]:
    """Each open or revealed daily game, newest first, with whether the member guessed.

    One that was interrupted is left out unless they did.
    """
    rows = db.execute(
        """SELECT state, EXISTS (SELECT 1 FROM guesses
            WHERE round = rounds.id AND crowd = 'discord' AND member = ?) AS played
        FROM rounds WHERE guild = ? AND day IS NOT NULL AND state IN ('open', 'revealed')
            AND (played OR NOT interrupted) AND day <= coalesce(?, day)
        ORDER BY day DESC""",
        (member, guild, until),
    )
    return ((State(state), bool(played)) for state, played in rows)
