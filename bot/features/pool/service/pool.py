"""Puts games into the pool, chooses each round's, and keeps their answers secret."""

from collections import Counter
from collections.abc import Iterable

from bot.core.dispatcher import NotYetError
from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection
from bot.features.pool.rules.stock import (
    MAX_PLIES,
    MIN_PLIES,
    SHELVES,
    Flaw,
    Shelf,
    flaw_in,
    shelf_of,
    shelf_size,
)
from bot.features.pool.store import pool
from bot.features.servers import store as guilds
from games.game import Game, Site
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING
from models.report import Report

_DAY = 86400
KEPT_DAYS = 60
_PRUNED_AT_ONCE = 50
ALREADY_THERE = "it is in the pool already"


class NoGameError(NotYetError):
    """Nothing in the pool fits."""


def accept_report(db: Connection, entry: int, report: Report) -> None:
    source = pool.source_of(db, entry)
    if source and report.ratings and (source == "import" or not report.in_training_dates):
        pool.make_ready(db, entry, report)
    else:
        pool.set_aside(db, entry)


def shortfall(db: Connection, now: float, site: Site = "lichess") -> Counter[Shelf]:
    """How many more fresh games each of a site's shelves needs."""
    demand = pool.count_drawn(db, now - _DAY) + guilds.count_daily_times(db)
    return Counter(dict.fromkeys(SHELVES, shelf_size(demand))) - pool.fresh_stock(db, site)


def add_fetched(db: Connection, games: Iterable[Game], now: float, site: Site = "lichess") -> int:
    """Adds the games that fill a gap, one for each player, and says how many."""
    wanted, added = shortfall(db, now, site), 0
    players: set[str | None] = set()
    for game in games:
        shelf, names = shelf_of(game), {game.white.name, game.black.name}
        is_wanted = wanted[shelf] > 0 and not names & players and not flaw_in(game)
        if is_wanted and pool.add(db, game, "arena", now):
            wanted[shelf] -= 1
            players |= names
            added += 1
    return added


def add_imported(db: Connection, game: Game, guild: int, now: float) -> str | None:
    """Why it was left out, if it was. A server's own game joins its queue."""
    if reason := why_unfit(game):
        return reason
    entry = pool.add(db, game, "import", now, guild)
    if entry is None:
        return ALREADY_THERE
    if guild != NO_GUILD:
        pool.enqueue(db, guild, entry)
    return None


def prune(db: Connection, now: float) -> int:
    return pool.prune(db, now - KEPT_DAYS * _DAY, _PRUNED_AT_ONCE)


_FLAWS = {
    Flaw.NOT_STANDARD: "it is not standard chess from the usual start",
    Flaw.ENGINE_ACCOUNT: "an engine account played in it",
    Flaw.UNRATED: "it lacks a player's rating",
    Flaw.RATING_OUT_OF_RANGE: f"a player's rating is outside {LOWEST_RATING} to {HIGHEST_RATING}",
    Flaw.PROVISIONAL: "a player's rating is provisional",
    Flaw.TOO_SHORT: f"it is shorter than {MIN_PLIES // 2} moves",
    Flaw.TOO_LONG: f"it is longer than {MAX_PLIES // 2} moves",
    Flaw.NO_RESULT: "it has no result",
}


def why_unfit(game: Game) -> str | None:
    flaw = flaw_in(game)
    return _FLAWS[flaw] if flaw else None
