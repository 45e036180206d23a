"""The phrases that leaderboards, seasons and the weekly post share."""

from dataclasses import dataclass
from datetime import date

from bot.core.words import counted
from bot.discord.text import escape
from bot.features.rounds.rules.guesses import Standing
from bot.features.seasons.rules.seasons import Season
from workers.pictures import Picture

_MEDALS = "🥇🥈🥉"


@dataclass(frozen=True)
class Message:
    """`lines` say what the picture shows, as plain text."""

    text: str
    picture: Picture | None = None
    lines: tuple[str, ...] = ()

    @property
    def alt_text(self) -> str:
        return ". ".join(self.lines)


def season_title(season: Season) -> str:
    return f"Season {season.number}: {season.name}" if season.name else f"Season {season.number}"


def medals(rows: list[Standing]) -> str:
    return " · ".join(
        f"{medal} {escape(row.name)} {row.skill:,.0f}"
        for medal, row in zip(_MEDALS, rows, strict=False)
        if row.is_placed
    )


def page_of(page: int, pages: int) -> str:
    return f"Page {page + 1} of {pages}" if pages > 1 else ""


def against_the_model(server: Standing) -> str:
    return f"**This server against the model:** its median guess {record(server)}."


def record(row: Standing) -> str:
    return f"won {row.wins}, tied {row.ties}, lost {row.losses}"


def rounds_played(row: Standing) -> str:
    return counted(row.rounds, "round")


def season_dates(season: Season) -> list[str]:
    """Empty where its end is not known."""
    first, last = season.first_day, season.last_day
    if last is None:
        return []
    end = f"{last.day} {last:%b %Y}"
    if first == last:
        return [end]
    return [f"{first.day} {first:%b} to {end}" if first else f"last day {end}"]


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
