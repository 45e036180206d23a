"""How a round moved each of its guessers on the season's board, kept beside their guess."""

from collections.abc import Mapping

from bot.core.storage.database import Connection
from bot.features.rounds.rules.results import BoardMove, Rung


def save(db: Connection, round_id: int, moves: Mapping[int, BoardMove]) -> None:
    db.executemany(
        """UPDATE guesses SET place_before = ?, mean_before = ?, place_after = ?, mean_after = ?
        WHERE round = ? AND crowd = 'discord' AND member = ?""",
        [
            (*(move.before or (None, None)), *move.after, round_id, member)
            for member, move in moves.items()
        ],
    )


def of_member(db: Connection, round_id: int, member: int) -> BoardMove | None:
    row = db.execute(
        """SELECT place_before, mean_before, place_after, mean_after FROM guesses
        WHERE round = ? AND crowd = 'discord' AND member = ? AND place_after IS NOT NULL""",
        (round_id, member),
    ).fetchone()
    if row is None:
        return None
    before = None if row[0] is None else Rung(*row[:2])
    return BoardMove(before, Rung(*row[2:]))
