"""A series' score, so far and at its end."""

from bot.core import words
from bot.core.words import ordinal
from bot.discord.text import escape
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_SHOWN = len(_MEDALS)


def early_ending_heading(round_: Round) -> str:
    played = round_.position - (round_.state is State.CANCELLED)
    return (
        f"**The series ended early at round #{round_.id}, "
        f"after {played} of {round_.options.rounds} games**"
    )


def early_ending(result: Result) -> str:
    """Its players may have asked to be forgotten since."""
    lines = _final_score(result) if result.totals else []
    return "\n".join([early_ending_heading(result.round), *lines])


def series_score(result: Result) -> list[str]:
    series, totals = result.round.series, result.totals
    is_last = not series.live and (
        result.round.position >= series.options.rounds or series.options.rounds == 1
    )
    if not (is_last and totals):
        score = ", ".join(f"{escape(row.name)} {row.points}" for row in totals[:_SHOWN])
        goes_on = series.live and series.mode.break_seconds is not None
        return [f"**Score so far:** {score}"] * bool(totals) + [
            "The next game follows shortly."
        ] * goes_on
    return _final_score(result)


def _final_score(result: Result) -> list[str]:
    totals = result.totals
    winners = [escape(row.name) for row in totals if result.series_place(row) == 1]
    verdict = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share'} the series"
    members = [row for row in totals if row.kind == "discord"]
    if members and result.series_place(members[0]) > 1:
        first = result.series_place(members[0])
        best = (escape(row.name) for row in members if result.series_place(row) == first)
        verdict += f". Best of you: {' and '.join(best)}"
    return [
        f"**Final score: {verdict}**",
        *(
            f"{_MEDALS.get(place := result.series_place(row), ordinal(place))} "
            f"{escape(row.name)}: {words.counted(row.points, 'point')}"
            for row in totals[:_SHOWN]
        ),
    ]
