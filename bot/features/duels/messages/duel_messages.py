"""What is said of challenges, duels and streaks. None of it tells a game's answer."""

from bot.core import words
from bot.discord.text import escape
from bot.features.duels.rules import STREAK_LIVES, Contest, Duel, Ending, HeadToHead, Rivalry, Side
from bot.features.duels.service.duels import Career
from bot.features.rounds.rules.guesses import MODEL_ID
from models.scales import SCALE_NAMES

_RIVALS_LISTED = 8


def challenge(rivalry: Rivalry) -> str:
    duel = rivalry.duel
    lines = [
        f"<@{duel.rival.member}>, **{_name(duel.challenger)} challenges you to a duel:** "
        f"{_terms(duel)}.",
        "You both guess the players' rating in the same games, and the closer guess takes each.",
        *_record(rivalry),
        f"The challenge runs out <t:{round(duel.expires)}:R>.",
    ]
    return "\n".join(lines)


def accepted(duel: Duel) -> str:
    return f"{_name(duel.rival)} accepted {_name(duel.challenger)}'s challenge: {_terms(duel)}."


def declined(duel: Duel, member: int) -> str:
    if member == duel.challenger.member:
        return f"{_name(duel.challenger)} took back a challenge to {_name(duel.rival)}."
    return f"{_name(duel.rival)} declined {_name(duel.challenger)}'s challenge."


def before_a_game(duel: Duel, position: int) -> str:
    """The first game of a duel calls both members to it."""
    if duel.contest is Contest.STREAK and position == 1:
        return f"Beat the model as often as you can before it beats you {STREAK_LIVES} times."
    if duel.is_against_the_model:
        return "The closer guess takes each game." if position == 1 else score(duel)
    if position == 1:
        return f"<@{duel.challenger.member}> against <@{duel.rival.member}>"
    if duel.played >= position:  # The score has moved on since this game.
        return f"{_name(duel.challenger)} against {_name(duel.rival)}"
    return score(duel)


def score(duel: Duel) -> str:
    own, rival = duel.sides
    if duel.contest is Contest.STREAK:
        lives = "1 life" if duel.lives == 1 else f"{duel.lives or 'no'} lives"
        return f"{words.counted(own.wins, 'win')}, {lives} left"
    if duel.is_against_the_model:
        return f"You {own.wins}–{rival.wins} the model"
    return f"{_name(own)} {own.wins}–{rival.wins} {_name(rival)}"


def game_verdict(duel: Duel, taker: int | None) -> str:
    """Names are not escaped, since pictures show it too."""
    side = duel.side(taker)
    if side is None:
        return "This game is drawn"
    if duel.is_against_the_model and side.member != MODEL_ID:
        return "You take this game"
    return f"{side.name} takes this game"


def ending_heading(duel: Duel) -> str:
    return f"**Duel #{duel.series} is over:"


def ending(rivalry: Rivalry) -> str:
    duel = rivalry.duel
    if duel.contest is Contest.STREAK:
        return _streak_ending(duel.challenger.wins, rivalry.best_streak)
    heading = "**The duel is over:" if duel.is_against_the_model else ending_heading(duel)
    return "\n".join([f"{heading} {_outcome(duel)}.**", *_record(rivalry)])


def career(own: Career, *, is_in_a_server: bool) -> str:
    lines = [
        f"Against {'the model' if each.rival.member == MODEL_ID else _name(each.rival)}: "
        f"{_tally(each)}"
        for each in own.records[:_RIVALS_LISTED]
    ]
    if own.best_streak:
        lines.append(f"Best streak: {words.counted(own.best_streak, 'win')}")
    where = " here" if is_in_a_server else ""
    return "\n".join(
        [
            "**Your duels**",
            *(lines or [f"You have finished none{where} yet."]),
            "`/duel` challenges a friend or the model. `/more streak` goes on until the model "
            "has "
            f"beaten you {STREAK_LIVES} times.",
        ]
    )


def _name(side: Side) -> str:
    return escape(side.name)


def _terms(duel: Duel) -> str:
    options = duel.options
    kind = " ".join(filter(None, (options.site and SCALE_NAMES[options.site], options.speed)))
    length = f"best of {options.rounds}" if options.rounds > 1 else "one game"
    return f"{length}, {kind}" if kind else length


def _outcome(duel: Duel) -> str:
    if duel.ending is Ending.DESERTED:
        why = (
            "the first game needs a fair guess from both"
            if duel.played == 1
            else "neither of you guessed"
        )
        return f"{why}, so it does not count"
    if duel.ending is Ending.STOPPED:
        return "I could not bring you the next game, so it does not count"
    winner = duel.side(duel.winner)
    if winner is None:
        return f"a draw, {duel.challenger.wins}–{duel.rival.wins}"
    loser = duel.other_than(winner.member)
    if duel.is_against_the_model:
        wins, resigner = "the model wins" if winner.member == MODEL_ID else "you win", "you"
    else:
        wins, resigner = f"{_name(winner)} wins", _name(loser)
    if duel.ending is Ending.RESIGNED:
        return f"{resigner} resigned, and {wins}"
    return f"{wins} {winner.wins}–{loser.wins}"


def _streak_ending(wins: int, best: int | None) -> str:
    text = f"**Your streak ends with {words.counted(wins, 'win')}.**"
    if wins > (best or 0):
        return f"{text} That is a new personal best" + (f", up from {best}." if best else ".")
    if best:
        return f"{text} " + ("That equals your best." if wins == best else f"Your best is {best}.")
    return text


def _record(rivalry: Rivalry) -> list[str]:
    duel, record = rivalry.duel, rivalry.record
    if not record.duels:
        return []
    if duel.is_against_the_model:
        return [f"Your duels with the model: {_tally(record)}."]
    drawn = f", {record.draws} drawn" if record.draws else ""
    return [
        f"Duels won: {_name(duel.challenger)} {record.wins}, "
        f"{_name(duel.rival)} {record.losses}{drawn}."
    ]


def _tally(record: HeadToHead) -> str:
    drawn = f"drew {record.draws}, " if record.draws else ""
    return f"won {record.wins}, {drawn}lost {record.losses}"
