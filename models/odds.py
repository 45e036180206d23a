"""Win, draw and loss odds before a game: a multinomial logistic model, fitted on Lichess games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from pydantic import BaseModel

from games.game import SITE_NAMES, Site, Speed
from models.shipped import ODDS_MODEL

SPEEDS = ("bullet", "blitz", "rapid")
_FITTED_RATINGS = (600, 2900)


@dataclass(frozen=True, slots=True)
class Form:
    """A player's other games with the colour that they have now."""

    games: int = 0
    wins: int = 0
    draws: int = 0


@dataclass(frozen=True, slots=True)
class Contender:
    rating: int
    name: str | None = None
    form: Form | None = None
    provisional: bool = False
    site: Site = "lichess"


@dataclass(frozen=True, slots=True)
class Odds:
    white: float
    draw: float
    black: float

    def percents(self) -> tuple[int, int, int]:
        """They add up to 100, and none is 0."""
        draw, least = (max(1, round(100 * x)) for x in (self.draw, min(self.white, self.black)))
        most = 100 - draw - least
        return (most, draw, least) if self.white > self.black else (least, draw, most)


@dataclass(frozen=True, slots=True)
class Forecast:
    white: Contender
    black: Contender
    speed: Speed
    odds: Odds

    @property
    def setting(self) -> str:
        """Such as "Lichess blitz"."""
        sites = dict.fromkeys(SITE_NAMES[each.site] for each in (self.white, self.black))
        return f"{' against '.join(sites)}{',' * (len(sites) > 1)} {self.speed}"


class OddsModel(BaseModel):
    """`weights` has a row each for White's win, a draw and Black's win, as does `usual`.

    A form counts as if `prior_games` usual games were added to it. None leaves form out.
    """

    weights: list[list[float]]
    usual: tuple[float, float, float]
    prior_games: float | None

    def odds(self, white: Contender, black: Contender, speed: str) -> Odds:
        values = self.features(white, black, speed)
        logits = [sum(w * x for w, x in zip(row, values, strict=True)) for row in self.weights]
        shares = [math.exp(each - max(logits)) for each in logits]
        return Odds(*(each / sum(shares) for each in shares))

    def features(self, white: Contender, black: Contender, speed: str) -> list[float]:
        lowest, highest = _FITTED_RATINGS
        level = (min(max((white.rating + black.rating) / 2, lowest), highest) - 1650) / 400
        gap = (white.rating - black.rating) / 400
        # Pairings are close, so a small gap is often a rating that lags, and tells less.
        near = math.tanh(4 * gap)
        paces = [float(speed == each) for each in SPEEDS]
        return [
            *(gap, near, abs(gap), level, level**2, level * math.tanh(gap)),
            *paces,
            *(pace * level for pace in paces[1:]),
            *self._shrunk(white.form, self.usual[0]),
            *self._shrunk(black.form, self.usual[2]),
        ]

    def _shrunk(self, form: Form | None, usual_wins: float) -> Sequence[float]:
        """How far the win and draw rates lie above the usual."""
        if self.prior_games is None:
            return ()
        form = form or Form()
        games = form.games + self.prior_games
        return (
            10 * (form.wins - usual_wins * form.games) / games,
            10 * (form.draws - self.usual[1] * form.games) / games,
        )


@cache
def shipped_odds() -> OddsModel:
    return OddsModel.model_validate_json(ODDS_MODEL.read_bytes())
