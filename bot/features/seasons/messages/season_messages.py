"""What is said and shown of seasons and their champions."""

from collections import Counter

from bot.core.words import counted
from bot.discord.text import escape
from bot.features.seasons.messages.figures import (
    Message,
    long_date,
    medals,
    record,
    rounds_played,
    season_dates,
    season_title,
)
from bot.features.seasons.rules.seasons import Season
from bot.features.seasons.service.seasons import Champion, Summary
from workers.pictures import PodiumPicture, PodiumStep


def terms(season: Season) -> str:
    return f"{_end(season)} A place takes {counted(season.least_rounds, 'round')}."


def _end(season: Season) -> str:
    if season.last_day is None:
        return "It runs until a host starts the next."
    text = f"Its last day is {season.last_day:%A} {long_date(season.last_day)}."
    if every := season.every:
        length = counted(every.count, every.unit) if every.count > 1 else every.unit
        text += f" Seasons repeat every {length}."
    return text


def running_season(summary: Summary, reigning: Champion | None) -> str:
    lines = [f"**{escape(season_title(summary.season))}**", terms(summary.season)]
    if summary.podium:
        lines.append(f"Leading, of {counted(summary.players, 'player')}: {medals(summary.podium)}")
    elif summary.players:
        lines.append(f"{counted(summary.players, 'player')} so far, and no place taken yet.")
    else:
        lines.append("Nobody has played in it yet. Start with `/round`.")
    if reigning:
        name, number = escape(reigning.standing.name), reigning.season.number
        lines.append(f"Reigning champion: **{name}**, of season {number}.")
    return "\n".join(lines)


def closing_heading(season: Season) -> str:
    return f"🏆 **{escape(season_title(season))} is over.**"


def closed_season(summary: Summary) -> Message:
    heading, podium = closing_heading(summary.season), summary.podium
    if not summary.players:
        return Message(f"**{escape(season_title(summary.season))}** had no players.")
    if not podium:
        least = counted(summary.season.least_rounds, "round")
        return Message(
            f"{heading} It has no champion: nobody played the {least} that a place takes."
        )
    champion, model = podium[0], summary.model
    text = [f"{heading} The champion is **{escape(champion.name)}**.", medals(podium)]
    facts = []
    if model and model.is_placed:
        ahead = counted(model.rank - 1, "player") if model.rank > 1 else "Nobody"
        facts.append(f"{ahead} finished ahead of the model, which had {model.skill:.0f} a round")
    if summary.server:
        facts.append(f"The crowd against the model: {record(summary.server)}")
    rounds = [rounds_played(summary.server)] if summary.server else []
    picture = PodiumPicture(
        season_title(summary.season),
        " · ".join([*season_dates(summary.season), counted(summary.players, "player"), *rounds]),
        [PodiumStep(row.name, round(row.skill), rounds_played(row)) for row in podium],
        facts,
    )
    places = [f"{row.rank}. {row.name}: {row.skill:.0f} points a round" for row in podium]
    return Message("\n".join(text), picture, (*places, *facts))


def champions(found: list[Champion]) -> str:
    if not found:
        return (
            "No season has had a champion yet. A host gives this one an end with "
            "`/host season set`."
        )
    titles = Counter(each.standing.member for each in found)
    lines = ["**Champions**"]
    for each in found:
        best, count = each.standing, titles.pop(each.standing.member, 0)
        lines.append(
            f"{escape(season_title(each.season))} · **{escape(best.name)}** {best.skill:.0f}"
            + (f" ({count} of these titles)" if count > 1 else "")
        )
    return "\n".join([*lines, "-# `/leaderboard` with a season's number brings back its board."])
