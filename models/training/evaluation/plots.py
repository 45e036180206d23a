"""Error by rating, guess against truth, and range coverage."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from models.training.evaluation.figures import by_band
from models.training.evaluation.guesses import Array

_LEAST_PLAYERS = 20
_BAND = 200


def draw_plots(
    title: str, guesses: Array, truth: Array, coverages: dict[str, float], path: Path
) -> None:
    figure = Figure(figsize=(15, 5), dpi=90, layout="constrained")
    figure.suptitle(title)
    error, scatter, ranges = figure.subplots(1, 3)
    edges = np.arange(200, 3401, _BAND)
    bands = [
        (edge - _BAND / 2, errors)
        for edge, errors in zip(edges, by_band(guesses, truth, edges), strict=False)
        if len(errors) >= _LEAST_PLAYERS
    ]
    middles = [middle for middle, _ in bands]
    error.plot(
        middles, [np.abs(each).mean() for _, each in bands], "o-", label="mean absolute error"
    )
    error.plot(middles, [each.mean() for _, each in bands], "s--", label="bias (guess − truth)")
    error.axhline(0, color="grey", linewidth=0.8)
    error.set(title="Error by rating", xlabel="true rating", ylabel="rating points")
    error.legend()
    scatter.hexbin(
        truth[:, :2].ravel(), guesses[:, :2, 0].ravel(), gridsize=40, mincnt=1, cmap="Blues"
    )
    scatter.axline((1500, 1500), slope=1, color="black", linestyle="--", linewidth=0.8)
    scatter.set(title="Guess against truth, per player", xlabel="true rating", ylabel="guess")
    ranges.axvspan(77, 83, color="0.9")
    ranges.axvline(80, color="grey", linewidth=0.8)
    ranges.plot(list(coverages.values()), list(coverages), "o")
    ranges.invert_yaxis()
    ranges.set(title="Players inside the 80% range", xlabel="percent (77 to 83 shaded)")
    figure.savefig(path)
