"""The words that end a game in place of a result, as in `15. Resigns` or `Black lost on time`."""

import re
from collections.abc import Mapping

import chess

from games.game import Result

WHITE = r"white|wei(?:ß|ss)|blancs?|blancas|bianco|brancas|wit|белые"
BLACK = r"black|schwarz|noirs?|negras|nero|pretas|zwart|ч[её]рные"
_GIVES_UP = (
    r"resign(?:s|ed|ation)?|res|rsgn|g[ai]ves?\ up|surrender(?:s|ed)?|conced(?:es?|ed)|quits"
    r"|aufgabe|aufgegeben|g(?:ab|ibt)\ auf"
    r"|abandon(?:ne(?:nt)?|a[nm]?)?|abbandon[ao]|(?:se\ )?rinden?|desiste"
    r"|geeft\ op|opgegeven|сдал(?:ся|ись)"
)
_FLAGS = (
    r"(?:los[et]s?|forfeits?)\ on\ time|(?:ran\ )?out\ of\ time"
    r"|time(?:\ ?out|\ forfeit)|flag(?:s|ged|\ fell)"
)
_WINS = r"(?:wins|won|is\ victorious)(?:\ by\ (?:resignation|checkmate)|\ on\ time)?"
_DRAWS = (
    r"(?:game\ )?drawn?"
    r"(?:\ agreed|\ accepted|\ by\ (?:(?:mutual\ )?agreement|(?:threefold\ )?repetition"
    r"|perpetual(?:\ check)?|stalemate|insufficient\ material))?"
    r"|agreed\ (?:a\ )?drawn?|remise?|tablas|nulle|patta|empate|ничья"
)
_LOSES = r"los[et]s?|forfeit(?:s|ed)?|abandoned(?:\ the\ game)?"
_A_SIDE = rf"(?:(?:the|les|las|il|as)\ )?(?:{WHITE}|{BLACK})"
# They must end their sentence, and not as a question does.
_FULL_STOP = (
    r"(?:(?<=,)|(?=[\ \t]*+(?:[.!;:(){}`|*\"\n½•]|[-–—,]+[\ \t]*+(?![^\W\d])|[01]\s?[-–—:/]"
    r"|[\U0001f300-\U0001faff]|gg\b|\Z)))[.!:]*"
)
LAST_WORDS = (
    rf"(?i:(?:and\ )?(?:{_A_SIDE}\ (?:{_GIVES_UP}|{_FLAGS}|{_WINS}|{_LOSES}),?|{_DRAWS})"
    rf"|{_GIVES_UP}|{_FLAGS}|forfeits?|time){_FULL_STOP}"
)
# No word of a name could be a mistyped move.
_NAME = r"(?![a-z]|[KQRBN]x|(?i:castles?|check|mate)\b)[^\W\d_]{3,20}(?:-[^\W\d_]{2,20})?"
_NAMED = re.compile(rf"({_NAME}(?:,?\ {_NAME}){{0,2}})\ ((?i:{_GIVES_UP}|{_FLAGS}))")
NAMED_LAST_WORDS = rf"{_NAME}(?:,?\ {_NAME}){{0,2}}\ (?i:{_GIVES_UP}|{_FLAGS}){_FULL_STOP}"
ON_TIME = re.compile(
    r"(?:wins|won|forfeits?|lost|loses) on time|ran out of time|time forfeit"
    r"|(?:^|\s)(?:out of time|time ?out|(?<=^ )time|flags|flagged|flag fell)\W*$"
)
_REMARK = re.compile(rf"\W*(?:%playeraction )?({LAST_WORDS})")


def side_named(words: str, tags: Mapping[str, str]) -> str | None:
    """Whose name, or part of a name, they start with."""
    named = _NAMED.match(words)
    parts = set(re.findall(r"\w+", named[1].casefold() if named else ""))
    sides = [
        side
        for side in ("white", "black")
        if parts and parts <= set(re.findall(r"\w+", tags.get(side, "").casefold()))
    ]
    return sides[0] if len(sides) == 1 else None


def without_the_name(words: str, tags: Mapping[str, str]) -> str:
    """`Anna resigns` as `white resigns` if the tags know her, or else as `resigns`."""
    named = _NAMED.match(words)
    if not named or re.match(LAST_WORDS, words):
        return words
    return f"{side_named(words, tags) or ''} {named[2]}"


def result_in(words: str, on_move: chess.Color) -> tuple[Result, bool]:
    """The result, and whether the words name a side. If not, it is whoever's turn they take."""
    if re.search(_DRAWS, words, re.I):
        return "1/2-1/2", False
    side = re.search(rf"\b(?:({WHITE})|{BLACK})\b", words, re.I)
    loser = bool(side[1]) != bool(re.search(_WINS, words, re.I)) if side else on_move
    return "0-1" if loser == chess.WHITE else "1-0", bool(side)


def words_in(comment: str) -> str:
    """Those of the comment that an app puts on the last move, if they say how the game ended."""
    words = re.sub(r"\[%(?!playeraction)[^\]]*\]", "", comment[:200])
    found = _REMARK.match(re.sub(r"(?: accept| rep| 50)?\]", ".", words))
    return found[1] if found else ""
