"""Keeps a duel's score in step with its rounds."""

from collections.abc import Iterable
from dataclasses import replace

from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.duels import store
from bot.features.duels.rules import Duel, Ending, HeadToHead, Rivalry, ending_post
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.round import Round, Series


def duel_of(db: Connection, series: Series) -> Duel | None:
    """None also for a duel that one of its players has had deleted."""
    return store.of_series(db, series.id) if series.mode.head_to_head else None


def rivalry_of(db: Connection, duel: Duel) -> Rivalry:
    member = duel.challenger.member
    record = store.records(db, duel.guild, member, duel.id).get(duel.rival.member)
    return Rivalry(duel, record or HeadToHead(duel.rival), store.best_streak(db, member, duel.id))


def rivalry_in(db: Connection, series: Series) -> Rivalry | None:
    duel = duel_of(db, series)
    return rivalry_of(db, duel) if duel else None


def note_game(db: Connection, round_: Round, made: Iterable[Guess], now: float) -> bool:
    """Of a round that has just been revealed. Returns whether its duel is over."""
    duel = duel_of(db, round_.series)
    if duel:
        duel = duel.after_game(duel.guesses_among(made, round_.model), round_.answer)
        save(db, duel, now)
    return duel is None or duel.ending is not None


def note_stopped(db: Connection, series: Series, now: float) -> None:
    duel = duel_of(db, series)
    if duel and not duel.ending:
        save(db, replace(duel, ending=Ending.STOPPED), now)


def save(db: Connection, duel: Duel, now: float) -> None:
    store.save(db, duel)
    if post := ending_post(duel):
        outbox.owe(db, post, now)
