"""What a member asked for, read from a command's words and files."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

import discord
from pydantic import BaseModel, Field, TypeAdapter

from bot.discord.replies import DISCONNECTED
from bot.service.readers import Reader
from bot.service.reading import check_size, unpack
from games.errors import InputError, NothingFoundError, ServiceError
from games.game import Site, Speed

_SITE = r"lichess(?:\.org)?|chess\.?com"
_OPTION = (
    rf"(?:--)?(?:scale[:= ]\s*({_SITE})|game[:= ]\s*#?([1-9]\d{{0,3}})"
    r"|user(?:name)?[:= ]\s*(\S{2,80}))"
)
_LEADING = re.compile(rf"{_OPTION}(?:\s+|$)", re.I)
_TRAILING = re.compile(rf"\s{_OPTION}$", re.I)
_LAST = re.compile(rf"(?:my\s+)?last(?:\s+({_SITE}))?(?:\s+(?:game|one))?(?:\s+(\S+))?", re.I)
_LINK_AND_NAME = re.compile(r"(?:(\S*chess\.com/\S+)\s+([@\w-]+)|([@\w-]+)\s+(\S*chess\.com/\S+))")
_MOST_FILES = 3


class GuessRequest(BaseModel):
    """The game is in the first of `sources` that holds one, unless `last` asks for the latest."""

    kind: Literal["guess"] = "guess"
    sources: list[str] = []
    number: int = 1
    scale: Site | None = None
    user: str | None = None
    last: bool = False
    site: Site | None = None
    accuracy: bool = False


class ProfileRequest(BaseModel):
    kind: Literal["profile"] = "profile"
    user: str | None = None
    speed: Speed | None = None
    scale: Site | None = None


class PredictRequest(BaseModel):
    kind: Literal["predict"] = "predict"
    white: str
    black: str
    speed: Speed | None = None


Request = GuessRequest | ProfileRequest | PredictRequest
REQUESTS: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="kind")])


def site_named(word: str) -> Site:
    return "lichess" if word.lower().startswith("l") else "chesscom"


def parse_guess_request(text: str) -> GuessRequest:
    """Options may stand before or after the game: `scale chesscom`, `game 2`, `user NAME`."""
    request, text = GuessRequest(), text.strip()
    for _ in range(3):
        if option := _LEADING.match(text) or _TRAILING.search(text, max(0, len(text) - 120)):
            request.scale = site_named(option[1]) if option[1] else request.scale
            request.number = int(option[2] or request.number)
            request.user = option[3] or request.user
            text = (text[: option.start()] + text[option.end() :]).strip()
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
    chosen: dict[str, Any] = {}
    for word in re.sub(r"(?i)(?<!\S)(?:--)?(?:scale|speed)[:= ]", " ", text).split():
        if _is_speed(word):
            chosen["speed"] = word.lower()
        elif "user" not in chosen:
            chosen["user"] = word
        elif re.fullmatch(_SITE, word, re.I):
            chosen["scale"] = site_named(word)
        else:
            raise InputError("Give one Lichess username, then a speed or a scale if you like.")
    return ProfileRequest(**chosen)


def parse_predict_request(text: str) -> PredictRequest:
    words = re.sub(r",(?!\d{3}\b)", " ", text).split()
    speed: Any = words.pop().lower() if len(words) > 2 and _is_speed(words[-1]) else None
    if len(words) == 3 and words[1].lower() in ("v", "vs", "vs.", "versus", "against", "-"):
        del words[1]
    if len(words) != 2:
        raise InputError(
            "Name White, then Black, each a Lichess user or a rating: predict 1500 1650"
        )
    return PredictRequest(white=words[0], black=words[1], speed=speed)


def _is_speed(word: str) -> bool:
    return word.lower() in get_args(Speed)


async def read_files(
    reader: Reader, attachments: Sequence[discord.Attachment], *, required: bool
) -> list[str]:
    """Their joined text. A picture is passed over, unless nothing else is there to read."""
    texts: list[str] = []
    refusal = None
    for attachment in attachments:
        try:
            if (attachment.content_type or "").startswith(("image/", "video/")):
                raise NothingFoundError(
                    "That file is an image, not text. Send the game as PGN text."
                )
            if len(texts) == _MOST_FILES:
                raise InputError(f"Send {_MOST_FILES} files at most.")
            check_size(attachment.size)
            texts.append(await reader(unpack, await attachment.read()))
        except NothingFoundError as error:
            refusal = refusal or error
        except (discord.HTTPException, *DISCONNECTED) as error:
            raise ServiceError("Discord did not hand over that file. Send it again.") from error
    if refusal and required and not texts:
        raise refusal
    return ["\n\n".join(texts)] if texts else []
