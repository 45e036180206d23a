"""What is said of bars and voided rounds."""

from collections.abc import Mapping, Sequence

import discord

from bot.core.words import counted
from bot.discord.text import clip, escape

_Anyone = discord.Member | discord.User
_BARS_SHOWN = 25


def rounds_named(rounds: Sequence[int]) -> str:
    *first, last = (f"#{each}" for each in rounds)
    return f"rounds {', '.join(first)} and {last}" if first else f"round {last}"


def voided(rounds: Sequence[int]) -> str:
    verb, their = ("are", "their") if len(rounds) > 1 else ("is", "its")
    named = rounds_named(rounds).capitalize()
    return f"{named} {verb} void, and {their} points are off the boards."


def barring(member: _Anyone, ends: float | None, reason: str) -> str:
    """For the log."""
    return f"barred {member.mention} {_until(ends)}.{_because(reason)}"


def barred(member: _Anyone, ends: float | None, reason: str, games_dropped: int) -> str:
    text = f"{escape(member.display_name)} is barred from rounds and boards {_until(ends)}."
    if games_dropped:
        text += f" I took their {counted(games_dropped, 'game')} out of the queue."
    return text + _because(reason)


def unbarred(member: _Anyone, *, was_barred: bool) -> str:
    return f"{escape(member.display_name)} {'can play again' if was_barred else 'is not barred'}."


def bars(ends: Mapping[int, float | None]) -> str:
    lines = [
        f"{f'<@{member}>' if member > 0 else 'Someone who asked to be forgotten'}, {_until(end)}"
        for member, end in list(ends.items())[:_BARS_SHOWN]
    ]
    if len(ends) > _BARS_SHOWN:
        lines.append(f"…and {len(ends) - _BARS_SHOWN} more.")
    return clip("\n".join(["**Barred**", *lines])) if lines else "Nobody is barred."


def _until(ends: float | None) -> str:
    return f"until <t:{ends:.0f}:f>" if ends else "until a host lifts it"


def _because(reason: str) -> str:
    return f" Reason: {escape(reason)}" if reason else ""
