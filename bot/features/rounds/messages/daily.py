"""What a member is told of the daily game: on guessing, on asking, and to share."""

from bot.core.words import counted, ordinal
from bot.features.rounds.rules.daily import Lean
from bot.features.rounds.rules.points import MOST_POINTS
from bot.features.rounds.service.daily import PayOff, Score, Status

_SHARE_SQUARES = 5
_LEANS = {
    Lean.LOW: "on the low side of",
    Lean.MIDDLE: "in the middle of",
    Lean.HIGH: "on the high side of",
}


def pay_off(told: PayOff) -> list[str]:
    if told.lean:
        crowd = f"📊 You are **{_LEANS[told.lean]}** the {told.others} other guesses so far."
    elif told.others:
        crowd = f"📊 {counted(told.others, 'other guess').capitalize()} so far."
    else:
        crowd = "📊 You are the first to guess today."
    streak = f"🔥 Streak: **{counted(told.streak, 'day')}**"
    if told.streak > 1 and told.streak >= told.best_streak:
        streak += ", your best"
    elif told.best_streak > told.streak:
        streak += f" (your best is {told.best_streak})"
    return [crowd, f"{streak}. The answer comes <t:{round(told.deadline)}:R>."]


def share_line(score: Score) -> str:
    """The reveal's own points and place, with no rating."""
    result, own = score.result, score.own
    miss, model = result.miss(own.guess), result.miss(result.round.model)
    earned, field = own.points or 0, len(result.closest("discord"))
    filled = int(_SHARE_SQUARES * earned / MOST_POINTS + 0.5)
    verdict = "beat" if miss < model else "tied with" if miss == model else "lost to"
    facts = [
        counted(earned, "point"),
        *([f"{ordinal(result.place_of(own))} of {field}"] if field > 1 else []),
        f"{verdict} the model",
        f"streak {score.streak}",
    ]
    squares = "🟩" * filled + "⬜" * (_SHARE_SQUARES - filled)
    return f"guesselo daily {result.round.day} {squares} {' · '.join(facts)}"


def status(state: Status) -> str:
    settings, today = state.settings, state.today
    if today and today.message:
        link = f"https://discord.com/channels/{today.guild}/{today.series.channel}/{today.message}"
        lines = [f"Today's game is open until <t:{round(today.deadline or 0)}:t>: {link}"]
    elif settings.daily_time:
        lines = [f"The next daily game is at {settings.daily_time:%H:%M} ({settings.time_zone})."]
    else:
        lines = ["This server has no daily game. A manager can set one with `/settings daily`."]
    lines.append(f"Your streak: {state.streak}")
    if state.last:
        lines.append(share_line(state.last))
    return "\n".join(lines)
