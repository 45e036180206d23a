"""Duels that are all under way at once, as load for `servers.daily_rush`."""

import asyncio
import time

from bot.core.storage.database import Connection
from bot.features.duels.rules import Side
from bot.features.duels.service import duels
from bot.features.servers.rules.options import Options
from tests.support.gateway import FakeDiscord, channel_of

GAMES = 2
_ACCEPTED_A_SECOND, _THINKING_SECONDS = 20, 20


def _players(guild: int) -> tuple[int, int]:
    return guild + 11, guild + 12


def challenge(db: Connection, servers: list[int]) -> dict[int, int]:
    """One in each server. Returns their ids."""

    def one(guild: int) -> int:
        challenger, rival = (Side(each, "Member") for each in _players(guild))
        terms = Options(rounds=GAMES)
        made = duels.challenge(db, guild, channel_of(guild), challenger, rival, terms, time.time())
        return made.duel.id

    return {guild: one(guild) for guild in servers}


def _games_to_guess(db: Connection) -> list[tuple[int, int]] | None:
    """Each one's round and server, or None once every duel has ended."""
    if not db.execute("SELECT 1 FROM duels WHERE ending IS NULL").fetchone():
        return None
    query = """SELECT rounds.id, rounds.guild FROM duels CROSS JOIN rounds USING (series)
        WHERE state = 'open' AND seen < ?"""
    return [tuple(row) for row in db.execute(query, (time.time() - _THINKING_SECONDS,))]


async def play_duels(
    discord: FakeDiscord, reader: Connection, challenges: dict[int, int]
) -> dict[int, float]:
    """Each to its end. Returns when each interaction was sent."""
    sent: dict[int, float] = {}
    guessed: set[tuple[int, int]] = set()
    for guild, duel in challenges.items():
        now = time.monotonic()
        sent[await discord.click(f"accept:{duel}", _players(guild)[1], guild)] = now
        await asyncio.sleep(1 / _ACCEPTED_A_SECOND)
    while (games := _games_to_guess(reader)) is not None:
        for round_id, guild in set(games) - guessed:
            for member, value in zip(_players(guild), ("1400", "1800"), strict=True):
                now = time.monotonic()
                sent[await discord.submit(f"guessed:{round_id}", value, member, guild)] = now
        guessed |= set(games)
        await asyncio.sleep(0.5)
    return sent


def summary(discord: FakeDiscord, count: int, began: float) -> str:
    firsts = [each["posted_at"] for each in discord.posted(f"game 1 of {GAMES}: what is")]
    endings = [each for each in discord.posted(" is over:") if "not count" not in each["content"]]
    return (
        f"{len(endings)} of {count} duels played out, the last one's first game posted after "
        f"{max(firsts) - began:.0f} s"
    )
