"""The odds before a game in words, for a terminal or a chat."""

from collections.abc import Callable

from bot.core.words import counted, printable
from models.odds import SPEEDS, Forecast

_WIDEST_USUAL_GAP = 600


def forecast(forecast: Forecast, quote: Callable[[str], str] = printable) -> list[str]:
    white, draw, black = forecast.odds.percents()
    lines = [f"White wins {white}%, draw {draw}%, Black wins {black}% ({forecast.setting})"]
    for color, side in (("White", forecast.white), ("Black", forecast.black)):
        line = f"{color}, {quote(side.name)}" if side.name else color
        line += f": rated {side.rating}" + (" (provisional, so unsure)" * side.provisional)
        if (form := side.form) and form.games:
            line += (
                f"; won {form.wins / form.games:.0%} and drew {form.draws / form.games:.0%} of "
                f"{counted(form.games, 'recent game')} as {color}"
            )
        elif form:
            line += f"; no recent games as {color}"
        lines.append(line)
    if forecast.speed not in SPEEDS:
        lines.append(f"The odds were fitted on few or no {forecast.speed} games: trust them less.")
    if forecast.white.site != forecast.black.site:
        lines.append("Ratings convert only loosely between the sites, so the odds are rough.")
    elif abs(forecast.white.rating - forecast.black.rating) > _WIDEST_USUAL_GAP:
        lines.append("Few games are played across so wide a gap, so the odds are rough.")
    return lines
