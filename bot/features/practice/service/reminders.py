"""A reminder by direct message: only for who asked, at most daily, and not for long if ignored."""

from dataclasses import replace

from bot.core.guilds import NO_GUILD
from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.practice import store
from bot.features.practice.rules import DAY, EARLY, MOST_IGNORED, Deck


def switch(db: Connection, member: int, now: float, *, on: bool) -> None:
    state = store.practiser(db, member)
    remind_at = now + DAY if on else None
    store.save_practiser(db, member, replace(state, remind_at=remind_at, reminders_ignored=0))


def remind(db: Connection, member: int, now: float) -> None:
    """Practising puts the reminder off by a day, so one that falls due follows a day without."""
    state, deck = store.practiser(db, member), store.deck(db, member, now + EARLY)
    ignored = state.reminders_ignored
    if deck.due or deck.new:
        ignored += 1
        outbox.owe(db, Post(store.REMINDER, member, NO_GUILD, member, Lane.BULK), now)
    remind_at = now + DAY if ignored < MOST_IGNORED else None
    store.save_practiser(db, member, replace(state, remind_at=remind_at, reminders_ignored=ignored))


def to_send(db: Connection, member: int, now: float) -> tuple[Deck, bool] | None:
    """What waits, and whether this is the last reminder. None if it is no longer wanted."""
    state = store.practiser(db, member)
    if not state.reminders_ignored:
        return None
    return store.deck(db, member, now + EARLY), state.remind_at is None
