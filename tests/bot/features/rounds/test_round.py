from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest

from bot.features import load_features
from bot.features.rounds.rules.guesses import Guess, scored
from bot.features.rounds.rules.modes import BANDED, CASUAL, PRACTICE, Mode
from bot.features.rounds.rules.periods import Calendar
from bot.features.rounds.rules.round import Guesser, Refusal, Round, Series
from bot.features.rounds.rules.state import State
from bot.features.servers.rules.options import Options
from bot.features.shows.rules import SHOW


def opened(mode=CASUAL, seconds=120, **options):
    series = Series(7, mode, 1, 1, 1, Options(**options), frozenset([1]))
    return Round(1, series, 1, 1, "game", "lichess", 1500, 1400, opened=0, seconds=seconds)


def test_a_rounds_time_starts_when_it_is_first_seen():
    assert opened().deadline is None
    assert opened().seen_at(40).seen_at(90).deadline == 160


@pytest.mark.parametrize("mode", load_features().hooks(Mode), ids=lambda mode: mode.name)
def test_a_round_that_nobody_saw_is_never_revealed(mode):
    assert opened(mode).state_at_deadline is State.CANCELLED
    assert opened(mode).refusal_to_reveal() is Refusal.NOT_SEEN_YET


def test_a_round_revealed_early_is_not_ranked_but_a_short_one_that_ran_its_length_is():
    assert not opened().seen_at(100).is_ranked_if_revealed(130)
    assert opened(seconds=30).seen_at(100).is_ranked_if_revealed(130)


def test_waiting_after_the_lock_does_not_make_a_show_round_fair():
    assert not opened(SHOW, None).seen_at(0).locking_at(10).is_ranked_if_revealed(500)


def test_a_banded_series_counts_only_in_itself():
    round_ = opened(BANDED, rounds=3).seen_at(0)
    assert Calendar(ZoneInfo("UTC"), 1).periods_for(round_, 120) == ("series-7",)


def test_who_may_guess():
    round_ = opened().seen_at(0)
    assert round_.refusal_to_guess(Guesser(2), 119) is None
    assert round_.refusal_to_guess(Guesser(2), 120) is Refusal.CLOSED
    assert round_.refusal_to_guess(Guesser(2, barred=True), 0) is Refusal.BARRED
    assert round_.refusal_to_guess(Guesser(2, submitted_it=True), 0) is Refusal.SUBMITTED_IT
    assert opened(PRACTICE).refusal_to_guess(Guesser(2), 0) is Refusal.NOT_INVITED


@pytest.mark.parametrize("state", [State.REVEALED, State.CANCELLED, State.VOID])
def test_a_round_that_has_ended_is_not_revealed_again(state):
    with pytest.raises(ValueError, match="cannot go"):
        replace(opened(), state=state).becomes(State.REVEALED)


def test_an_unranked_guess_earns_nothing_and_does_not_move_the_median():
    guesses = [Guess("discord", 1, "a", 1300), Guess("discord", 2, "b", 1500, ranked=False)]
    assert {each.name: each.points for each in scored(guesses, 1500, 1400)} == {
        "a": 500,
        "The model": 800,
        "The crowd": 500,
    }
