"""Joining, leaving and reading the ladder between servers."""

import re

from bot.rounds.ladder import LONGEST_NAME, SHORTEST_NAME, Ladder, ladder_of, periods_shown
from bot.storage import guilds, ladder
from bot.storage.database import Connection
from games.errors import InputError


def join(db: Connection, guild: int, name: str) -> str:
    """Returns the name as it will be shown. Other servers read it, so it cannot hold a link."""
    name = " ".join(name.split()).strip('"“”')
    is_plain = re.fullmatch(r"\w[\w '’&!.-]*", name) and not re.search(r"\.[^\W\d]{2}", name)
    if not is_plain or not SHORTEST_NAME <= len(name) <= LONGEST_NAME:
        raise InputError(
            f"A name on the ladder has {SHORTEST_NAME} to {LONGEST_NAME} letters, digits and "
            "spaces, and no link."
        )
    guilds.enrol(db, guild)
    if not ladder.set_name(db, guild, name):
        raise InputError("Another server has that name on the ladder. Choose another.")
    return name


def leave(db: Connection, guild: int) -> None:
    ladder.set_name(db, guild, None)


def seen_from(db: Connection, guild: int, now: float) -> Ladder:
    return ladder_of(ladder.rungs(db, periods_shown(now)), guild)
