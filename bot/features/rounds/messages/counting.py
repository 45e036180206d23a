"""Whether a round counts for the leaderboards, and why not."""

from bot.core.words import counted
from bot.features.rounds.rules.fairness import Unfair
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.round import Round

_REASONS = {
    Unfair.UNCHECKED_RATINGS: "its ratings are from a PGN that no host has approved",
    Unfair.TOO_SHORT: "it is too short for everyone to join in",
    Unfair.SECLUDED: "it is in a private channel or thread",
}
SITTING_OUT = (
    "You had your data deleted during this season, so your points go to the week's and all-time "
    "boards only."
)


def beforehand(round_: Round) -> list[str]:
    if round_.mode.invited_only:
        return []
    if why := _why_not(round_):
        return [f"Just for fun, and off the leaderboards: {why}."]
    return ["Counts for the leaderboards."]


def afterwards(result: Result) -> list[str]:
    """Nothing, if it counted."""
    if not result.is_off_the_boards:
        return []
    least = counted(result.round.mode.fair_seconds // 60, "minute")
    why = _why_not(result.round) or f"it ended within {least}"
    return [f"This round stays off the leaderboards: {why}."]


def _why_not(round_: Round) -> str | None:
    if round_.options.band:
        return "its band tells half the answer"
    return _REASONS[round_.unfair] if round_.unfair else None
