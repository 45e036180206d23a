"""Fits a game's replay and its round to each other."""

import math

# Milliseconds a ply: unhurried, the quickest that can be followed, and the least a GIF allows.
_EASY, _BRISK, _LEAST = 1000, 500, 20
# The rest of a round is for thinking and typing.
_REPLAY_SHARE = 2 / 3
_ROUNDED_TO = 10


def length_for(plies: int, usual_seconds: int) -> int:
    """A round's usual length, or as much more as a long game needs."""
    needed = plies * _BRISK / 1000 / _REPLAY_SHARE
    if needed <= usual_seconds:
        return usual_seconds
    return _ROUNDED_TO * math.ceil(needed / _ROUNDED_TO)


def milliseconds_a_ply(plies: int, seconds: int | None) -> int:
    if seconds is None:
        return _EASY
    fitting = int(1000 * seconds * _REPLAY_SHARE / plies)
    return max(_LEAST, min(_EASY, fitting - fitting % 10))  # A GIF counts in hundredths.
