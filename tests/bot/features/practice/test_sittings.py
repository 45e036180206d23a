"""The rules of a sitting, the schedule, the cap and the reminder, without an engine."""

from dataclasses import replace

import chess
import pytest

from bot.core.storage.deletion import forget_member
from bot.features.practice import rules, store
from bot.features.practice.rules import DAY, HOUR, Attempt
from bot.features.practice.service import reminders, sittings
from games.errors import InputError
from games.game import Game
from models.practice.drills import Drill
from models.practice.habits import Position
from models.tactics.facts import Explanation, Fault

ANN, NOW = 7, 1_800_000_000
FAULT = Fault(None, Explanation(), Explanation())
MATE = Explanation(("c4f7", "e8e7", "c3d5"), mate=2)
DRILL = Drill(Position(chess.STARTING_FEN), "e1d1", FAULT, (MATE,), 0.3, 10)


@pytest.fixture
def run(database):
    return database.run_now


def add(run, count):
    """Each teaches more than the one before."""
    firsts = list(chess.Board().legal_moves)[:count]
    return [
        run(store.add_drill, ANN, drill, Game(()), is_own=True)
        for merit, move in enumerate(firsts)
        for drill in [replace(DRILL, position=Position(chess.STARTING_FEN, str(move)), merit=merit)]
    ]


def sit(run, now, missing=()):
    seen = run(sittings.start, ANN, now)
    while not seen.sitting.is_over:
        kept = run(sittings.upcoming, seen.sitting, ANN, now, ())
        seen = run(sittings.serve, seen, ANN, kept and kept.id, now)
        if kept:
            result = "missed" if kept.id in missing else "solved"
            seen = run(sittings.attempt, seen, ANN, Attempt(kept.id, result=result), now)
    return seen


def test_a_combination_is_played_out_and_a_slip_or_a_hint_counts():
    tried = Attempt(1).answered(DRILL, "c4f7")
    assert (tried.moves, tried.result, tried.expected(DRILL)) == (("c4f7", "e8e7"), None, "c3d5")
    assert tried.answered(DRILL, "c3d5").result == "solved"
    assert tried.hinted().answered(DRILL, "c3d5").result == "helped"
    assert tried.refuted("a2a3", FAULT).answered(DRILL, "c3d5").result == "missed"


def test_another_move_that_is_as_good_ends_the_drill():
    assert Attempt(1).answered(DRILL, "e5f7").result == "solved"


def test_a_sitting_is_five_and_only_what_was_missed_comes_back_at_growing_gaps(run):
    ids = add(run, 6)
    assert sit(run, NOW, missing=[ids[3]]).sitting.served == tuple(ids[:0:-1])
    assert sit(run, NOW + HOUR).sitting.served == (ids[0],)
    days = [day for day in range(1, 31) if sit(run, NOW + day * DAY).sitting.served == (ids[3],)]
    gaps = [later - earlier for earlier, later in zip([0, *days], days, strict=False)]
    assert days[0] == 1 and 3 <= len(days) <= 6 and gaps == sorted(set(gaps))


def test_a_doubled_press_counts_once_and_a_sitting_is_its_members_alone(run):
    (drill,) = add(run, 1)
    seen = run(sittings.serve, run(sittings.start, ANN, NOW), ANN, drill, NOW)
    for _ in range(2):
        after = run(sittings.attempt, seen, ANN, Attempt(drill).given_up(), NOW)
    assert after.sitting.results == ("missed",)
    with pytest.raises(InputError):
        run(sittings.shown, seen.id, ANN + 1, NOW)


@pytest.mark.parametrize(("hours", "streak"), [(1, 3), (20, 4), (40, 4), (50, 1)])
def test_the_streak_counts_days(hours, streak):
    assert rules.streak_after(3, NOW, None, NOW + hours * HOUR) == streak


@pytest.mark.parametrize(("hour", "pause", "streak"), [(23.5, 1, 3), (0.5, 23, 4), (22, 9, 4)])
def test_a_new_day_is_not_just_midnight_in_greenwich(hour, pause, streak):
    then = NOW // DAY * DAY + hour * HOUR
    assert rules.streak_after(3, then, None, then + pause * HOUR) == streak


def test_a_wrong_answer_does_not_revive_a_streak(run):
    add(run, 11)
    sit(run, NOW)
    sit(run, NOW + DAY)
    late = NOW + 60 * DAY
    seen = run(sittings.start, ANN, late)
    kept = run(sittings.upcoming, seen.sitting, ANN, late, ())
    seen = run(sittings.serve, seen, ANN, kept.id, late)
    seen = run(sittings.attempt, seen, ANN, Attempt(kept.id).refuted("a2a3", FAULT), late)
    seen = run(sittings.attempt, seen, ANN, seen.sitting.attempt.given_up(), late)
    assert seen.practiser.streak == 1


def test_a_drill_whose_answer_was_pictured_comes_last_and_counts_as_helped(run):
    first, second = add(run, 2)
    sitting = run(sittings.start, ANN, NOW, [first, second], (first,)).sitting
    assert sitting.chosen == (second, first)
    assert [sitting.serving(each).attempt.was_helped for each in sitting.chosen] == [False, True]


def test_the_streak_waits_while_nothing_is_due(run):
    sit(run, NOW, missing=add(run, 1))
    for day in range(1, 20):
        seen = sit(run, NOW + day * DAY)
    assert seen.practiser.streak >= 4


def test_past_the_cap_what_is_learnt_goes_first_and_what_is_due_stays(run, monkeypatch):
    monkeypatch.setattr(store, "MOST_DRILLS", 3)
    missed, learnt = add(run, 2)
    sit(run, NOW, missing=[missed])
    kept = [each for each in add(run, 5) if run(store.drill, each)]
    assert kept[0] == missed and learnt not in kept and len(kept) == 3


def test_a_reminder_is_opt_in_daily_and_stops_when_ignored(run):
    def reminded(now):
        for member in run(store.REMINDERS.due, now, 10):
            run(reminders.remind, member, now)
        return run(lambda db: db.execute("DELETE FROM outbox").rowcount)

    add(run, 12)
    sit(run, NOW)
    assert not reminded(NOW + 2 * DAY)
    run(reminders.switch, ANN, NOW, on=True)
    assert reminded(NOW + DAY)
    sit(run, NOW + DAY + HOUR)
    sent = [hour for hour in range(26, 240) if reminded(NOW + hour * HOUR)]
    assert sent == [49, 73, 97]


def test_forgetting_a_member_leaves_nothing(run):
    add(run, 6)
    sit(run, NOW)
    run(store.note_drilled, ANN, "a game")
    run(reminders.remind, ANN, NOW)
    tables = ("drills", "drilled_games", "sittings", "practisers", "outbox")

    def filled(db):
        return [each for each in tables if db.execute(f"SELECT 1 FROM {each}").fetchone()]

    assert run(filled) == list(tables)
    run(forget_member, ANN)
    assert run(filled) == []


def test_a_drill_left_after_a_wrong_answer_comes_back(run):
    (drill,) = add(run, 1)
    seen = run(sittings.serve, run(sittings.start, ANN, NOW), ANN, drill, NOW)
    run(sittings.attempt, seen, ANN, Attempt(drill).refuted("a2a3", FAULT), NOW)
    assert sit(run, NOW + 60).sitting.served == ()
    assert sit(run, NOW + DAY).sitting.served == (drill,)
    assert run(store.drill, drill).schedule.due
