"""Tells a guess from the rest of what a stream's chat says."""

import re
from contextlib import suppress

from bot.service.round_input import parse_guess
from games.errors import InputError

# Some chat clients append these to get a repeated message past Twitch's filter.
_PADDING = re.compile("[\U000e0000\u034f]")
_COMMAND = re.compile(r"!guess\s*", re.I)
_LEAD_IN = re.compile(r"(?:(?:i think|i say|i guess|my guess is|maybe|like|around|about) )*", re.I)
_MOST_ASIDES = 3
# After a number, these make it a remark about a rating, or no rating at all.
_REMARK = re.compile(
    r"is|isn.?t|are|aren.?t|was|were|would(n.?t)?|will|can(.?t)?|could|do(es)?(n.?t)?|no|not|never"
    r"|too|me|my|here|iq|percent|%|(viewer|sub|bit|dollar|year|day|hour|game|move|point|time)s?",
    re.I,
)


def guess_in(message: str) -> int | None:
    """A number with a few words or emotes after it, or `!guess`, a number and anything."""
    text = " ".join(_PADDING.sub("", message).split())
    if command := _COMMAND.match(text):
        text = text[command.end() :]
    words = _LEAD_IN.sub("", text, count=1).split()
    for length in (2, 1):  # A rating may be written as "1 450".
        if guess := _rating(" ".join(words[:length])):
            return guess if command or _are_asides(words[length:]) else None
    return None


def _are_asides(words: list[str]) -> bool:
    return len(set(words)) <= _MOST_ASIDES and not any(
        _rating(each) or _REMARK.fullmatch(each.strip(",.!?")) for each in words
    )


def _rating(text: str) -> int | None:
    with suppress(InputError):
        return parse_guess(re.sub(r"-?ish\b|[,;:]$", "", text, flags=re.I))
    return None
