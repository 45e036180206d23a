"""Joining, leaving and reading the ladder between servers."""

import re
from collections.abc import Sequence

from bot.core.storage.database import Connection
from bot.features.ladder import store
from bot.features.ladder.rules import (
    LONGEST_NAME,
    SHORTEST_NAME,
    Ladder,
    ladder_of,
    periods_for,
    periods_shown,
)
from bot.features.pool.store import pool
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.periods import ALL_TIME
from bot.features.rounds.rules.round import Round
from bot.features.servers import store as guilds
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
    if not store.set_name(db, guild, name):
        raise InputError("Another server has that name on the ladder. Choose another.")
    return name


def leave(db: Connection, guild: int) -> None:
    store.set_name(db, guild, None)


def seen_from(db: Connection, guild: int, now: float) -> Ladder:
    return ladder_of(store.rungs(db, periods_shown(now)), guild)


def periods_of(
    db: Connection, round_: Round, guesses: Sequence[Guess], now: float
) -> tuple[str, ...]:
    if ALL_TIME not in round_.periods:
        return ()
    return periods_for(guesses, is_submitted=pool.source_of(db, round_.game) == "submit", now=now)
