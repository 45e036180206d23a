"""What the bot owes a channel when a round changes."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from bot.rounds.duels import Duel
from bot.rounds.round import Round
from bot.rounds.state import State


class PostKind(StrEnum):
    """Stored in the outbox, so a value never changes."""

    OPENING = "opening"
    PING = "ping"
    # An edit that brings the opening message up to date.
    REFRESH = "refresh"
    REVEAL = "reveal"
    # Of a series that stops short, whose last reveal gave no winner.
    SERIES_ENDING = "series-ending"
    DUEL_ENDING = "duel-ending"
    # These are about a server.
    WELCOME = "welcome"
    NO_GAME = "no-game"
    SEASON_END = "season-end"
    RECAP = "recap"
    TROUBLE = "trouble"
    # No message: the champion's role is moved.
    CROWN = "crown"


class Lane(IntEnum):
    """Stored in the outbox. Within a lane, a channel gets its posts in the order they were owed."""

    LIVE = 0
    LIVE_EDITS = 1
    BULK = 2
    BULK_EDITS = 3
    # Apart from LIVE, so that a round's reveal never waits behind many duels' posts.
    DUELS = 4


@dataclass(frozen=True)
class Post:
    """`subject` is the id of what it is about. What it says is worked out when it is sent."""

    kind: PostKind
    subject: int
    guild: int
    channel: int
    lane: Lane


_ON_ENTERING = {
    State.OPEN: (PostKind.OPENING,),
    State.REVEALED: (PostKind.REVEAL, PostKind.REFRESH),
}


def post_about(round_: Round, kind: PostKind) -> Post | None:
    """None for a round that has no channel."""
    if round_.series.channel is None:
        return None
    if kind is PostKind.REFRESH:
        lane = Lane.BULK_EDITS if round_.mode.bulk else Lane.LIVE_EDITS
    elif round_.mode.contest:
        lane = Lane.DUELS
    else:
        lane = Lane.BULK if round_.mode.bulk else Lane.LIVE
    return Post(kind, round_.id, round_.guild, round_.series.channel, lane)


def ending_post(duel: Duel) -> Post | None:
    """None while it goes on, and for one that has no channel."""
    if duel.ending is None or duel.channel is None:
        return None
    return Post(PostKind.DUEL_ENDING, duel.id, duel.guild, duel.channel, Lane.DUELS)


def owed_on_entering(state: State) -> tuple[PostKind, ...]:
    return _ON_ENTERING.get(state, (PostKind.REFRESH,))
