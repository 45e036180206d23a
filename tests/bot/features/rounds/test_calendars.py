from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from bot.features.seasons.rules.seasons import Length, Season, Terms
from bot.features.servers.rules.weekly import Slot

BERLIN = ZoneInfo("Europe/Berlin")
MONTH, WEEK = Length(1, "month"), Length(1, "week")


@pytest.mark.parametrize(
    ("length", "first", "last"),
    [
        (MONTH, "2027-02-01", "2027-02-28"),
        (MONTH, "2027-01-15", "2027-02-14"),
        (MONTH, "2027-01-31", "2027-02-28"),
        (Length(3, "month"), "2027-11-01", "2028-01-31"),
        (Length(2, "week"), "2027-01-04", "2027-01-17"),
        (Length(1, "day"), "2027-01-04", "2027-01-04"),
    ],
)
def test_a_lengths_last_day(length, first, last):
    assert str(length.last_day_from(date.fromisoformat(first))) == last


def test_a_season_ends_at_its_servers_midnight():
    ends = Season(1, 1, last_day=date(2027, 7, 31)).ends(BERLIN)
    assert ends == datetime(2027, 7, 31, 22, tzinfo=UTC).timestamp()


def test_terms_change_only_what_they_name():
    today = date(2027, 1, 20)
    season = Season(1, 1, "Cup").on(Terms(last_day=date(2027, 1, 31), every=MONTH), today)
    assert (season.name, season.last_day, season.every) == ("Cup", date(2027, 1, 31), MONTH)
    assert season.on(Terms("Shield"), today).last_day == season.last_day
    assert season.on(Terms(every="off"), today) == Season(1, 1, "Cup", season.last_day)
    assert season.on(Terms(last_day="off"), today) == Season(1, 1, "Cup")


def test_seasons_keep_their_rhythm_after_weeks_away():
    following = Season(1, 4, "Cup", date(2027, 1, 10), WEEK).following(date(2027, 2, 3))
    assert (following.number, following.name) == (5, None)
    assert (following.first_day, following.last_day) == (date(2027, 2, 1), date(2027, 2, 7))


def test_a_weekly_slot_keeps_its_local_time_when_the_clocks_change():
    slot, friday = Slot(4, time(20)), datetime(2027, 3, 26, 19, tzinfo=UTC).timestamp()
    assert slot.latest(BERLIN, friday) == slot.next(BERLIN, friday - 1) == friday
    assert slot.next(BERLIN, friday) == datetime(2027, 4, 2, 18, tzinfo=UTC).timestamp()
