"""Reads what hosts type to bar a member or void rounds."""

import re
from dataclasses import dataclass
from itertools import pairwise

from bot.features.hosting.store import LONGEST_BAR_DAYS
from games.errors import InputError

_DAY = 86400
_UNITS = {
    "mo|months?": 30 * _DAY,
    "s|secs?|seconds?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "d|days?": _DAY,
    "w|wks?|weeks?": 7 * _DAY,
    "y|yrs?|years?": 365 * _DAY,
}
_UNIT = "|".join(_UNITS)
# Not in "a second account", nor in "five times a day".
_ONE = r"(?<!times )(?<!once )(?<!twice )(?<!\bin )\b(?:an?|one)\s+(?!s)"
_PART = rf"(\d{{1,5}}(?:\.\d+)?\s*|{_ONE})({_UNIT})(?![a-z])"
_LENGTH = rf"(?:for\s+|length[:=]\s*)?(?:{_PART}\s*)+"
# Only at an end, or "rude 3 days running" would set one.
_LENGTH_AT_AN_END = re.compile(rf"^{_LENGTH}(?![^\W_])|(?<!\S){_LENGTH}\.?$", re.I)
_MEMBER = re.compile(r"<@!?(\d{1,19})>|(?<!\S)(\d{17,19})(?!\S)")
_HOW_LONG = "Write a bar's length as 30m, 12h, 7d or 2w."
_LONGEST_REASON = 200
MOST_ROUNDS = 100


@dataclass(frozen=True)
class BarTerms:
    """Without a `member`, their name is among the `words`. The rest of those are the reason."""

    member: int | None
    seconds: float | None
    words: str


def parse_bar(text: str) -> BarTerms:
    """A member, a length and a reason, in any order."""
    mentions = list(_MEMBER.finditer(text))
    rest = " ".join(_MEMBER.sub(" ", text, 1).split())
    if len(mentions) > 1 and _is_unclear(text, mentions):
        raise InputError("Bar one member at a time, and name them first.")
    seconds = None
    if length := _LENGTH_AT_AN_END.search(rest):
        seconds = parse_bar_length(length[0])
        rest = rest[: length.start()] + rest[length.end() :]
    elif mentions and re.match(r"(?:for )?-?\d", rest):
        raise InputError(f"{_HOW_LONG} Leave it out to bar them until you lift it.")
    member = int(mentions[0][1] or mentions[0][2]) if mentions else None
    return BarTerms(member, seconds, rest.strip(" ,:;-–")[:_LONGEST_REASON])


def _is_unclear(text: str, mentions: list[re.Match[str]]) -> bool:
    """A later mention may be part of the reason, as in "@Ann rude to @Bob"."""
    first, second = mentions[:2]
    before = re.sub(_LENGTH, "", text[: first.start()], flags=re.I).strip()
    return bool(before) or text[first.end() : second.start()].strip() in ("", ",", "and", "&")


def parse_bar_length(text: str) -> float:
    if not re.fullmatch(rf"{_LENGTH}\.?", text.strip(), re.I):
        raise InputError(_HOW_LONG)
    parts = [
        (float(count) if count[0].isdigit() else 1, size)
        for count, unit in re.findall(_PART, text.lower())
        for names, size in _UNITS.items()
        if re.fullmatch(names, unit)
    ]
    if any(size <= following for (_, size), (_, following) in pairwise(parts)):
        raise InputError(f"Give one length, apart from any in the reason. {_HOW_LONG}")
    seconds = sum(count * size for count, size in parts)
    if not 60 <= seconds <= LONGEST_BAR_DAYS * _DAY:
        raise InputError("A bar lasts from a minute to a year. Without a length it has no end.")
    return seconds


def parse_rounds(text: str) -> list[int | range]:
    """Any of `21 22`, `#21, #22 and #23`, `21-23`."""
    plain = re.sub(r"#|,|&|\b(?:rounds?|and)\b|[.!]+$", " ", text.lower().strip())
    chosen: list[int | range] = []
    for word in re.sub(r"\s*(?:[-–]|\bto\b)\s*", "-", plain).split() or [""]:
        found = re.fullmatch(r"([0-9]{1,11})(?:-([0-9]{1,11}))?", word)
        if not found or (found[2] and int(found[2]) < int(found[1])):
            raise InputError("Give only the rounds' numbers, as in: void 21 22, or void 21-23.")
        chosen.append(range(int(found[1]), int(found[2]) + 1) if found[2] else int(found[1]))
    return chosen
