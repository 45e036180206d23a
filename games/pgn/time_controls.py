"""Time controls as sites, programs and people write them. Only the first period counts."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from games.game import Site, TimeControl

Place = Site | Literal["board"] | None
_DAY = 86400
_UNITS = {
    7 * _DAY: r"weeks?",
    _DAY: r"d(?! ?\d)|days?|d[ií]as?|tag(?:en?)?|jours?|giorn[oi]|dag(?:en|ar)?|dni|д(?:ень|н\w+)",
    3600: r"h|hrs?|hours?|horas?|heures?|or[ae]|std|stunden?|uur|ч|час\w*",
    60: r"m|mn|min[^\W\d]*|мин\w*|м|хв\w*|dk|dakika|'(?!')",
    1: r"s|sec[^\W\d]*|sek[^\W\d]*|seg[^\W\d]*|sn|spm|с|сек\w*|\"|''",
}
_UNIT = "|".join(f"(?P<u{seconds}>{words})" for seconds, words in _UNITS.items())
_AMOUNT = re.compile(rf"(?P<number>\d{{1,7}}(?:\.\d{{1,3}})?)(?:[ -]?(?:{_UNIT})(?![^\W\d]))?")
_SIGNS = str.maketrans(
    dict.fromkeys("’′´`‘", "'") | dict.fromkeys("”″“", '"') | {"½": "0.5", "¼": "0.25", "¾": "0.75"}
)
_MOVE_COUNT = re.compile(
    r"(?<![\d.+])(?:[2-7]\d(?: ?/ ?| in )(?=\d)|[1-7]\d ?(?:moves|mvs|z[üu]ge|coups|jugadas|ход))"
    r"|(?<=[^\W\d]|['\"])/[2-7]\d|(?:from|after|ab) (?:move|zug) \d+"
)
_RESPELLINGS = (
    (r"^1/2(?= ?[+|m])", "0.5"),
    (r"^1/4(?= ?[+|m])", "0.25"),
    (r"(?<=\d)0\.(?=(?:5|25|75) ?h)", "."),  # 1½ hours
    (r"^(\d),(\d{1,2})(?!\d)", r"\1.\2"),
    (r"\b(?:one|an)(?= (?:hour|min|day|week))", "1"),
    (r"\btwo(?= )", "2"),
    (r"(?<![a-z])(g|game|sd|d|delay|i|inc)/(?=\d)", r"\1 "),  # US Chess's G/45 d/5
    (r"^(?!1/|40/)(\d{1,3}) ?[-/, ] ?([12]?\d|30)$", r"\1+\2"),
    (r"\+ ?(?:0?0:){1,2}([0-5]\d)(?![\d:])", r"+\1"),
)
_ONE_MOVE = re.compile(r"^1 ?(?:move )?(?:/|in|per|every) ?(?=\d)")
_PER_MOVE = re.compile(r"(?:per|a|/) ?move|daily|corr")
_DIAL = re.compile(r"(?<![\d:/+])(?:(0?\d):)?(\d{1,3}):([0-5]\d)(?![\d/])")
_BEFORE_A_BONUS = re.compile(r"(?:[+|]|(?<![a-z])(?:d|i|inc\w*|delay|bonus))[ ./:]*$")
_AFTER_A_BONUS = re.compile(r" ?(?:inc|delay|bonus)")
_LONGEST_BONUS = 180
_LONGEST_MINUTES = 150  # 180 is blitz, in seconds.


def is_blank(written: str) -> bool:
    """Whether it says that there was no clock, or says nothing."""
    return bool(re.fullmatch(r"[\W0]*|no.*|un(?:limited|timed|known)|inf.*|n/a", written, re.I))


@lru_cache(maxsize=256)
def parse(written: str, place: Place, first_clock: float | None) -> TimeControl | None:
    text = _tidy(written)
    text, one_move = _ONE_MOVE.subn("", text)
    text, counts_moves = _MOVE_COUNT.subn(" ", text)
    amounts = list(_AMOUNT.finditer(text))
    if not amounts:
        return TimeControl(0, daily=True) if _PER_MOVE.search(text) else None
    base, *rest = amounts
    number, unit = float(base["number"]), _unit(base)
    seconds = number * (unit or 1)
    if (unit or 1) >= _DAY or (seconds >= 3600 and (one_move or _is_per_move(text, seconds))):
        return TimeControl(_whole(seconds), daily=True)
    if one_move:
        return None  # So many seconds a move, which no clock of ours describes.
    if unit == 3600 and rest and text[base.end() : rest[0].start()].strip() in ("", "and"):
        seconds += 60 * float(rest[0]["number"]) if _unit(rest[0]) != 1 else 0
    increment = next((float(each["number"]) for each in rest if _is_a_bonus(text, each)), 0)
    if unit is None and counts_moves and number < 3:
        seconds *= 3600  # 40/2 is in hours.
    elif unit is None:
        is_typed = bool(counts_moves or re.search(r"[^\d.+:/ *]", text) or number % 1)
        if _in_minutes(number, increment, place, first_clock, is_typed):
            seconds *= 60
    return TimeControl(_whole(seconds), _whole(increment)) if seconds or increment else None


def _tidy(written: str) -> str:
    text = unicodedata.normalize("NFKC", written[:200].lower().translate(_SIGNS))
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text)
    return _DIAL.sub(_from_dial, text, count=1)


def _from_dial(dial: re.Match[str]) -> str:
    """1:30:00 and 10:00 are plain. Nobody plays 1:30 at a pace that needs writing down."""
    hours, minutes, seconds = (int(part) for part in dial.groups("0"))
    if dial[1] is None and minutes == 1 and seconds:
        return f"{60 + seconds}m"
    return f"{hours * 3600 + minutes * 60 + seconds}s"


def _unit(amount: re.Match[str]) -> int | None:
    return next((seconds for seconds in _UNITS if amount[f"u{seconds}"]), None)


def _is_per_move(text: str, seconds: float) -> bool:
    return seconds >= _DAY / 2 and ("+" not in text or bool(_PER_MOVE.search(text)))


def _is_a_bonus(text: str, amount: re.Match[str]) -> bool:
    """An increment or a delay, which give a player about as much time as each other."""
    unit = _unit(amount)
    if float(amount["number"]) > _LONGEST_BONUS or unit not in (None, 1):
        return False
    is_marked = _BEFORE_A_BONUS.search(text, 0, amount.start())
    return bool(unit or is_marked or _AFTER_A_BONUS.match(text, amount.end()))


def _in_minutes(
    base: float, increment: float, place: Place, first_clock: float | None, is_typed: bool
) -> bool:
    """People write minutes, as in 3+2 and G/45; sites and programs write seconds."""
    if first_clock and base:
        return first_clock > 8 * base + increment
    if base > _LONGEST_MINUTES or increment % 1:
        return False
    if is_typed or place == "board":
        return True
    if place == "lichess":
        return base < 15
    if place == "chesscom":
        return base < 10 or (base <= 45 and increment >= 5)
    return base not in (60, 120) or increment > 2  # Those two are the sites' bullet.


def _whole(seconds: float) -> float:
    return int(seconds) if seconds % 1 == 0 else seconds
