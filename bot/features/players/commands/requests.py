"""What a member asked about a player, read from a command's words."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from bot.discord.options import (
    SCALE_OPTION,
    SITE_OPTION,
    is_speed,
    misread,
    scale_named,
    site_in,
    site_named,
    taken,
)
from bot.discord.requests import Request, Upload
from bot.features.players.service.profiles import PROFILE_GAMES
from games.errors import InputError
from games.game import Site, Speed
from models.scales import Scale

_COUNT = re.compile(r"(?<!\S)(?:last\s+)?(-?\d{1,9})(?:\s+games)?(?!\S)", re.I)
_VERSUS = ("v", "vs", "vs.", "versus", "against", "-")


class PlayerRequest(Request):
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
    # With these, `user` is a name in them.
    files: tuple[Upload, ...] = ()


class PredictRequest(Request):
    kind: Literal["predict"] = "predict"
    white: str
    black: str
    site: Site | None = None
    speed: Speed | None = None


def parse_profile_request(text: str) -> ProfileRequest:
    return ProfileRequest(**_player_options(text, bare_site_is="scale"))


def parse_progress_request(text: str, files: Sequence[Upload] = ()) -> ProgressRequest:
    """A number is how many games, so a name that is all digits is written with an @."""
    count, text = taken(_COUNT, text)
    chosen = _file_options(text) if files else _player_options(text, bare_site_is="site")
    games = int(count) if count else PROFILE_GAMES
    return ProgressRequest(**chosen, games=games, files=tuple(files))


def _file_options(text: str) -> dict[str, Any]:
    """A name in a file may be several words."""
    scale, text = taken(SCALE_OPTION, text)
    speeds = [word.lower() for word in text.split() if is_speed(word)]
    name = " ".join(word for word in text.split() if not is_speed(word)).strip('"“”')
    speed = speeds[0] if speeds else None
    return {"user": name or None, "speed": speed, "scale": scale and scale_named(scale)}


def _player_options(text: str, bare_site_is: Literal["site", "scale"]) -> dict[str, Any]:
    """A site before the name says where the player is. After it, it is what `bare_site_is`."""
    site, text = taken(SITE_OPTION, text)
    scale, text = taken(SCALE_OPTION, text)
    chosen: dict[str, Any] = {
        "site": site and site_named(site),
        "scale": scale and scale_named(scale),
    }
    for word in re.sub(r"(?i)(?<!\S)(?:--)?speed[:= ]", " ", text).split():
        if is_speed(word):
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
            raise misread(
                word,
                "Give one username, then if you like a speed, site chesscom, or a scale: "
                "lichess, chesscom or fide.",
            )
    return chosen


def parse_predict_request(text: str) -> PredictRequest:
    site, text = taken(SITE_OPTION, text)
    words = re.sub(r",(?!\d{3}\b)", " ", text).split()
    speed: Any = words.pop().lower() if len(words) > 2 and is_speed(words[-1]) else None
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
