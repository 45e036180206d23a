"""Plays rounds through the use cases, with no front end and a clock that the test sets."""

from bot.core import dispatcher
from bot.features.rounds.rules.modes import mode_for
from bot.features.rounds.service import rounds
from bot.features.seasons.rules.seasons import Terms
from bot.features.seasons.service import boards, seasons
from bot.features.servers import service as servers
from bot.features.servers.rules.options import Options
from tests.support.gateway import CHANNEL, GUILD, nth_member

STARTER, NOW = nth_member(9), 1_800_000_000


def start(run, guild=GUILD, now=NOW, starter=STARTER, **options):
    """A round that its channel has seen."""
    chosen = Options(**options)
    round_ = run(rounds.start, mode_for(chosen), guild, CHANNEL, starter, chosen, now)
    run(rounds.note_posted, round_.id, 1, now, stale=False)
    return run(rounds.load, round_.id)


def finish(run, round_):
    return run(rounds.close, round_.id, round_.deadline)


def play(run, now=NOW, guild=GUILD, **misses):
    """A round in which members, named by one letter, miss by so much."""
    round_ = start(run, guild, now)
    for name, miss in misses.items():
        run(rounds.guess, round_.id, ord(name), name, round_.answer + miss, now)
    return finish(run, round_)


def board(run, span="all", now=NOW, guild=GUILD):
    return {row.name: row for row in run(boards.leaderboard, guild, span, 0, now).rows}


def configure(run, now=NOW, guild=GUILD, **changes):
    run(servers.change_settings, guild, STARTER, now, **changes)


def advance(run, now):
    """Does what the dispatcher would by then, and takes each new round as posted."""
    while batch := run(dispatcher.due_items, now):
        for item in batch:
            run(dispatcher.perform, item, now)
    for round_id in column(run, "SELECT id FROM rounds WHERE seen IS NULL"):
        run(rounds.note_posted, round_id, 1, now, stale=False)


def column(run, query):
    return run(lambda db: [row[0] for row in db.execute(query)])


def place_after_one_round(run, guild=GUILD):
    """For this season and those after it."""
    run(seasons.set_terms, guild, CHANNEL, Terms(least_rounds=1), NOW)
