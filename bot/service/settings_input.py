"""Reads what people type for a server's settings and its seasons."""

import re
import zoneinfo
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from difflib import get_close_matches
from functools import cache
from typing import Literal

from bot.rounds.options import Options
from bot.rounds.season_terms import LONGEST_DAYS, LONGEST_NAME, Length, Terms, Unit
from bot.rounds.weekly import Slot
from bot.service.round_input import parse_options
from games.errors import InputError

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_TIME = r"(\d\d?)(?:[:.h]([0-5]\d))?(?:\s*([ap])m)?"
_UNITS: dict[str, tuple[int, Unit]] = {
    "day": (1, "day"),
    "week": (1, "week"),
    "fortnight": (2, "week"),
    "month": (1, "month"),
    "quarter": (3, "month"),
    "year": (12, "month"),
}
_REPEATS = {"weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year"}
_LONGEST_COOLDOWN = 24 * 3600
_WEEKLY_ROUNDS = 5
_TOO_LONG = "A season's end can be a year away at most."


def is_off(text: str) -> bool:
    return text.strip().lower() in ("off", "none", "never", "no", "0")


@cache
def zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(zoneinfo.available_timezones() - {"localtime"})}


def zones_like(text: str) -> list[str]:
    wanted = text.strip().lower().replace(" ", "_")
    return [name for key, name in zones().items() if wanted in key]


def parse_zone(text: str) -> str:
    """A zone's name, or its city."""
    wanted = text.strip().lower().replace(" ", "_")
    if re.fullmatch(r"(?:utc|gmt)?_?[+-]_?[\d:]+", wanted):  # The zone GMT+2 is two hours behind.
        raise InputError("An offset knows no summer time. Name a city, such as Europe/Berlin.")
    cities = [name for key, name in zones().items() if key.rpartition("/")[2] == wanted]
    if found := zones().get(wanted) or (cities[0] if len(cities) == 1 else None):
        return found
    known = {key.rpartition("/")[2]: name for key, name in zones().items()} | zones()
    near = get_close_matches(wanted[:40], list(known), 1, 0.8)
    hint = f"Did you mean {known[near[0]]}?" if near else "Use a name such as Europe/Berlin."
    raise InputError(f"I do not know that time zone. {hint}")


def parse_time(text: str) -> time:
    found = re.fullmatch(_TIME, text.strip().lower())
    if not found or int(found[1]) > (12 if found[3] else 23):
        raise InputError("Write the time as 18:00 or 6pm, or write off.")
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


def parse_cooldown(text: str) -> int:
    """In seconds. A number needs its unit, since either reading would be fair."""
    if is_off(text):
        return 0
    units = r"(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?)"
    found = re.fullmatch(rf"(\d{{1,5}})\s*{units}", text.strip().lower())
    if not found:
        raise InputError("Write a cooldown as 90s, 10m or 2h, or write off.")
    seconds = int(found[1]) * {"s": 1, "m": 60, "h": 3600}[found[2][0]]
    if seconds > _LONGEST_COOLDOWN:
        raise InputError("A cooldown lasts 24 hours at most.")
    return seconds


def parse_weekly_series(text: str) -> tuple[Slot, Options]:
    """A day and a time, then any of a round's options: `friday 20:00 blitz best of 5`."""
    pattern = rf"(?:every |on )?([a-z]+),? (?:at )?({_TIME})(?: (.*))?"
    found = re.fullmatch(pattern, " ".join(text.lower().split()))
    weekday = _index_in(WEEKDAYS, found[1].removesuffix("s")) if found else None
    if not found or weekday is None:
        raise InputError("Give a day and a time, then any options: friday 20:00 best of 5. Or off.")
    options = parse_options(found[6] or "")
    rounds = options.rounds if options.rounds > 1 else _WEEKLY_ROUNDS
    if options.rounds == 1 and re.search(r"(?:of|bo)\W*1\b", found[6] or ""):
        raise InputError("A weekly series has two games or more.")
    return Slot(weekday, parse_time(found[2])), replace(options, rounds=rounds)


def split_terms(text: str) -> tuple[str, str, str]:
    """`Winter Cup until 31 March every month` as its name, its last day and its length."""
    text = " ".join(text.split())
    if quoted := re.fullmatch(r'["“](.+?)["”](.*)', text):
        rest, until, every = split_terms(quoted[2])
        return f"{quoted[1]} {rest}".strip(), until, every
    if (repeat := re.search(r"(?i)(?:^| )(\w+)$", text)) and repeat[1].lower() in _REPEATS:
        text = f"{text[: repeat.start()]} every {_REPEATS[repeat[1].lower()]}"
    name, *parts = re.split(r"(?i)(?:^|,? )(until|till|ends?(?: on)?|every)\b:?", text)
    given = {
        "every" if word.lower() == "every" else "until": value.strip() or "?"
        for word, value in zip(parts[::2], parts[1::2], strict=True)
    }
    name = re.sub(r"(?i)^name\b:?", "", name.strip())
    return name.strip(), given.get("until", ""), given.get("every", "")


def parse_terms(name: str, until: str, every: str, today: date) -> Terms:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise InputError(f"A season's name has {LONGEST_NAME} characters at most.")
    if is_off(until) and every and not is_off(every):
        raise InputError("A season that repeats has an end. Give only one of the two.")
    return Terms(
        name or None,
        _last_day(until, today) if until else None,
        _length(every) if every else None,
    )


def _last_day(text: str, today: date) -> date | Literal["off"]:
    """Never 3/4, which is another day on each side of the Atlantic."""
    if is_off(text):
        return "off"
    plain = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the)\b|[,.]", " ", text.lower())
    words, day = plain.split(), None
    with suppress(ValueError, OverflowError):
        if iso := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", plain.strip()):
            day = date(*map(int, iso.groups()))
        elif len(words) in (2, 3):
            number, name = sorted(words[:2], key=str.isalpha)
            if (index := _index_in(_MONTHS, name)) is not None:
                is_past = (index + 1, int(number)) < (today.month, today.day)
                year = int(words[2]) if words[2:] else today.year + is_past
                day = date(year, index + 1, int(number))
    if day is None:
        raise InputError(f"Write the last day as 31 March or {today.year + 1}-03-31, or write off.")
    if day < today:
        raise InputError("That day has passed. To end the season now, use: season start.")
    if day > today + timedelta(LONGEST_DAYS):
        raise InputError(_TOO_LONG)
    return day


def _length(text: str) -> Length | Literal["off"]:
    if is_off(text):
        return "off"
    plain = text.strip().lower().removeprefix("every").strip()
    found = re.fullmatch(r"([1-9]\d{0,2})?\s*([a-z]+?)s?", _REPEATS.get(plain, plain))
    if not found or found[2] not in _UNITS:
        raise InputError("Write a season's length as month, 2 weeks or 30 days, or write off.")
    count, unit = _UNITS[found[2]]
    length = Length(count * int(found[1] or 1), unit)
    if length.count > {"day": LONGEST_DAYS, "week": 52, "month": 12}[unit]:
        raise InputError(_TOO_LONG)
    return length


def _index_in(names: tuple[str, ...], word: str) -> int | None:
    """By its first three letters or more."""
    fits = (index for index, name in enumerate(names) if name.lower().startswith(word))
    return next(fits, None) if len(word) >= 3 else None
