"""Finds what a pasted link points to. Only ids are kept: a user's address is never contacted."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import SplitResult, urlsplit

from games.errors import InputError

_URL = re.compile(
    r"(?<![\w./@-])(?:https?://)?(?:[a-z0-9-]{1,63}\.){1,6}[a-z]{2,24}(?::\d{1,5})?(?:[/#?][^\s<>|`\"“”()\[\]]*)"
    r"|https?://[\d.]{7,15}(?::\d{1,5})?/[^\s<>|`\"“”()\[\]]*|https?://localhost(?::\d{1,5})?/\S*",
    re.I,
)
_ID = r"[A-Za-z0-9]{8}"
_LICHESS_GAME = re.compile(
    rf"/(?:embed/(?:game/)?|game/export/(?:gif/(?:white/|black/|thumbnail/)?)?)?"
    rf"({_ID})(?:[\w-]{{4}})?(?:\.pgn|\.gif)?(?:/white|/black)?(?:/analysis)?"
)
_STUDY = re.compile(rf"/(?:api/)?study/(?:embed/)?({_ID})(?:/({_ID}))?(?:\.pgn)?")
_BROADCAST = re.compile(rf"/(?:embed/)?broadcast/[^/]+/[^/]+/({_ID})(?:/({_ID}))?")
_CHESSCOM_GAME = re.compile(
    r"(?:/[a-z]{2}(?:-[A-Za-z]{2})?)?(?:/analysis)?"
    r"(?:/game(?:/(live|daily|computer))?|/(live|daily)/game)/(\d{1,20})(?:/\w+)?"
)
_LICHESS_PAGES = {
    *("training", "analysis", "practice", "streamer", "timeline", "features", "insights"),
    *("bookmark", "tournament", "broadcast", "settings", "password", "coordinate", "download"),
}
_USERNAME = re.compile(r"[A-Za-z0-9][\w-]{1,29}", re.ASCII)


@dataclass(frozen=True)
class LichessGame:
    id: str


@dataclass(frozen=True)
class LichessStudy:
    """A broadcast round is a study too."""

    id: str
    chapter: str | None
    is_broadcast: bool = False


@dataclass(frozen=True)
class ChesscomGame:
    id: str
    kind: str | None


@dataclass(frozen=True)
class NotAGame:
    site: Literal["Lichess", "Chess.com"] | None


GameLink = LichessGame | LichessStudy | ChesscomGame
Link = GameLink | NotAGame


def find_links(text: str, own_lichess_host: str | None = None) -> list[Link]:
    """The distinct links in a text, games first."""
    text = re.sub("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]", "", text)
    bare = text.strip().strip("`<>|\"'")
    if re.fullmatch(rf"{_ID}(?:[A-Za-z0-9]{{4}})?", bare) and _looks_random(bare):
        return [LichessGame(bare[:8])]
    links = []
    for found in _URL.finditer(text):
        url = found[0].rstrip(".,;:!?*_~'…")
        parts = urlsplit(url if re.match("https?://", url, re.I) else f"https://{url}")
        links.append(_link(parts, own_lichess_host))
    return sorted(dict.fromkeys(links), key=lambda link: isinstance(link, NotAGame))


def username(text: str) -> str | None:
    """A Lichess or Chess.com name, typed bare, with an @ or as a profile link."""
    name = text.strip().strip("<>").rstrip("/")
    if profile := re.search(r"(?:lichess\.org/@|chess\.com/member)/([^/?#]+)", name, re.I):
        name = profile[1]
    name = name.removeprefix("@")
    return name if _USERNAME.fullmatch(name) else None


def checked_name(text: str) -> str:
    if name := username(text):
        return name
    raise InputError("That is not a username: those are letters, digits, - and _.")


def _looks_random(word: str) -> bool:
    if re.fullmatch(r"(?:[a-h][1-8]){2,}|\d+", word):
        return False
    return not (word.isalpha() and (word[1:].islower() or word.isupper()))


def _link(url: SplitResult, own_lichess_host: str | None) -> Link:
    host, path = url.hostname or "", url.path.rstrip("/")
    if host in ("lichess.org", own_lichess_host) or host.endswith(".lichess.org"):
        return _lichess_link(path)
    if host == "chess.com" or host.endswith(".chess.com"):
        if game := _CHESSCOM_GAME.fullmatch(path):
            return ChesscomGame(game[3], game[1] or game[2])
        if path == "/live" and (old := re.fullmatch(r"g=(\d{1,20})", url.fragment)):
            return ChesscomGame(old[1], "live")
        return NotAGame("Chess.com")
    return NotAGame(None)


def _lichess_link(path: str) -> Link:
    if study := _STUDY.fullmatch(path):
        return LichessStudy(study[1], study[2])
    if broadcast := _BROADCAST.fullmatch(path):
        return LichessStudy(broadcast[1], broadcast[2], is_broadcast=True)
    game = _LICHESS_GAME.fullmatch(path)
    if game and path.split("/")[1] not in _LICHESS_PAGES:
        return LichessGame(game[1])
    return NotAGame("Lichess")
