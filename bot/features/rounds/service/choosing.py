"""Chooses each round's game from the pool."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from bot.core.storage.database import Connection
from bot.features.pool.rules.stock import band_of
from bot.features.pool.service.pool import NoGameError
from bot.features.pool.store import pool, reports
from bot.features.rounds.rules.modes import Stock, Timing
from bot.features.rounds.rules.round import Series
from bot.features.rounds.store.shelves import Found, Shelves
from bot.features.servers import store as guilds
from models.report import Report
from models.scales import Scale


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
        yield (choices[0] if series.options.site else everything).first_submission(
            approved_only=guilds.settings_of(db, series.guild).approve_submissions,
            # A series that the server has scheduled is one to be won.
            checked_only=series.starter is None,
        )
    for shelves in choices:
        if mode.stock is Stock.COMMON:
            yield shelves.daily_game_ending_at(deadline)
        yield shelves.fresh()
        yield shelves.played_by_strangers()
    for shelves in choices:
        yield shelves.played_elsewhere()
