"""What a member asked for, read from a command's words."""

import re
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field, TypeAdapter

from bot.discord.typos import nearest
from bot.service.finding import Found
from bot.service.profiles import PROFILE_GAMES
from games.errors import InputError
from games.game import Site, Speed
from models.rating.scales import Scale

_SITE = r"lichess(?:\.org)?|chess\.?com"
_OPTION = (
    rf"(?:--)?(?:scale[:= ]\s*({_SITE}|fide)|game[:= ]\s*#?([1-9]\d{{0,3}})"
    r"|user(?:name)?[:= ]\s*(\S{2,80}))"
)
_LEADING = re.compile(rf"{_OPTION}(?:\s+|$)", re.I)
_TRAILING = re.compile(rf"\s{_OPTION}$", re.I)
_LAST = re.compile(rf"(?:my\s+)?last(?:\s+({_SITE}))?(?:\s+(?:game|one))?(?:\s+(\S+))?", re.I)
_NAME, _LINK = r"([@\w-]+|<@!?\d+>)", r"(\S*chess\.com/\S+)"
_LINK_AND_NAME = re.compile(rf"{_LINK}\s+{_NAME}|{_NAME}\s+{_LINK}")
_SITE_OPTION = re.compile(rf"(?<!\S)(?:--)?(?:site[:= ]|on )\s*({_SITE})(?!\S)", re.I)
_SCALE_OPTION = re.compile(rf"(?<!\S)(?:--)?scale[:= ]\s*({_SITE}|fide)(?!\S)", re.I)
_ANY_SCALE = r"(?:--)?scale[:= ]\s*([a-z.]{2,20})"
_SCALE_AT_AN_END = re.compile(rf"^{_ANY_SCALE}(?!\S)|\s{_ANY_SCALE}$", re.I)
_COUNT = re.compile(r"(?<!\S)(?:last\s+)?(-?\d{1,9})(?:\s+games)?(?!\S)", re.I)
_VERSUS = ("v", "vs", "vs.", "versus", "against", "-")


class Upload(BaseModel):
    url: str
    size: int
    content_type: str


class Quoted(BaseModel):
    """A message that was replied to, forwarded, or picked from a menu."""

    text: str
    files: list[Upload]


class GuessRequest(BaseModel):
    """The game is in the first of `sources` that holds one, unless `last` asks for the latest."""

    kind: Literal["guess"] = "guess"
    sources: list[str] = []
    number: int = 1
    scale: Scale | None = None
    user: str | None = None
    last: bool = False
    site: Site | None = None
    accuracy: bool = False
    files: list[Upload] = []
    quoted: Quoted | None = None
    # Discord makes a file of a long paste, command and all. This is the prefix to look for there.
    prefix: str | None = None
    # Unless the file turns out to begin with a command, it was not meant for the bot.
    is_unaddressed: bool = False
    # Takes the place of long `sources`, once they have been read.
    found: Found | None = None


class PlayerRequest(BaseModel):
    """`site` is where the games were played, and `scale` the one to answer on."""

    user: str | None = None
    site: Site | None = None
    speed: Speed | None = None
    scale: Scale | None = None


class ProfileRequest(PlayerRequest):
    kind: Literal["profile"] = "profile"


class ProgressRequest(PlayerRequest):
    kind: Literal["progress"] = "progress"
    games: int = PROFILE_GAMES


class PredictRequest(BaseModel):
    kind: Literal["predict"] = "predict"
    white: str
    black: str
    site: Site | None = None
    speed: Speed | None = None


Request = GuessRequest | ProfileRequest | ProgressRequest | PredictRequest
REQUESTS: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="kind")])


def site_named(word: str) -> Site:
    return "lichess" if word.lower().startswith("l") else "chesscom"


def site_in(word: str) -> Site | None:
    return site_named(word) if re.fullmatch(_SITE, word, re.I) else None


def _scale_named(word: str) -> Scale:
    return "fide" if word.lower() == "fide" else site_named(word)


def parse_guess_request(text: str) -> GuessRequest:
    """Options may stand before or after the game: `scale chesscom`, `game 2`, `user NAME`."""
    request, text = GuessRequest(), text.strip()
    for _ in range(3):
        if option := _LEADING.match(text) or _TRAILING.search(text, max(0, len(text) - 120)):
            request.scale = _scale_named(option[1]) if option[1] else request.scale
            request.number = int(option[2] or request.number)
            request.user = option[3] or request.user
            text = (text[: option.start()] + text[option.end() :]).strip()
    if unknown := _SCALE_AT_AN_END.search(text if len(text) < 200 else f"{text[:60]} {text[-60:]}"):
        raise _misread(unknown[1] or unknown[2], "A scale is lichess, chesscom or fide.")
    if len(text) < 400 and (last := _LAST.fullmatch(text)):
        if _is_speed(last[2] or ""):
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


def parse_profile_request(text: str) -> ProfileRequest:
    return ProfileRequest(**_player_options(text, bare_site_is="scale"))


def parse_progress_request(text: str) -> ProgressRequest:
    """A number is how many games, so a name that is all digits is written with an @."""
    count, text = _taken(_COUNT, text)
    chosen = _player_options(text, bare_site_is="site")
    return ProgressRequest(**chosen, games=int(count) if count else PROFILE_GAMES)


def parse_link(text: str) -> tuple[Site | None, str | None]:
    site, text = _taken(_SITE_OPTION, text)
    words = [*filter(None, [site]), *text.split()]
    site = next((word for word in words if site_in(word)), None)
    if site:
        words.remove(site)
    if len(words) > 1:
        raise InputError("Give one site and one username, as in: link lichess NAME.")
    return site_named(site) if site else None, next(iter(words), None)


def _player_options(text: str, bare_site_is: Literal["site", "scale"]) -> dict[str, Any]:
    """A site before the name says where the player is. After it, it is what `bare_site_is`."""
    site, text = _taken(_SITE_OPTION, text)
    scale, text = _taken(_SCALE_OPTION, text)
    chosen: dict[str, Any] = {
        "site": site and site_named(site),
        "scale": scale and _scale_named(scale),
    }
    for word in re.sub(r"(?i)(?<!\S)(?:--)?speed[:= ]", " ", text).split():
        if _is_speed(word):
            chosen["speed"] = word.lower()
        elif site_in(word) and "user" in chosen:
            chosen[bare_site_is] = site_in(word)
        elif site_in(word) and not chosen["site"]:
            chosen["site"] = site_in(word)
        elif word.lower() == "fide":
            chosen["scale"] = "fide"
        elif "user" not in chosen:
            chosen["user"] = word
        else:
            raise _misread(
                word,
                "Give one username, then if you like a speed, site chesscom, or a scale: "
                "lichess, chesscom or fide.",
            )
    return chosen


def _misread(word: str, rule: str) -> InputError:
    near = nearest(word, [*get_args(Speed), *get_args(Scale)])
    return InputError(f"Did you mean {near}? {rule}" if near else rule)


def _taken(option: re.Pattern[str], text: str) -> tuple[str | None, str]:
    """The option's value, and the text without it."""
    found = option.search(text)
    return found[1] if found else None, option.sub(" ", text, 1)


def parse_predict_request(text: str) -> PredictRequest:
    site, text = _taken(_SITE_OPTION, text)
    words = re.sub(r",(?!\d{3}\b)", " ", text).split()
    speed: Any = words.pop().lower() if len(words) > 2 and _is_speed(words[-1]) else None
    if len(words) > 2 and words[1].lower() in _VERSUS:
        del words[1]
    if len(words) == 3 and (site_in(words[2]) or site_in(words[0])):
        site = words.pop(2 if site_in(words[2]) else 0)
    if len(words) != 2:
        raise InputError(
            "Name White, then Black, each a player or a rating: predict 1500 1650. "
            "For Chess.com's, add: site chesscom."
        )
    where = site_named(site) if site else None
    return PredictRequest(white=words[0], black=words[1], site=where, speed=speed)


def _is_speed(word: str) -> bool:
    return word.lower() in get_args(Speed)
