"""Puts games into the pool, chooses each round's, and keeps their answers secret."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import get_args

from bot.rounds.guild import NO_GUILD
from bot.rounds.modes import Stock, Timing
from bot.rounds.round import Series
from bot.rounds.stock import SHELVES, Shelf, band_of, flaw_in, shelf_of, shelf_size
from bot.service.refusals import why_unfit
from bot.storage import exposure, guilds, pool, positions, reports
from bot.storage.database import Connection
from bot.storage.shelves import Found, Shelves
from games.errors import InputError
from games.game import Game, Site
from models.rating.scales import Scale
from models.report import Report

_DAY = 86400
KEPT_DAYS = 60
_PRUNED_AT_ONCE = 50
ALREADY_THERE = "it is in the pool already"


class NoGameError(InputError):
    """Nothing in the pool fits."""


def draw(
    db: Connection, series: Series, scale: Scale | None, now: float, deadline: float | None
) -> tuple[int, Report]:
    """The entry and report of the series' next game. Nothing is written unless there is one."""
    found = next(filter(None, _searches(db, series, scale, deadline)), None)
    if not found and scale == "fide":
        raise NoGameError(
            "I have no new over-the-board game that fits. /submit one, with both players' ratings."
        )
    if not found and (series.options.speed or series.options.band):
        raise NoGameError("I have no new game that fits those options. Try others, or none.")
    if not found:
        raise NoGameError("I have no new game yet. Try again in a minute, or /submit one.")
    # Every band is as likely as any other, however many games it has.
    band = random.choice(list({band_of(each.rating) for each in found}))
    entry = random.choice([each.entry for each in found if band_of(each.rating) == band])
    report = reports.load(db, entry)
    pool.mark_drawn(db, entry, now, for_ranked=series.mode.stock is not Stock.UNRANKED)
    return entry, report


def _searches(
    db: Connection, series: Series, scale: Scale | None, deadline: float | None
) -> Iterator[list[Found]]:
    """From the best choice to the worst. A site's own games come before converted ones."""
    mode = series.mode
    # What a band finds or fails to find would tell on a secret game.
    assert mode.stock is Stock.UNRANKED or not series.options.band
    is_hosted = mode.timing is Timing.HOST
    blind = series.players | {series.starter} if is_hosted and series.starter else series.players
    everything = Shelves(db, series, scale, blind, get_args(Scale))
    choices = [replace(everything, usual_only=True), everything]
    if scale:
        choices = [replace(everything, origins=(scale,))]
    if scale in pool.SCALES:
        choices += [replace(everything, origins=(each,)) for each in pool.SCALES if each != scale]
    if mode.stock is Stock.UNRANKED:
        for shelves in choices:
            yield shelves.spent()
            if pool.count_fresh(db) > guilds.count_daily_times(db):  # Daily games have first call.
                yield shelves.fresh()
        return
    if mode.stock is Stock.QUEUE_FIRST:
        yield (choices[0] if series.options.site else everything).first_submission()
    for shelves in choices:
        if mode.stock is Stock.COMMON:
            yield shelves.daily_game_ending_at(deadline)
        yield shelves.fresh()
        yield shelves.played_by_strangers()
    for shelves in choices:
        yield shelves.played_elsewhere()


def note_asked_about(db: Connection, game: Game, member: int) -> bool:
    """Whether the game is secret, even with some moves cut off or changed.

    A member who has its ratings is noted either way, so the reply tells them nothing they can use.
    """
    fingerprints = positions.lookalikes(db, game)
    if game.white.rating or game.black.rating:
        for each in fingerprints:
            exposure.note_sighting(db, each, member)
    return any(exposure.is_secret(db, each) for each in fingerprints)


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
