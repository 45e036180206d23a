"""Keeps a duel's score in step with its rounds."""

from collections.abc import Iterable
from dataclasses import replace

from bot.rounds.duels import Duel, Ending, HeadToHead, Rivalry
from bot.rounds.guesses import Guess
from bot.rounds.posts import ending_post
from bot.rounds.round import Round, Series
from bot.storage import duels, outbox
from bot.storage.database import Connection


def duel_of(db: Connection, series: Series) -> Duel | None:
    """None also for a duel that one of its players has had deleted."""
    return duels.of_series(db, series.id) if series.mode.contest else None


def rivalry_of(db: Connection, duel: Duel) -> Rivalry:
    member = duel.challenger.member
    record = duels.records(db, duel.guild, member, duel.id).get(duel.rival.member)
    return Rivalry(duel, record or HeadToHead(duel.rival), duels.best_streak(db, member, duel.id))


def note_game(db: Connection, round_: Round, made: Iterable[Guess], now: float) -> Duel | None:
    """Of a round that has just been revealed."""
    duel = duel_of(db, round_.series)
    if duel:
        duel = duel.after_game(duel.guesses_among(made, round_.model), round_.answer)
        save(db, duel, now)
    return duel


def note_stopped(db: Connection, series: Series, now: float) -> None:
    duel = duel_of(db, series)
    if duel and not duel.ending:
        save(db, replace(duel, ending=Ending.STOPPED), now)


def save(db: Connection, duel: Duel, now: float) -> None:
    duels.save(db, duel)
    if post := ending_post(duel):
        outbox.owe(db, post, now)
