"""Finds what a pasted link points to. Only ids are kept: a user's address is never contacted."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import SplitResult, parse_qs, urlsplit

from games.errors import InputError
from games.game import Site

COPY_THE_PGN = "On the game's Chess.com page, press Share, copy the PGN and send me that."
# An address is ASCII, so an emoji ends it. So does the next address.
_REST = r"(?:(?!https?://|\.\.\.)[\w#$%&'*+,./:;=?@!~-])*"
_URL = re.compile(
    r"(?:(?<![/=])https?://|(?<![\w./@-])|(?<=\.\.))"
    rf"(?:[a-z0-9-]{{1,63}}\.){{1,6}}[a-z]{{2,24}}(?::\d{{1,5}})?[/#?]{_REST}"
    rf"|https?://(?:[\d.]{{7,15}}|localhost)(?::\d{{1,5}})?/{_REST}",
    re.I | re.ASCII,
)
_LICHESS_HOSTS = re.compile(r"(?:.+\.)?lichess1?\.org")  # The second serves its pictures.
_ID = r"[A-Za-z0-9]{8}"
_LICHESS_GAME = re.compile(
    rf"/(?:embed/(?:game/)?|game/export/(?:gif/(?:white/|black/|thumbnail/)?)?)?"
    rf"({_ID})(?:[\w-]{{4}})?(?:\.pgn|\.gif)?(?:/white|/black)?(?:/analysis)?"
)
_STUDY = re.compile(rf"/(?:api/)?study/(?:embed/)?({_ID})(?:/({_ID}))?(?:\.pgn)?")
_BROADCAST = re.compile(rf"/(?:embed/)?broadcast/[^/]+/[^/]+/({_ID})(?:/({_ID}))?")
_CHESSCOM_GAME = re.compile(
    r"(?:/[a-z]{2}(?:-[A-Za-z]{2})?)?(?:/analysis)?"
    r"(?:/game(?:/(live|daily|computer|coach|bot))?|/(live|daily)/game)/(\d{1,20})(?:/\w+)?"
)
_OLD_CHESSCOM_PAGES = {"/livechess/game": "live", "/echess/game": "daily"}
_UNPUBLISHED_GAME = re.compile(
    r"(?:/[a-z]{2}(?:-[A-Za-z]{2})?)?"
    r"/(?:analysis/(?:game|library|collection)|events/[^/]+/[^/]+|games/view|game|[ac])/.+"
)
# As in the app's share text: "Check out this #chess game: Ann vs Bob - <link>".
_NAME = r"([A-Za-z0-9][A-Za-z0-9_-]{1,29})(?: ?\(\d{3,4}\))?"
_PAIRING = re.compile(
    rf"(?<![\w-]){_NAME} (?:vs?\.?|versus|x|contr[aeo]|gegen|tegen|против|kontra) {_NAME}"
    r"[\s:<–—-]*$",
    re.I,
)
_LICHESS_PAGES = {
    *("training", "analysis", "practice", "streamer", "timeline", "features", "insights"),
    *("bookmark", "tournament", "broadcast", "settings", "password", "coordinate", "download"),
}
_PROFILE = re.compile(
    r"(?:(?P<lichess>lichess\.org/@)|chess\.com/(?:[a-z]{2}(?:-[a-z]{2})?/)?"
    r"(?:member|games/archive|stats/(?:overview|live/\w+|daily(?:/chess(?:960)?)?)))/(?P<name>[^/?#]+)",
    re.I,
)
_ARENA = re.compile(rf"(?:(?:https?://)?(?:\w+\.)?lichess\.org/tournament/)?({_ID})(?:[/?#]\S*)?")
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
    """`names` are the players that the link or its share text gives."""

    id: str
    kind: str | None
    names: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class NotAGame:
    """A link that no game can be fetched from, though a page of Chess.com may show one."""

    site: Literal["Lichess", "Chess.com"] | None
    shows_a_game: bool = False

    @property
    def refusal(self) -> str:
        if self.shows_a_game:
            return f"Chess.com does not let bots fetch the game at that link. {COPY_THE_PGN}"
        if self.site:
            return f"That {self.site} link is not a game. Send a game's own link, or its PGN."
        return "That link is not a Lichess or Chess.com game. Send one that is, or the game's PGN."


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
        # A username may end in an underscore; elsewhere one closes italics.
        url = found[0].rstrip(".,;:!?*~'" if "username=" in found[0] else ".,;:!?*~'_")
        parts = urlsplit(url if re.match("https?://", url, re.I) else f"https://{url}")
        link = _link(parts, own_lichess_host)
        before = text[max(0, found.start() - 100) : found.start()]
        if isinstance(link, ChesscomGame) and (pairing := _PAIRING.search(before)):
            link = replace(link, names=(*link.names, *pairing.groups()))
        links.append(link)
    return sorted(dict.fromkeys(links), key=lambda link: isinstance(link, NotAGame))


def username(text: str) -> str | None:
    """A Lichess or Chess.com name, typed bare, with an @ or as a profile link."""
    name = text.strip().strip("<>").rstrip("/")
    if profile := _PROFILE.search(name):
        name = profile["name"]
    name = name.removeprefix("@")
    return name if _USERNAME.fullmatch(name) else None


def profile_site(text: str) -> Site | None:
    """The site whose profile link this is. A bare name tells nothing."""
    profile = _PROFILE.search(text)
    return ("lichess" if profile["lichess"] else "chesscom") if profile else None


def arena_id(text: str) -> str:
    """A Lichess arena, given as its link or its bare id."""
    if found := _ARENA.fullmatch(text.strip().strip("<>")):
        return found[1]
    raise InputError("That is not a Lichess arena. Its link looks like lichess.org/tournament/….")


def checked_name(text: str) -> str:
    if name := username(text):
        return name
    raise InputError("That is not a username: those are letters, digits, - and _.")


def _looks_random(word: str) -> bool:
    if re.fullmatch(r"(?:[a-h][1-8]){2,}|\d+", word):
        return False
    return not (word.isalpha() and (word[1:].islower() or word.isupper()))


def _link(url: SplitResult, own_lichess_host: str | None) -> Link:
    # No path of either site has this punctuation, so it starts the sentence that follows.
    host, path = url.hostname or "", re.split("[,;:!*']", url.path)[0].rstrip("/")
    if host == own_lichess_host or _LICHESS_HOSTS.fullmatch(host):
        return _lichess_link(path)
    if host == "chess.com" or host.endswith(".chess.com"):
        return _chesscom_link(url, path)
    return NotAGame(None)


def _chesscom_link(url: SplitResult, path: str) -> Link:
    query = parse_qs(url.query)
    names = tuple(name for name in query.get("username", [])[:1] if _USERNAME.fullmatch(name))
    if game := _CHESSCOM_GAME.fullmatch(path):
        kind = game[1] or game[2]
        return ChesscomGame(game[3], "computer" if kind in ("coach", "bot") else kind, names)
    if path == "/live" and (old := re.fullmatch(r"g=(\d{1,20})", url.fragment)):
        return ChesscomGame(old[1], "live", names)
    kind = _OLD_CHESSCOM_PAGES.get(path.removesuffix(".html"))
    if kind and (old := re.fullmatch("[0-9]{1,20}", query.get("id", [""])[0])):
        return ChesscomGame(old[0], kind, names)
    return NotAGame("Chess.com", shows_a_game=bool(_UNPUBLISHED_GAME.fullmatch(path)))


def _lichess_link(path: str) -> Link:
    if study := _STUDY.fullmatch(path):
        return LichessStudy(study[1], study[2])
    if broadcast := _BROADCAST.fullmatch(path):
        return LichessStudy(broadcast[1], broadcast[2], is_broadcast=True)
    game = _LICHESS_GAME.fullmatch(path)
    if game and path.split("/")[1] not in _LICHESS_PAGES:
        return LichessGame(game[1])
    return NotAGame("Lichess")
