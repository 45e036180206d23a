"""Reads what people type for a server's settings and its seasons."""

import re
import zoneinfo
from dataclasses import replace
from datetime import time
from difflib import get_close_matches
from functools import cache

from bot.features.rounds.service.round_input import parse_options
from bot.features.servers.rules.options import Options
from bot.features.servers.rules.weekly import Slot
from bot.features.servers.rules.words import index_in, is_off
from games.errors import InputError

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_TIME = r"(\d\d?)(?:[:.h]([0-5]\d))?(?:\s*([ap])m)?"
_LONGEST_COOLDOWN = 24 * 3600
_WEEKLY_ROUNDS = 5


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
    weekday = index_in(WEEKDAYS, found[1].removesuffix("s")) if found else None
    if not found or weekday is None:
        raise InputError("Give a day and a time, then any options: friday 20:00 best of 5. Or off.")
    options = parse_options(found[6] or "")
    rounds = options.rounds if options.rounds > 1 else _WEEKLY_ROUNDS
    if options.rounds == 1 and re.search(r"(?:of|bo)\W*1\b", found[6] or ""):
        raise InputError("A weekly series has two games or more.")
    return Slot(weekday, parse_time(found[2])), replace(options, rounds=rounds)
