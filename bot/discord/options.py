"""Reads a site, a scale or a speed among a typed command's words."""

import re
from typing import get_args

from bot.discord.typos import nearest
from games.errors import InputError
from games.game import Site, Speed
from models.scales import Scale

SCALE_HELP = "Whose rating scale to answer on. Default: the game's own."


SITE = r"lichess(?:\.org)?|chess\.?com"
SITE_OPTION = re.compile(rf"(?<!\S)(?:--)?(?:site[:= ]|on )\s*({SITE})(?!\S)", re.I)
SCALE_OPTION = re.compile(rf"(?<!\S)(?:--)?scale[:= ]\s*({SITE}|fide)(?!\S)", re.I)


def site_named(word: str) -> Site:
    return "lichess" if word.lower().startswith("l") else "chesscom"


def site_in(word: str) -> Site | None:
    return site_named(word) if re.fullmatch(SITE, word, re.I) else None


def scale_named(word: str) -> Scale:
    return "fide" if word.lower() == "fide" else site_named(word)


def misread(word: str, rule: str) -> InputError:
    near = nearest(word, [*get_args(Speed), *get_args(Scale)])
    return InputError(f"Did you mean {near}? {rule}" if near else rule)


def taken(option: re.Pattern[str], text: str) -> tuple[str | None, str]:
    """The option's value, and the text without it."""
    found = option.search(text)
    return found[1] if found else None, option.sub(" ", text, 1)


def is_speed(word: str) -> bool:
    return word.lower() in get_args(Speed)
