"""What the bot owes a channel when a round changes."""

from enum import StrEnum

from bot.core.posts import Lane, Post
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State


class PostKind(StrEnum):
    """Stored in the outbox, so a value never changes."""

    OPENING = "opening"
    PING = "ping"
    # An edit that brings the opening message up to date.
    REFRESH = "refresh"
    REVEAL = "reveal"
    # Of a series that stops short, whose last reveal gave no winner.
    SERIES_ENDING = "series-ending"
    # The pool had no game for a round that waited for one.
    NO_GAME = "no-game"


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
    elif round_.mode.head_to_head:
        lane = Lane.LIVE_MANY
    else:
        lane = Lane.BULK if round_.mode.bulk else Lane.LIVE
    return Post(kind, round_.id, round_.guild, round_.series.channel, lane)


def owed_on_entering(state: State) -> tuple[PostKind, ...]:
    return _ON_ENTERING.get(state, (PostKind.REFRESH,))
