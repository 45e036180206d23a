"""The Monday post that sums up a server's week."""

from bot.core.words import counted
from bot.discord.text import escape
from bot.features.rounds.rules.round import Round
from bot.features.seasons.messages.figures import (
    against_the_model,
    long_date,
    medals,
    rounds_played,
)
from bot.features.seasons.service.recaps import Recap


def recap_heading(recap: Recap) -> str:
    return f"**The week of {long_date(recap.monday)}**"


def weekly_post(recap: Recap) -> str:
    best, surprise = recap.best, recap.surprise
    miss, answer = abs(best.guess.guess - best.round.answer), surprise.round.answer
    return "\n".join(
        [
            f"{recap_heading(recap)}: {rounds_played(recap.server)}, "
            f"{counted(recap.players, 'player')}",
            *filter(None, [medals(recap.leaders)]),
            f"🎯 **Best guess:** {escape(best.guess.name)} said {best.guess.guess} in "
            f"{_link(best.round)}, {f'off by {miss}' if miss else 'spot on'}.",
            f"😮 **Biggest surprise:** the players of {_link(surprise.round)} were rated {answer}. "
            f"This server said {surprise.guess.guess}, and the model {surprise.round.model}.",
            f"🤖 {against_the_model(recap.server)}",
        ]
    )


def _link(round_: Round) -> str:
    address = f"https://discord.com/channels/{round_.guild}/{round_.series.channel}"
    name = f"round #{round_.id}"
    return f"[{name}](<{address}/{round_.message}>)" if round_.message else name
