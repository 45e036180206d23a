from datetime import date, time

import pytest

from bot.features.hosting.service import settings_input
from bot.features.seasons.rules.seasons import Length, Terms
from bot.features.seasons.service import season_input
from bot.features.servers.rules.options import Options
from bot.features.servers.rules.weekly import Slot
from games.errors import InputError

TODAY, MARCH, MONTH = date(2026, 12, 26), date(2027, 3, 31), Length(1, "month")


def terms(text):
    return season_input.parse_terms(*season_input.split_terms(text), TODAY)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("", Terms()),
        ("Winter Cup", Terms("Winter Cup")),
        ("Winter Cup, until March 31st, 2027", Terms("Winter Cup", MARCH)),
        ("ends on 31 mar", Terms(None, MARCH)),
        ("until 26 December", Terms(None, TODAY)),
        ("every 2 weeks until 2027-03-31", Terms(None, MARCH, Length(2, "week"))),
        ("name: Legends until: the 31st of March every: month", Terms("Legends", MARCH, MONTH)),
        ("Weekly Blitz monthly", Terms("Weekly Blitz", None, MONTH)),
        ("“Until Dawn” every month", Terms("Until Dawn", None, MONTH)),
        ("Endgame Everyone", Terms("Endgame Everyone")),
        ("until off", Terms(None, "off")),
    ],
)
def test_a_seasons_terms_as_hosts_type_them(text, meant):
    assert terms(text) == meant


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("until 3/4", "31 March"),
        ("until 30 February", "31 March"),
        ("Cup until", "31 March"),
        ("until 2026-12-25", "has passed"),
        ("until 2030-01-01", "a year"),
        ("every 999 years", "a year"),
        ("every 0 days", "2 weeks"),
        ("every month until never", "only one"),
        ("x" * 41, "40 characters"),
    ],
)
def test_unclear_terms_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        terms(text)


@pytest.mark.parametrize(
    ("text", "slot", "options"),
    [
        ("friday 20:00", Slot(4, time(20)), Options(rounds=5)),
        ("every Tues at 8 pm best of 3", Slot(1, time(20)), Options(rounds=3)),
        ("Sundays 9.30 blitz 90s", Slot(6, time(9, 30)), Options("blitz", seconds=90, rounds=5)),
    ],
)
def test_a_weekly_series_as_managers_type_it(text, slot, options):
    assert settings_input.parse_weekly_series(text) == (slot, options)


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (settings_input.parse_weekly_series, "20:00", "a day and a time"),
        (settings_input.parse_weekly_series, "friday 20:00 best of 1", "two games"),
        (settings_input.parse_cooldown, "10", "10m"),
        (settings_input.parse_cooldown, "25h", "24 hours"),
        (settings_input.parse_zone, "berln", "Did you mean Europe/Berlin"),
        (settings_input.parse_zone, "UTC+2", "such as Europe/Berlin"),
    ],
)
def test_unclear_settings_are_refused(parse, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
