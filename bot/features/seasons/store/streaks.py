"""Who is on a streak in a server's daily game."""

import json
from collections import Counter

from bot.core.storage.database import Connection


def running(db: Connection, guild: int) -> list[tuple[int, str, int]]:
    """Each member's id, name and streak, the longest first."""
    days = db.execute(
        """SELECT id, state = 'revealed' AND NOT interrupted FROM rounds
        WHERE guild = ? AND day IS NOT NULL AND state IN ('open', 'revealed') ORDER BY day DESC""",
        (guild,),
    )
    lengths: Counter[int] = Counter()
    names: dict[int, str] = {}
    unbroken: list[int] | None = None
    for round_id, breaks_streaks in days:
        played = _players(db, round_id, unbroken)
        lengths.update(played.keys())
        names = played | names
        if breaks_streaks and not (unbroken := list(played)):
            break
    return [(member, names[member], days) for member, days in lengths.most_common()]


def _players(db: Connection, round_id: int, among: list[int] | None) -> dict[int, str]:
    query = "SELECT member, name FROM guesses WHERE round = ? AND crowd = 'discord'"
    if among is None:
        return dict(db.execute(query, (round_id,)))
    query += " AND member IN (SELECT value FROM json_each(?))"
    return dict(db.execute(query, (round_id, json.dumps(among))))
