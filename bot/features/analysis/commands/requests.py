"""What a member asked for, read from a command's words."""

import re
from typing import Literal

from pydantic import BaseModel, Field

from bot.core.finding import Found
from bot.discord.options import SITE, is_speed, misread, scale_named, site_named
from bot.discord.requests import Request, Upload
from games.errors import InputError
from games.game import Site
from models.scales import Scale

_OPTION = (
    rf"(?:--)?(?:scale[:= ]\s*({SITE}|fide)|game[:= ]\s*#?([1-9]\d{{0,3}})"
    r"|user(?:name)?[:= ]\s*(\S{2,80}))"
)
_LEADING = re.compile(rf"{_OPTION}(?:\s+|$)", re.I)
_TRAILING = re.compile(rf"\s{_OPTION}$", re.I)
_LAST = re.compile(rf"(?:my\s+)?last(?:\s+({SITE}))?(?:\s+(?:game|one))?(?:\s+(\S+))?", re.I)
_NAME, _LINK = r"([@\w-]+|<@!?\d+>)", r"(\S*chess\.com/\S+)"
_LINK_AND_NAME = re.compile(rf"{_LINK}\s+{_NAME}|{_NAME}\s+{_LINK}")
_ANY_SCALE = r"(?:--)?scale[:= ]\s*([a-z.]{2,20})"
_SCALE_AT_AN_END = re.compile(rf"^{_ANY_SCALE}(?!\S)|\s{_ANY_SCALE}$", re.I)


class Quoted(BaseModel):
    """A message that was replied to, forwarded, or picked from a menu."""

    text: str
    files: list[Upload]


class GuessRequest(Request):
    """The game is in the first of `sources` that holds one, unless `last` asks for the latest."""

    kind: Literal["guess"] = "guess"
    sources: list[str] = Field(default_factory=list)
    number: int = 1
    scale: Scale | None = None
    user: str | None = None
    last: bool = False
    site: Site | None = None
    accuracy: bool = False
    files: list[Upload] = Field(default_factory=list)
    quoted: Quoted | None = None
    # Discord makes a file of a long paste, command and all. This is the prefix to look for there.
    prefix: str | None = None
    # Takes the place of long `sources`, once they have been read.
    found: Found | None = None


def parse_guess_request(text: str) -> GuessRequest:
    """Options may stand before or after the game: `scale chesscom`, `game 2`, `user NAME`."""
    request, text = GuessRequest(), text.strip()
    for _ in range(3):
        if option := _LEADING.match(text) or _TRAILING.search(text, max(0, len(text) - 120)):
            request.scale = scale_named(option[1]) if option[1] else request.scale
            request.number = int(option[2] or request.number)
            request.user = option[3] or request.user
            text = (text[: option.start()] + text[option.end() :]).strip()
    if unknown := _SCALE_AT_AN_END.search(text if len(text) < 200 else f"{text[:60]} {text[-60:]}"):
        raise misread(unknown[1] or unknown[2], "A scale is lichess, chesscom or fide.")
    if len(text) < 400 and (last := _LAST.fullmatch(text)):
        if is_speed(last[2] or ""):
            raise InputError(
                "“last” takes your latest game of any speed. For another, send its link."
            )
        request.last, request.user = True, last[2] or request.user
        request.site = site_named(last[1]) if last[1] else None
    elif re.fullmatch(r"#?[1-9]\d?", text):
        request.number = int(text.lstrip("#"))
    elif re.fullmatch(r"\d{3,4}", text):
        raise InputError(
            "To guess in a round, press its Guess button: that keeps your guess private."
        )
    elif len(text) < 400 and (pair := _LINK_AND_NAME.fullmatch(text)):
        request.sources, request.user = [pair[1] or pair[4]], request.user or pair[2] or pair[3]
    elif text:
        request.sources = [text]
    return request
