"""Where a game was played, which is not always where its PGN was kept."""

import re
from collections.abc import Mapping

from games.game import Site

Tags = Mapping[str, str]
LINK_TAGS = ("site", "link", "gameurl", "chapterurl", "broadcasturl")
_SIDES = ("white", "black")
_LICHESS_ID = re.compile(r"lichess\.org/([A-Za-z0-9]{8})(?:[A-Za-z0-9]{4})?(?:/white|/black)?$")
_CHESSCOM_PATH = re.compile(r"chess\.com/game/((?:live/|daily/)?[0-9]{1,20})")
_A_SITE = re.compile(r"https?://|www\.|lichess|chess\.com", re.I)
# Pages where moves are entered or filed, and no game is played.
_A_NOTEBOOK = re.compile(
    r"lichess\.org/(?:study/|analysis\b|editor\b|paste\b)"
    r"|chess\.com/(?:\w\w/)?(?:analysis(?!/game/(?:live|daily|computer|\d))|library|[ac]/|explorer"
    r"|games/view|classroom|openings)"
    r"|chess-results|chessgames\.com|365chess|chessnoter|idchess|monroi",
    re.I,
)
_A_RELAY = re.compile(r"/broadcast/|/events|livechesscloud|followchess|chessbomb", re.I)
_ONLINE = re.compile(
    r"://|www\.|\w\.(?:com|org|net|io|app|gg|tv|me|co|cc|de|ru|fr|pl|nl|it|es|eu|uk|info|local)\b"
    r"|on-?line|internet|en ligne|en l[ií]nea|онлайн|correspondence|e-?mail|desktop|laptop"
    r"|\b(?:int\W*$|icc|fics|ics|iccf|web|app|pc|bot|ios|discord|zoom|server|corr|engine|imac|fritz"
    r"|scid|shredder|hiarcs|[xw](?:in)?board|computer(?! ?(?:sci|lab|room)))(?![a-z])"
    r"|playchess|tornelo|gameknot|flyordie|chess ?(?:24|kid|tempo|\.?com\b)|red ?hot ?pawn"
    r"|duolingo|localhost|android|iphone|ipad|macbook|droidfish",
    re.I,
)
# "Chess Titans" is a program, and "Riverton Chess Club" a place.
_AN_APP = re.compile(
    r"(?!.*(?:club|cent(?:er|re)|hall|house|room|caf[eé]|academy|school|society|congress|festival"
    r"|association|federation|institute|league|union|,)).*chess",
    re.I,
)
# As databases write a place: "Riga LAT", and "Gaborone BOT". INT is the internet.
_A_TOWN = re.compile(r"[^\W\d][\w '-]+ (?!INT|ICC|ICS|WEB|APP)[A-Z]{3}")
_NOWHERE = re.compile(r"[?\-. ]*|unknown|none|n/?a|local|site", re.I)
_SAYS_SO = re.compile(r"\botb\b|over[ -]the[ -]board", re.I)
_ONLINE_EVENT = re.compile(
    r"\b(?:on-?line|internet|correspondence|iccf|titled (?:tue|arena)|speed chess|4545|tcec"
    r"|computer (?:chess|game)|engine)"
    # Playchess's, whose Site is a room such as "Main Playing Hall".
    r"|^(?:(?:un)?rated game|wertungspartie|freie partie), ?\d",
    re.I,
)
_HOST_OR_SPONSOR = re.compile(r"lichess|chess\.com", re.I)
_A_TOURNAMENT = re.compile(
    r"\bopen\b(?! (?:sicil|game|file|span|ruy|catal|defen|varia))|\b(?:champ|ch\b|congress|league"
    r"|club\b|cup\b|memorial|festival|olympiad|invitational|classic\b|masters\b|quads?\b|swiss\b"
    r"|scholastic|tourn|torne|toernooi|turnaj|kampioen|ch?ampi?[eo]{1,2}nat|fide\b|uscf|ecf\b"
    r"|4ncl|county|interclub|weekender|u\d{2,4}\b)|turnie|meisterschaft|liga\b|mistrzostw"
    r"|турнир|чемпионат|первенство",
    re.I,
)
_ARBITERS_TAGS = (
    *("whitefideid", "blackfideid", "whiteuscf", "blackuscf", "whiteteam", "board", "section"),
    "broadcastname",
)
_CLUB_CONTROL = re.compile(r"g ?/? ?\d|40 ?/|(?:90|5400|7200)(?!\d)", re.I)
_AN_ENGINE = re.compile(
    r"stockfish|komodo|\blc0|leela chess|houdini|rybka|lichess AI|\b(?:fritz|shredder|hiarcs) \d",
    re.I,
)
_CHESSCOM_EVENTS = ("live chess", "let's play!")
_LICHESS_EVENT = re.compile(
    r"(?:rated|casual) (?:(?:ultra)?bullet|blitz|rapid|classical|correspondence) "
    r"(?:game|tournament|swiss)",
    re.I,
)


def site(tags: Tags) -> Site | None:
    event = tags.get("event", "")
    is_relayed = _A_RELAY.search(tags.get("site", ""))
    if event.lower() in _CHESSCOM_EVENTS and _names_no_place(tags) and not is_relayed:
        return "chesscom"
    for name in ("site", "link"):
        value = tags.get(name, "").lower()
        if "chess" not in value or _A_RELAY.search(value) or _A_NOTEBOOK.search(value):
            continue
        if re.search(r"(?<![a-z])chess\.com", value):
            return None if _is_only_kept_there(tags) else "chesscom"
        if "lichess" in value:
            return None if _is_only_kept_there(tags) else "lichess"
    # People take the address out so that nobody can look the game up.
    is_lichess = "utctime" in tags and _LICHESS_EVENT.match(event) and _names_no_place(tags)
    return "lichess" if is_lichess else None


def is_over_the_board(tags: Tags) -> bool:
    if site(tags):
        return False
    place, event = tags.get("site", ""), tags.get("event", "")
    if _SAYS_SO.search(f"{event} {place}"):
        return True
    if _ONLINE_EVENT.search(event) or _has_an_engine(tags):
        return False
    if _A_TOWN.fullmatch(place) and _has_full_names(tags):
        return True
    if _HOST_OR_SPONSOR.search(event) and not _has_a_club_control(tags):
        return False
    if _names_no_place(tags) or _is_only_kept_there(tags):
        is_relayed = any(_A_RELAY.search(tags.get(name, "")) for name in LINK_TAGS)
        return is_relayed or _looks_like_a_tournament(tags)
    if _ONLINE.search(place):
        return False
    return not _AN_APP.match(place) or _looks_like_a_tournament(tags)


def are_on_a_scoresheet(white: str | None, black: str | None) -> bool:
    """Whether either is named as arbiters name players: "Heron, Amber"."""
    return any(re.search(r"[^\W\d], ?[^\W\d]", name or "") for name in (white, black))


def _names_no_place(tags: Tags) -> bool:
    place = tags.get("site", "")
    return bool(_NOWHERE.fullmatch(place) or _A_RELAY.search(place) or _A_NOTEBOOK.search(place))


def _is_only_kept_there(tags: Tags) -> bool:
    """A game that a site imported, relayed or let someone enter may get that site's name."""
    if not _has_full_names(tags) or tags.get("event", "").lower() in _CHESSCOM_EVENTS:
        return False
    return bool(_LICHESS_ID.search(tags.get("site", ""))) or (
        tags.get("site", "").lower().startswith("chess.com")
        # Chess.com relays its online events too, so only a tournament's clock tells them apart.
        and bool(_A_NOTEBOOK.search(tags.get("link", "")) or _has_a_club_control(tags))
    )


def _has_a_club_control(tags: Tags) -> bool:
    return bool(_CLUB_CONTROL.match(tags.get("timecontrol", "")))


def _has_full_names(tags: Tags) -> bool:
    """No username has a space or a comma."""
    return all(re.search(r"[^\W\d]\.?[ ,]+[^\W\d]", tags.get(side, "")) for side in _SIDES)


def _has_an_engine(tags: Tags) -> bool:
    return any(
        _AN_ENGINE.search(tags.get(side, "")) or tags.get(f"{side}type", "").lower() == "program"
        for side in _SIDES
    )


def _looks_like_a_tournament(tags: Tags) -> bool:
    event = tags.get("event", "")
    # An arena may be called anything, but Lichess says what its games did to the ratings.
    if (_LICHESS_EVENT.match(event) or "whiteratingdiff" in tags) and not _has_full_names(tags):
        return False
    is_filed = any(tags.get(name, "")[:1].isdigit() for name in ("round", "whiteelo", "blackelo"))
    return bool(
        any(tags.get(name, "").strip("?-") for name in _ARBITERS_TAGS)
        or _A_TOURNAMENT.search(event)
        or _has_a_club_control(tags)
        or are_on_a_scoresheet(tags.get("white"), tags.get("black"))
        or (_has_full_names(tags) and is_filed)
    )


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
    is_a_sites_game = tags.get("event", "").lower() in _CHESSCOM_EVENTS
    if not links:
        return site(tags) is not None
    return is_a_sites_game or (bool(elsewhere) and not is_signature)


def chesscom_path(tags: Tags) -> str | None:
    found = _CHESSCOM_PATH.search(tags.get("link", ""))
    return found[1] if found else None


def lichess_id(tags: Tags) -> str | None:
    place = tags.get("site", "")
    found = _LICHESS_ID.search(place)
    return found[1] if found and not _A_NOTEBOOK.search(place) else None
