"""Starts a sitting, and moves it on. Every step is stored, so a restart loses nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bot.core.storage.database import Connection
from bot.features.practice import rules, store
from bot.features.practice.rules import DAY, EARLY, Attempt, Deck, Kept, Practiser, Sitting
from games.errors import InputError


@dataclass(frozen=True)
class Shown:
    """All that a sitting's message says, at the time `now`."""

    id: int
    sitting: Sitting
    kept: Kept | None
    deck: Deck
    practiser: Practiser
    now: float


def start(
    db: Connection,
    member: int,
    now: float,
    chosen: Sequence[int] | None = None,
    given_away: tuple[int, ...] = (),
) -> Shown:
    in_order = dict.fromkeys(sorted(chosen or (), key=lambda each: each in given_away))
    sitting = Sitting(None if chosen is None else tuple(in_order), given_away=given_away)
    return shown(db, store.add_sitting(db, member, sitting), member, now)


def shown(db: Connection, sitting_id: int, member: int, now: float) -> Shown:
    sitting = store.sitting(db, sitting_id, member)
    kept = store.drill(db, sitting.attempt.drill) if sitting and sitting.attempt else None
    if sitting is None or (sitting.attempt and kept is None):
        raise InputError("That sitting is over. Start another with /practice.")
    deck = store.deck(db, member, now + EARLY)
    return Shown(sitting_id, sitting, kept, deck, store.practiser(db, member), now)


def upcoming(
    db: Connection, sitting: Sitting, member: int, now: float, passed: Collection[int]
) -> Kept | None:
    done = {*sitting.served, *passed}
    if sitting.chosen is None:
        found = store.next_drill(db, member, now + EARLY, done)
        return None if found is None else store.drill(db, found)
    left = (store.drill(db, each) for each in sitting.chosen if each not in done)
    return next(filter(None, left), None)


def serve(db: Connection, seen: Shown, member: int, drill: int | None, now: float) -> Shown:
    """Without a drill, the sitting ends early."""
    later = seen.sitting.ended() if drill is None else seen.sitting.serving(drill)
    return _move_on(db, seen, member, later, now)


def attempt(db: Connection, seen: Shown, member: int, tried: Attempt, now: float) -> Shown:
    return _move_on(db, seen, member, seen.sitting.at(tried), now)


def _move_on(db: Connection, seen: Shown, member: int, later: Sitting, now: float) -> Shown:
    """Nothing changes if another press got in first."""
    current = shown(db, seen.id, member, now)
    if current.sitting.turn != seen.sitting.turn:
        return current
    store.save_sitting(db, seen.id, later)
    before, tried, kept = current.sitting.attempt, later.attempt, current.kept
    if before and tried and kept and not before.has_slipped:
        # A slip is noted at once, since the member may read the refutation and leave.
        result = "missed" if tried.has_slipped else tried.result
        if result:
            store.set_schedule(db, kept.id, rules.rescheduled(kept.schedule, result, now))
    if tried and (tried.result or tried.has_slipped) and kept:
        was = current.practiser
        streak = rules.streak_after(was.streak, was.practised, current.deck.soonest, now)
        remind_at = was.remind_at and now + DAY
        state = replace(was, streak=streak, practised=now, remind_at=remind_at, reminders_ignored=0)
        store.save_practiser(db, member, state)
    return shown(db, seen.id, member, now)
