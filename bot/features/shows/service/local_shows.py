"""A show with no Discord. It has a database to itself, in which it is the only server."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.core.storage.database import Connection
from bot.features.pool.service import pool
from bot.features.pool.store import pool as stored_pool
from bot.features.rounds.rules.round import Round
from bot.features.servers.rules.options import Options
from bot.features.shows import store
from bot.features.shows.rules import Show, Total, channel_period
from bot.features.shows.service import shows
from games.game import Game
from models.report import Report

GUILD = 1


def begun(db: Connection) -> Show | None:
    """The show, if it has had a round."""
    show = store.in_guild(db, GUILD)
    return show if show and shows.latest_round(db, show) else None


def unfinished(db: Connection) -> Round | None:
    """The latest round of a show that has guesses and has not ended."""
    show = begun(db)
    return shows.latest_round(db, show) if show and shows.has_guesses_at_stake(db, show) else None


def played(db: Connection) -> set[str]:
    return store.played(db, GUILD)


def start(db: Connection, games: Sequence[Game], first: Report, now: float) -> None:
    """Takes the last show's place. The first game is scored already, so it is all or nothing."""
    if shows.is_live(db, shows.show_in(db, GUILD)):
        shows.end(db, GUILD, now)
    store.clear_games(db, GUILD, [each.fingerprint for each in games])
    for game in games:
        pool.add_imported(db, game, GUILD, now)
    pool.accept_report(db, stored_pool.queue(db, GUILD)[0].id, first)
    shows.start(db, GUILD, None, None, Options(rounds=len(games)), now)


def go_on_air(db: Connection, channel: str | None, delay: int) -> Show:
    """A finished show puts up its winner."""
    show = shows.show_in(db, GUILD)
    if shows.is_live(db, show):
        return shows.set_twitch(db, GUILD, channel, delay if channel else 0)
    store.save(db, show := replace(show, view=None))
    return show


def viewer_totals(db: Connection, channel: str) -> list[Total]:
    """What viewers of the channel won in this database's own shows."""
    return store.viewer_totals(db, GUILD, channel_period(channel))


def carry_in(db: Connection, channel: str, totals: Iterable[Total]) -> None:
    store.carry_in(db, channel_period(channel), totals)
