"""Measures how well a move model foresees the moves that people played."""

import numpy as np

from models.moves.circumstances import UNTIMED, time_bins
from models.moves.forecast import Forecast
from models.training.corpus import Example
from models.training.evaluation.figures import BAND_EDGES, band_names
from models.training.evaluation.markdown import table

# Around 10%, 30% and so on. The many moves given next to nothing would swamp the first.
_CHANCE_EDGES = (0.05, 0.2, 0.4, 0.6, 0.8)


class MoveTally:
    """Every ply counts, and the model is told each player's rating."""

    def __init__(self) -> None:
        self.plies = self._named = self._timed = 0
        self._log_loss = self._time_miss = 0.0
        # By band and chance: how many moves, their summed chances, and how many were played.
        self._cells = np.zeros((3, len(BAND_EDGES) + 1, len(_CHANCE_EDGES) + 1))

    def add(self, example: Example, forecast: Forecast) -> None:
        chances = forecast.chances(*example.ratings)
        was_played = np.arange(chances.shape[1]) == forecast.played[:, None]
        self.plies += len(chances)
        self._named += int((chances.argmax(1) == forecast.played).sum())
        self._log_loss -= float(np.log(chances[was_played]).sum())
        bands = np.digitize(np.resize(example.ratings, len(chances)), BAND_EDGES)[:, None]
        where = bands, np.digitize(chances, _CHANCE_EDGES)
        np.add.at(self._cells[0], where, 1)
        np.add.at(self._cells[1], where, chances)
        np.add.at(self._cells[2], where, was_played)
        timed = time_bins(forecast.game) != UNTIMED
        misses = forecast.seconds(*example.ratings) - forecast.game.seconds_spent()
        self._timed += int(timed.sum())
        self._time_miss += float(np.abs(misses[timed]).sum())

    def summary(self) -> list[str]:
        return [
            f"{self.plies:,}",
            f"{self._named / self.plies:.1%}",
            f"{self._log_loss / self.plies:.3f}",
            f"{self._time_miss / self._timed:.1f} s" if self._timed else "–",
        ]

    def calibration(self, name: str) -> str:
        moves, given, played = self._cells[..., 1:]
        rows = [
            [band, *map(_cell, *cells)]
            for band, *cells in zip(band_names(BAND_EDGES), moves, given, played, strict=True)
            if cells[0].any()
        ]
        chances = ["5–20%", "20–40%", "40–60%", "60–80%", "80–100%"]
        return table([f"{name}: given → played (moves)", *chances], rows)


def move_tables(tallies: dict[str, MoveTally]) -> list[str]:
    heads = ["moves", "plies", "likeliest is played", "log loss", "MAE of the time taken"]
    summary = table(heads, ([name, *each.summary()] for name, each in tallies.items()))
    return [summary, *(each.calibration(name) for name, each in tallies.items())]


def _cell(moves: float, given: float, played: float) -> str:
    return (
        f"{100 * given / moves:.1f} → {100 * played / moves:.1f} ({moves:,.0f})" if moves else "–"
    )
