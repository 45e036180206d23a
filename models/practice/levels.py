"""A player's level, as the Lichess rating that the move model and the yardstick go by."""

import chess

from games.game import Game
from models.moves.forecast import Forecast
from models.review.choices import Choices
from models.scales import conversion_speed, convert, listed_scale, on_todays_scale


def listed_level(game: Game, side: chess.Color) -> int | None:
    rating, scale = game.player(side).rating, listed_scale(game)
    if not (rating and scale):
        return None
    return convert(on_todays_scale(rating, game), scale, "lichess", conversion_speed(game))


def choices_at(level: int, game: Game, forecast: Forecast) -> Choices:
    scale = forecast.game.scale
    own = convert(level, "lichess", scale, conversion_speed(game))
    return Choices(forecast, scale, (own, own))
