"""Reads a season's name, last day and length as people type them."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

from bot.features.seasons.rules.seasons import LONGEST_DAYS, LONGEST_NAME, Length, Terms, Unit
from bot.features.servers.rules.words import index_in, is_off
from games.errors import InputError

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_UNITS: dict[str, tuple[int, Unit]] = {
    "day": (1, "day"),
    "week": (1, "week"),
    "fortnight": (2, "week"),
    "month": (1, "month"),
    "quarter": (3, "month"),
    "year": (12, "month"),
}
_REPEATS = {"weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year"}
_MOST_ROUNDS_ASKED = 500
_TOO_LONG = "A season's end can be a year away at most."


def split_least_rounds(text: str) -> tuple[str, int | None]:
    """`Winter Cup at least 10 rounds` as the other words, and that number."""
    found = re.search(
        r"(?i)(?:^|,? )(?:(?:at )?least|min(?:imum)?):? ?(\d{1,9})(?: rounds?)?\b", text
    )
    if not found or text.count('"', 0, found.start()) % 2:
        return text, None
    return text[: found.start()] + text[found.end() :], int(found[1])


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


def parse_terms(name: str, until: str, every: str, today: date, least: int | None = None) -> Terms:
    if least is not None and not 1 <= least <= _MOST_ROUNDS_ASKED:
        raise InputError(f"A place can take from 1 to {_MOST_ROUNDS_ASKED} rounds.")
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise InputError(f"A season's name has {LONGEST_NAME} characters at most.")
    if is_off(until) and every and not is_off(every):
        raise InputError("A season that repeats has an end. Give only one of the two.")
    return Terms(
        name or None,
        _last_day(until, today) if until else None,
        _length(every) if every else None,
        least,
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
            if (index := index_in(_MONTHS, name)) is not None:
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
