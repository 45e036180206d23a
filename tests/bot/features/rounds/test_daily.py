from datetime import UTC, datetime, time

import pytest

from bot.features.rounds.service import daily, rounds
from tests.support.table import GUILD, advance, column, configure


@pytest.mark.parametrize(
    ("first_day", "utc_times"),
    [
        ((2027, 3, 27), ["27 01:30", "28 01:30", "29 00:30"]),  # 02:30 is skipped on the 28th.
        ((2027, 10, 30), ["30 00:30", "31 00:30", "01 01:30"]),  # 02:30 comes twice on the 31st.
    ],
)
def test_one_daily_game_a_day_across_daylight_saving(run, first_day, utc_times):
    begin = datetime(*first_day, tzinfo=UTC).timestamp()
    configure(run, begin, time_zone="Europe/Berlin", daily_time=time(2, 30), daily_channel=1)
    for step in range(2 * 70):
        advance(run, begin + step * 1800)
    opened = column(run, "SELECT opened FROM rounds ORDER BY id")
    assert [f"{datetime.fromtimestamp(each, UTC):%d %H:%M}" for each in opened] == utc_times


def test_streaks_survive_downtime_and_a_changed_time_gives_no_second_game(run):
    noon = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
    configure(run, noon - 1, daily_time=time(12), daily_channel=1)
    for day, members in ((0, [1, 2]), (1, [1]), (5, [1, 2])):
        advance(run, noon + day * 86400)
        for member in members:
            run(rounds.guess, run(daily.open_game, GUILD).id, member, "a", 1500, noon + day * 86400)
    assert [run(daily.streak, GUILD, member) for member in (1, 2, 3)] == [3, 1, 0]
    configure(run, noon + 5 * 86400, daily_time=time(18))
    advance(run, noon + 5.3 * 86400)
    assert len(column(run, "SELECT id FROM rounds")) == 3


def test_an_earlier_daily_time_leaves_one_game_open(run):
    noon = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
    for hour, now in ((12, noon - 1), (9, noon + 1)):
        configure(run, now, daily_time=time(hour), daily_channel=1)
        advance(run, now + 1)
    advance(run, noon + 21 * 3600)
    assert column(run, "SELECT state FROM rounds ORDER BY day") == ["revealed", "open"]


@pytest.mark.parametrize("days_ahead", [1, 3, 400])
def test_daily_games_go_on_after_the_clock_jumps_forward_and_back(run, days_ahead):
    noon = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
    configure(run, noon - 1, daily_time=time(12), daily_channel=1)
    for moment in (noon, noon + days_ahead * 86400, noon + 60):
        advance(run, moment)
    for day in (1, 2, 3):
        advance(run, noon + day * 86400)
        assert run(daily.open_game, GUILD).day == f"2027-01-0{4 + day}"
    assert column(run, "SELECT count(*) FROM rounds WHERE state = 'open'") == [1]
