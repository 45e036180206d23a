"""Who has a place, in what order, and the boards of the daily game."""

from datetime import time

import pytest

from bot.core.storage import deletion
from bot.features.rounds.messages import daily as daily_messages
from bot.features.rounds.rules.daily import Lean
from bot.features.rounds.service import daily, guessing, rounds
from bot.features.seasons.messages import records, season_messages
from bot.features.seasons.rules.boards import Record
from bot.features.seasons.rules.seasons import Terms
from bot.features.seasons.service import boards, seasons
from bot.features.seasons.service.season_input import split_least_rounds
from bot.features.seasons.store import sit_outs
from tests.support.table import GUILD, NOW, advance, board, column, configure, play, start

DAY = 86400


def play_days(run, *days):
    """Daily games, each with the misses of members named by one letter. The last stays open."""
    configure(run, daily_time=time(7), daily_channel=1)
    for nth, misses in enumerate(days, 1):
        advance(run, now := NOW + nth * DAY)
        round_ = run(daily.open_game, GUILD)
        for name, miss in misses.items():
            run(rounds.guess, round_.id, ord(name), name, round_.answer + miss, now)
    return round_, now


def test_of_equal_points_the_closer_guess_comes_first(run):
    play(run, a=4, b=2, c=0)
    rows = board(run)
    assert [name for name in rows if len(name) == 1] == ["c", "b", "a"]
    assert {rows[name].points for name in "abc"} == {1000}
    own = run(boards.leaderboard, GUILD, "all", ord("c"), NOW).rows
    assert [row.rank for row in own] == [1, 2, 3, 4]


def test_a_place_and_a_title_take_the_seasons_least_number_of_rounds(run):
    run(seasons.set_terms, GUILD, 1, Terms(least_rounds=2), NOW)
    play(run, a=0, b=300)
    summary = run(seasons.summary, GUILD, None)
    assert "no champion" in season_messages.closed_season(summary).text
    play(run, b=300)
    rows = board(run, "season")
    assert rows["a"].skill > rows["b"].skill and rows["a"].rank > rows["b"].rank
    assert rows["b"].is_placed and not rows["a"].is_placed
    following, _ = run(seasons.start_next, GUILD, 1, Terms(), NOW)
    assert following.least_rounds == 2
    run(seasons.set_terms, GUILD, 1, Terms(least_rounds=1), NOW)
    assert [each.standing.name for each in run(seasons.champions, GUILD, 5)] == ["b"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Winter Cup at least 10 rounds every month", ("Winter Cup every month", 10)),
        ("min 3", ("", 3)),
        ('"At least 3 Cup"', ('"At least 3 Cup"', None)),
        ("Admin 3", ("Admin 3", None)),
    ],
)
def test_the_least_number_of_rounds_as_typed(typed, read):
    assert split_least_rounds(typed) == read


def test_being_forgotten_is_no_fresh_start_in_the_same_season(run):
    play(run, a=900, b=100)
    for member in "ac":
        run(deletion.forget_member, ord(member))
    voided = play(run, a=0, c=0)
    assert "a" not in board(run, "season") and {"a", "c"} <= board(run).keys()
    assert "c" in board(run, "season")
    assert run(boards.leaderboard, GUILD, "season", ord("a"), NOW).asker_sits_out
    run(rounds.void, GUILD, voided.id, NOW)
    assert set(board(run, "season")) == set(board(run)) == {"b", "The model"}
    round_ = start(run)
    assert not run(guessing.take, round_.id, ord("a"), "a", 1500, NOW).guess.in_season
    assert not run(sit_outs.aliases_in, GUILD, NOW + 91 * DAY)
    run(seasons.start_next, GUILD, 1, Terms(), NOW)
    run(rounds.close, round_.id, round_.deadline)
    assert "a" in board(run, "season")
    run(sit_outs.drop_expired, NOW)
    assert column(run, "SELECT count(*) FROM sit_outs") == [0]


def test_the_daily_board_adds_up_daily_games_only_and_streaks_have_their_own(run):
    play(run, d=0)
    play_days(run, {"a": 200, "b": 0, "c": 0}, {"a": 200, "c": 0}, {"a": 200, "b": 400}, {"b": 0})
    rows = board(run, "daily")
    members = [(name, row.points) for name, row in rows.items() if len(name) == 1]
    assert members == [("c", 2000), ("a", 1500), ("b", 1200)]
    streaks = run(boards.streak_board, GUILD, 0).rows
    assert [(row.rank, row.name, row.days, row.played) for row in streaks] == [
        (1, "a", 3, 3),
        (2, "b", 2, 3),
    ]
    run(rounds.void, GUILD, 2, NOW)
    assert board(run, "daily")["c"].points == 1000


def test_a_daily_guess_pays_off_at_once_and_only_the_first_is_placed(run):
    round_, now = play_days(run, {"a": 0}, {"b": 0, "c": 10, "d": 20})
    first, again = (
        run(guessing.take, round_.id, ord("a"), "a", round_.answer + 100, now).pay_off
        for _ in range(2)
    )
    assert (first.lean, first.others, first.streak) == (Lean.HIGH, 3, 2) and again.lean is None
    assert "high side of** the 3 other" in daily_messages.pay_off(first)[0]


def test_the_share_line_keeps_to_its_own_days_reveal(run):
    play_days(run, {"a": 0}, {"a": 100, "b": 0}, {}, {"a": 0})
    line = daily_messages.share_line(run(daily.score_in, 2, ord("a")))
    assert "🟩🟩🟩🟩⬜ 800 points · 2nd of 2" in line and line.endswith("streak 2")


def test_badges():
    rounds_played = [(1500, 1505, 1700)] * 2 + [(1500, 1600, 1700), (1500, 1900, 1700)]
    won, coming = records.badge_lines(Record(rounds_played, 0, best_streak=28, titles=1))
    assert won.endswith(
        "🏆 Champion · 🎯 Bullseye ×2 · 🤖 Beat the model 3 in a row · 🔥 7-day streak"
    )
    assert "Next: 🔥 30-day streak." in coming
