"""The rules' refusals as sentences, which every front end shows as they are."""

from bot.features.rounds.rules.round import Refusal
from games.errors import InputError

_SENTENCES = {
    Refusal.CLOSED: "Guessing has closed for this round.",
    Refusal.PLAY_ON: "That game is over. Give the same command again to go on where you left off.",
    Refusal.NOT_INVITED: "That is someone else's round.",
    Refusal.BARRED: "A host has barred you from this server's rounds.",
    Refusal.SUBMITTED_IT: "You submitted this game, so you sit this round out.",
    Refusal.NOT_SEEN_YET: "That round has not been posted yet. Wait for it, or cancel it.",
    Refusal.NOT_LOCKED_YET: (
        "Lock the round on the host's page first, and let the stream delay pass."
    ),
    Refusal.ALREADY_ENDED: "That round is already revealed, and the next has not begun.",
}


def refuse(refusal: Refusal | None) -> None:
    """Raises, if there is one."""
    if refusal:
        raise InputError(_SENTENCES[refusal])
