"""What the bot owes a channel."""

from dataclasses import dataclass
from enum import IntEnum


class Lane(IntEnum):
    """Stored in the outbox. Within a lane, a channel gets its posts in the order they were owed."""

    LIVE = 0
    LIVE_EDITS = 1
    BULK = 2
    BULK_EDITS = 3
    # As urgent as LIVE, which must never wait behind these, since they may come by the hundred.
    LIVE_MANY = 4


@dataclass(frozen=True)
class Post:
    """`subject` is the id of what it is about. What it says is worked out when it is sent.

    Its `kind` is stored, and names the feature's function that sends it, so it never changes.
    """

    kind: str
    subject: int
    guild: int
    channel: int
    lane: Lane
