"""The rules' refusals as sentences, which every front end shows as they are."""

from bot.rounds.round import Refusal
from bot.rounds.stock import MAX_PLIES, MIN_PLIES, Flaw, flaw_in
from games.errors import InputError
from games.game import Game
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING

_SENTENCES = {
    Refusal.CLOSED: "Guessing has closed for this round.",
    Refusal.PLAY_ON: "That game is over. Use /streak or /duel again to go on where you left off.",
    Refusal.NOT_INVITED: "That is someone else's round.",
    Refusal.BARRED: "A host has barred you from this server's rounds.",
    Refusal.SUBMITTED_IT: "You submitted this game, so you sit this round out.",
    Refusal.NOT_SEEN_YET: "That round has not been posted yet. Wait for it, or cancel it.",
    Refusal.NOT_LOCKED_YET: (
        "Lock the round on the host's page first, and let the stream delay pass."
    ),
    Refusal.ALREADY_ENDED: "That round is already revealed, and the next has not begun.",
}
_FLAWS = {
    Flaw.NOT_STANDARD: "it is not standard chess from the usual start",
    Flaw.ENGINE_ACCOUNT: "an engine account played in it",
    Flaw.UNRATED: "it lacks a player's rating",
    Flaw.RATING_OUT_OF_RANGE: f"a player's rating is outside {LOWEST_RATING} to {HIGHEST_RATING}",
    Flaw.PROVISIONAL: "a player's rating is provisional",
    Flaw.TOO_SHORT: f"it is shorter than {MIN_PLIES // 2} moves",
    Flaw.TOO_LONG: f"it is longer than {MAX_PLIES // 2} moves",
    Flaw.NO_RESULT: "it has no result",
}


def refuse(refusal: Refusal | None) -> None:
    """Raises, if there is one."""
    if refusal:
        raise InputError(_SENTENCES[refusal])


def why_unfit(game: Game) -> str | None:
    flaw = flaw_in(game)
    return _FLAWS[flaw] if flaw else None
