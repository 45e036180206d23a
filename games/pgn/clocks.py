"""Clocks from the comments: the time left, or the time spent and the time control."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise

from games.game import TimeControl

Clocks = tuple[float | None, ...]
_TIME = r"\s*+(?:(?:(\d{1,4}):)?(\d{1,4}):)?(\d{1,6}(?:[.,]\d{1,3})?)\s*+"
_LEFT = re.compile(rf"\[\s*%\s*clk{_TIME}\]")
_SPENT = re.compile(rf"\[\s*%\s*emt{_TIME}\]")
_TENTHS_SPENT = re.compile(rf"\[\s*%\s*timestamp{_TIME}\]")
_BARE = re.compile(rf"\A(?=\s*+[\[(]?\d+:\d\d)\s*+[\[(]?{_TIME}(?![\d:])")
_OTHER_TIMES = re.compile(":|emt|timestamp")
_LONGEST_HOURS = 3


def first_clock(comments: Sequence[str], over_the_board: bool) -> float | None:
    """What the first move left, if it can tell a time control's unit."""
    if len(comments) < 2 or (over_the_board and _has_two_parts(_LEFT, comments[1])):
        return None
    return _seconds(_LEFT, comments[1])


def clocks_from(
    comments: Sequence[str], control: TimeControl | None, over_the_board: bool
) -> Clocks | None:
    """Seconds left after each ply. `comments[0]` precedes the first move."""
    comments = comments[1:]
    if not any(comments):
        return None
    if left := _time_left(_LEFT, comments, control, over_the_board):
        return left
    # Most comments without a clock are evals, and need no more searches.
    if not _OTHER_TIMES.search("".join(comments)):
        return None
    if spent := _times(_SPENT, comments):
        return _counted_down(spent, control)
    if tenths := _times(_TENTHS_SPENT, comments):
        return _counted_down([each and each / 10 for each in tenths], control)
    return _from_bare_times(comments, control, over_the_board)


def _from_bare_times(
    comments: Sequence[str], control: TimeControl | None, over_the_board: bool
) -> Clocks | None:
    """A time alone in braces may be the time left, the time spent, or the sum of that so far."""
    times = _time_left(_BARE, comments, control, over_the_board) or ()
    known = [each for each in times if each is not None]
    if len(known) < 0.8 * len(comments):
        return None
    full = control.initial if control else max(*known, 60)
    if min(known[:2]) >= 0.4 * full and sum(known) >= 0.1 * full * len(known):
        return times
    is_a_sum = all(earlier <= later for earlier, later in pairwise(known[::2]))
    return None if is_a_sum else _counted_down(_times(_BARE, comments) or (), control)


def _time_left(
    pattern: re.Pattern[str],
    comments: Sequence[str],
    control: TimeControl | None,
    over_the_board: bool,
) -> Clocks | None:
    times = _times(pattern, comments)
    if times is None:
        return None
    first, comment = next(each for each in zip(times, comments, strict=True) if each[0] is not None)
    if not first or not _has_two_parts(pattern, comment) or first > _LONGEST_HOURS * 60:
        return times
    # 1:29 is hours and minutes where the game is that long.
    if control:
        in_hours = control.initial >= 1200 and 0.6 < first * 60 / control.initial < 1.2
    else:
        in_hours = over_the_board and 45 <= first <= 150
    return _from_hours(pattern, times, comments) if in_hours else times


def _from_hours(pattern: re.Pattern[str], times: Clocks, comments: Sequence[str]) -> Clocks:
    """A chess clock changes to minutes and seconds when it runs low: 0:20, then 19:41."""
    is_low, clocks = [False, False], []
    for ply, (time, comment) in enumerate(zip(times, comments, strict=True)):
        if time is not None and _has_two_parts(pattern, comment):
            is_low[ply % 2] |= time > _LONGEST_HOURS * 60
            time *= 1 if is_low[ply % 2] else 60
        clocks.append(time)
    return tuple(clocks)


def _counted_down(spent: Sequence[float | None], control: TimeControl | None) -> Clocks | None:
    if control is None or control.daily:
        return None
    left, clocks = [control.initial, control.initial], []
    for ply, seconds in enumerate(spent):
        if seconds is None:
            return None
        left[ply % 2] += control.increment - seconds
        clocks.append(round(left[ply % 2], 2))
    return tuple(clocks) if clocks and min(clocks) >= 0 else None


def _times(pattern: re.Pattern[str], comments: Sequence[str]) -> Clocks | None:
    # Bare clock comments repeat across a dump; long ones would only fill the cache.
    read = _remembering(pattern) if max(map(len, comments)) < 24 else partial(_seconds, pattern)
    times = tuple(map(read, comments))
    return times if times.count(None) < len(times) else None


def _has_two_parts(pattern: re.Pattern[str], comment: str) -> bool:
    found = pattern.search(comment)
    return bool(found and found[2] and not found[1] and found[3].isdigit())


def _seconds(pattern: re.Pattern[str], comment: str) -> float | None:
    found = pattern.search(comment)
    if not found:
        return None
    hours, minutes, seconds = found.groups("0")
    return round(int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", ".")), 3)


@cache
def _remembering(pattern: re.Pattern[str]) -> Callable[[str], float | None]:
    return lru_cache(maxsize=16384)(partial(_seconds, pattern))
