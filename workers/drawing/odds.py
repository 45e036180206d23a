"""The odds before a game, as one bar."""

from models.odds import Contender, Forecast
from workers.drawing.canvas import GOLD, MARGIN, MUTED, TEXT, WIDTH, Box, Canvas

_INNER = WIDTH - 2 * MARGIN
_FILLS = ("#f4f5f7", "#7d8492", "#000000")


def draw_odds(forecast: Forecast) -> bytes:
    canvas = Canvas(470)
    _draw_side(canvas, MARGIN, "l", "White", forecast.white)
    _draw_side(canvas, WIDTH - MARGIN, "r", "Black", forecast.black)
    percents = forecast.odds.percents()
    bar, left = Box(MARGIN, 196, _INNER, 64), float(MARGIN)
    for percent, fill in zip(percents, _FILLS, strict=True):
        right = left + bar.width * percent / 100
        canvas.draw.rectangle((left, bar.top, right, bar.bottom), fill, MUTED, 2)
        left = right
    places = ((MARGIN, "l"), (WIDTH / 2, "m"), (WIDTH - MARGIN, "r"))
    labels = ("White wins", "Draw", "Black wins")
    for percent, label, (x, align) in zip(percents, labels, places, strict=True):
        canvas.text((x, 344), f"{percent}%", 72, GOLD, align, bold=True)
        canvas.text((x, 386), label, 32, TEXT, align)
    canvas.text((MARGIN, 446), forecast.setting, 26, MUTED)
    canvas.text((WIDTH - MARGIN, 446), "guesselo", 30, GOLD, "r", bold=True)
    return canvas.png()


def _draw_side(canvas: Canvas, x: int, align: str, color: str, side: Contender) -> None:
    canvas.fitted((x, 76), side.name or color, 46, _INNER / 2 - 20, fallback=color, align=align)
    canvas.text((x, 124), f"{side.rating}{'?' * side.provisional}", 38, TEXT, align)
    if (form := side.form) and form.games:
        rates = f"won {form.wins / form.games:.0%}, drew {form.draws / form.games:.0%}"
        canvas.text((x, 168), f"{rates} of {form.games} as {color}", 28, MUTED, align)
