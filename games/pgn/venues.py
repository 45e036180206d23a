"""Where a game was played, which is not always where its PGN was kept."""

import re
from collections.abc import Mapping

from games.game import Site

Tags = Mapping[str, str]
LINK_TAGS = ("site", "link", "gameurl", "chapterurl", "broadcasturl")
_LICHESS_ID = re.compile(r"lichess\.org/([A-Za-z0-9]{8})(?:[A-Za-z0-9]{4})?(?:/white|/black)?$")
_CHESSCOM_PATH = re.compile(r"chess\.com/game/((?:live/|daily/)?[0-9]{1,20})")
_A_SITE = re.compile(r"https?://|www\.|lichess|chess\.com", re.I)
# Pages where moves are entered or filed, and no game is played.
_A_NOTEBOOK = re.compile(
    r"lichess\.org/(?:study/|analysis\b|editor\b|paste\b)"
    r"|chess\.com/(?:\w\w/)?(?:analysis(?!/game/(?:live|daily|computer|\d))|library|[ac]/|explorer"
    r"|games/view|classroom|openings)",
    re.I,
)
_A_RELAY = re.compile(r"/broadcast/|/events", re.I)
_ONLINE = re.compile(
    r"://|www\.|\w\.(?:com|org|net|io|app|gg|tv|me|co|cc|de|ru|fr|pl|nl|it|es|eu|uk|info)\b"
    r"|on-?line|internet|en ligne|en l[ií]nea|онлайн|server|correspondence|e-?mail|\bcorr\b"
    r"|\b(?:int|icc|fics|ics|iccf|web|app|pc|bot|ios|discord|zoom)\b|playchess|tornelo|gameknot"
    r"|chess ?(?:24|kid|tempo|cube|friends|base|gui|master|able|\.?com)|red ?hot ?pawn|duolingo"
    r"|computer|desktop|laptop|localhost|android|iphone|ipad|macbook|droidfish|lucas ?chess"
    r"|fritz|scid|shredder|hiarcs|cutechess|[xw](?:in)?board|engine",
    re.I,
)
_NOWHERE = re.compile(r"[?\-. ]*|unknown|none|n/?a|local|site", re.I)
_SAYS_SO = re.compile(r"\botb\b|over[ -]the[ -]board", re.I)


def site(tags: Tags) -> Site | None:
    for name in ("site", "link"):
        value = tags.get(name, "").lower()
        if "chess" not in value or _A_RELAY.search(value):
            continue
        is_filed = _A_NOTEBOOK.search(value)
        if re.search(r"(?<![a-z])chess\.com", value):
            if not is_filed or tags.get("event", "").lower() in ("live chess", "let's play!"):
                return "chesscom"
        elif "lichess" in value and not is_filed:
            return "lichess"
    return None


def is_over_the_board(tags: Tags) -> bool:
    if site(tags):
        return False
    place, event = tags.get("site", ""), tags.get("event", "")
    if _SAYS_SO.search(f"{event} {place}"):
        return True
    if re.search(r"\bonline\b|correspondence|titled tuesday", event, re.I):
        return False
    if _NOWHERE.fullmatch(place) or _A_RELAY.search(place) or _A_NOTEBOOK.search(place):
        is_relayed = any(_A_RELAY.search(tags.get(name, "")) for name in LINK_TAGS)
        return is_relayed or any(name in tags for name in ("whitefideid", "broadcastname"))
    return not _ONLINE.search(place)


def may_be_live(tags: Tags) -> bool:
    """Whether a game without a result came from where games are played."""
    if tags.get("termination", "").lower() == "unterminated":
        return True
    links = [link for name in LINK_TAGS if _A_SITE.search(link := tags.get(name, ""))]
    elsewhere = [link for link in links if not _A_NOTEBOOK.search(link)]
    # Beside a notebook's address, a site's bare name is only its signature.
    is_signature = len(elsewhere) < len(links) and not any(
        re.search(r"\w/\w", link) for link in elsewhere
    )
    is_a_sites_game = tags.get("event", "").lower() in ("live chess", "let's play!")
    return bool(links) and (is_a_sites_game or (bool(elsewhere) and not is_signature))


def chesscom_path(tags: Tags) -> str | None:
    found = _CHESSCOM_PATH.search(tags.get("link", ""))
    return found[1] if found else None


def lichess_id(tags: Tags) -> str | None:
    place = tags.get("site", "")
    found = _LICHESS_ID.search(place)
    return found[1] if found and not _A_NOTEBOOK.search(place) else None
