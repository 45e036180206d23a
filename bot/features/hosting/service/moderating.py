"""What hosts do to a server's rounds and members."""

from collections.abc import Iterable

from bot.core.storage.database import Connection
from bot.features.host_log import service as host_log
from bot.features.hosting import store
from bot.features.hosting.service.moderation_input import MOST_ROUNDS
from bot.features.pool.store import pool
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import rounds
from bot.features.rounds.store import guesses
from bot.features.rounds.store import rounds as stored_rounds
from bot.features.seasons.service import seasons
from bot.features.servers import store as guilds
from games.errors import InputError

_ROUNDS_A_PAGE = 20


def history_page(db: Connection, guild: int, after_round: int) -> list[tuple[Round, list[Guess]]]:
    """The next few revealed rounds, with their members' guesses."""
    return [
        (each, [made for made in guesses.in_round(db, each.id) if made.kind == "discord"])
        for each in stored_rounds.revealed_after(db, guild, after_round, _ROUNDS_A_PAGE)
    ]


def bar(db: Connection, guild: int, member: int, ends: float | None) -> int:
    """It takes the place of any earlier bar. Returns how many of their games left the queue."""
    guilds.set_flag(db, guild, "barred", member, on=False)  # An alias may hold the earlier one.
    guilds.set_flag(db, guild, "barred", member, on=True)
    store.set_end(db, guild, member, ends)
    seasons.review_crown(db, guild)
    theirs = [each.id for each in pool.queue(db, guild) if each.submitter == member]
    for entry in theirs:
        pool.delete(db, entry)
    return len(theirs)


def unbar(db: Connection, guild: int, member: int) -> bool:
    """False if they were not barred."""
    was_barred = guilds.has_flag(db, guild, "barred", member)
    guilds.set_flag(db, guild, "barred", member, on=False)
    store.set_end(db, guild, member, None)
    seasons.review_crown(db, guild)
    return was_barred


def lift_due(db: Connection, bar_end: int, now: float) -> None:
    guild, member = store.whose(db, bar_end)
    unbar(db, guild, member)
    if member > 0:
        host_log.note(db, guild, f"The bar on <@{member}> has run out.", now)


def bars(db: Connection, guild: int) -> dict[int, float | None]:
    return store.bars(db, guild)


def void(db: Connection, guild: int, chosen: Iterable[int | range], now: float) -> list[int]:
    """All of them or none. Servers share the numbers, so a range means this one's rounds in it."""
    numbers: set[int] = set()
    for each in chosen:
        numbers.update(_revealed_in(db, guild, each) if isinstance(each, range) else [each])
    if len(numbers) > MOST_ROUNDS:
        raise InputError(f"Void {MOST_ROUNDS} rounds at a time at most. Nothing was voided.")
    try:
        for number in sorted(numbers):
            rounds.void(db, guild, number, now)
    except InputError as error:
        raise InputError(f"{error} Nothing was voided.") from error
    seasons.review_crown(db, guild)
    return sorted(numbers)


def _revealed_in(db: Connection, guild: int, span: range) -> list[int]:
    if numbers := stored_rounds.revealed_in_public(db, guild, span, MOST_ROUNDS + 1):
        return numbers
    raise InputError(f"This server has no revealed round from #{span.start} to #{span[-1]}.")
