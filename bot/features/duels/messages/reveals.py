"""What the reveal of one game of a duel says."""

from bot.discord.text import escape
from bot.features.duels.messages import duel_messages
from bot.features.duels.rules import Contest, Duel, Ending, Rivalry, closer
from bot.features.rounds.messages.reveal import miss, models_guess
from bot.features.rounds.rules.guesses import MODEL_ID
from bot.features.rounds.rules.results import Result
from workers.pictures import Entrant


def game_lines(result: Result, duel: Duel) -> list[str]:
    lines = []
    for side in duel.sides:
        name = "You" if duel.is_against_the_model else escape(side.name)
        if side.member == MODEL_ID:
            continue
        if made := result.guess_by("discord", side.member):
            void = "" if made.ranked else " It does not count, as they may have seen the ratings."
            lines.append(f"{name} said {made.guess}, {miss(result, made.guess)}.{void}")
        else:
            lines.append(f"{name} did not guess.")
    lines.append(models_guess(result))
    if verdict := verdict_on(result, duel):
        lines.append(f"**{escape(verdict)}.** {duel_messages.score(duel)}")
    return lines


def verdict_on(result: Result, duel: Duel) -> str:
    round_ = result.round
    if duel.ending is Ending.DESERTED and duel.played == round_.position:
        return ""
    taker = closer(duel.guesses_among(result.guesses, round_.model), round_.answer)
    return duel_messages.game_verdict(duel, taker)


def ending_lines(rivalry: Rivalry) -> list[str]:
    """A duel between members ends in a post of its own."""
    if not rivalry.duel.is_against_the_model:
        return []
    if rivalry.duel.ending:
        return [duel_messages.ending(rivalry)]
    is_streak = rivalry.duel.contest is Contest.STREAK
    return (
        [f"Your best streak is {rivalry.best_streak}."] if is_streak and rivalry.best_streak else []
    )


def entrants(result: Result, duel: Duel) -> list[Entrant]:
    guesses = duel.guesses_among(result.guesses, result.round.model)
    return [
        Entrant("You" if duel.is_against_the_model else side.name, guesses.get(side.member))
        for side in duel.sides
        if side.member != MODEL_ID
    ]
