"""Whether a round can count for the leaderboards, as far as that is known when it opens."""

from enum import StrEnum

from bot.features.rounds.rules.modes import MEMBERS_MODES, Mode
from bot.features.servers.rules.options import Options


class Unfair(StrEnum):
    """Stored with the round, so a value never changes."""

    UNCHECKED_RATINGS = "unchecked"
    TOO_SHORT = "short"
    SECLUDED = "private"


def unfairness(
    mode: Mode, options: Options, *, is_checked: bool, usual_seconds: int
) -> Unfair | None:
    """A length that the server's managers chose is one that its members expect."""
    if not mode.ranked:
        return None
    if not is_checked:
        return Unfair.UNCHECKED_RATINGS
    by_a_member = mode in MEMBERS_MODES  # Its starter may have been forgotten since.
    if by_a_member and options.seconds and options.seconds < min(mode.fair_seconds, usual_seconds):
        return Unfair.TOO_SHORT
    return Unfair.SECLUDED if options.secluded else None
