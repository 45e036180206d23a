"""What players of a level choose in each position of a game, by the move model."""

from collections.abc import Sequence

import chess
import numpy as np

from games.game import Game
from models.moves.forecast import Forecast
from models.rating.ratings import Ratings
from models.scales import Scale, conversion_speed, convert, listed_scale

_CHARTED = 4
_USUAL_LEVEL = 1500


class Choices:
    """At each mover's level: White's and Black's `levels`, which are on the game's own `scale`."""

    def __init__(self, forecast: Forecast, scale: Scale, levels: tuple[int, int]) -> None:
        self.scale, self._forecast = scale, forecast
        self._chances = forecast.chances(*levels)

    def played_at(self, level: int) -> list[float]:
        """How often players of that level choose each of the game's moves."""
        pairs = zip(self._forecast.chances(level), self._forecast.played, strict=True)
        return [float(chances[played]) for chances, played in pairs]

    def played(self, ply: int) -> float:
        return float(self._chances[ply, self._forecast.played[ply]])

    def usual(self, ply: int) -> str:
        return self._forecast.legal_at(ply, int(self._chances[ply].argmax()))

    def of(self, ply: int) -> dict[str, float]:
        """Every legal move, the likeliest first."""
        pairs = zip(self._forecast.legal(ply), self._chances[ply].tolist(), strict=False)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))

    def by_rating(
        self, levels: Sequence[int], better: Sequence[str | None]
    ) -> list[dict[str, tuple[int, ...]]]:
        """For each ply, in thousandths: the move played, the better one, and the most popular."""
        shares = np.stack([self._forecast.chances(level) for level in levels], axis=-1)
        charts = []
        for ply, rows in enumerate(shares):
            legal = self._forecast.legal(ply)
            wanted = [int(self._forecast.played[ply])]
            wanted += [row for row, move in enumerate(legal) if move == better[ply]]
            wanted += np.argsort(-rows[: len(legal)].max(axis=1))[:_CHARTED].tolist()
            charts.append(
                {
                    legal[row]: tuple(round(1000 * each) for each in rows[row].tolist())
                    for row in list(dict.fromkeys(wanted))[:_CHARTED]
                }
            )
        return charts


def choices_in(
    game: Game, forecast: Forecast, ratings: Ratings | None, level: int | None
) -> Choices:
    """At the guessed ratings. Without a guess: at `level`, a Lichess rating, else as listed."""
    if ratings:
        return Choices(forecast, ratings.scale, (ratings.white.guess, ratings.black.guess))
    scale, speed = forecast.game.scale, conversion_speed(game)

    def own(color: chess.Color) -> int:
        listed = None if level else game.player(color).rating
        source = (listed_scale(game) if listed else None) or "lichess"
        return convert(level or listed or _USUAL_LEVEL, source, scale, speed)

    return Choices(forecast, scale, (own(chess.WHITE), own(chess.BLACK)))
