"""One model's errors on one set, split by rating, year or length."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from models.rating.guess import guess_ratings, guesses_elsewhere
from models.rating.model import RatingModel
from models.training.evaluation import figures
from models.training.evaluation.guesses import Array, Condition, GameSet
from models.training.evaluation.markdown import label, table

_EDGES = {"chesscom": (600, 1000, 1400, 1800, 2200, 2600), "fide": (1800, 2200, 2600)}
_LENGTH_EDGES = (20, 40, 80)
_BARE_GAMES = 300


def by_rating(games: GameSet, guesses: Array, condition: Condition) -> str:
    edges = _EDGES.get(games.scale, figures.BAND_EDGES)
    bands = np.digitize(games.truth[:, :2], edges)
    groups = {name: bands == band for band, name in enumerate(figures.band_names(edges))}
    if games.scale == "chesscom":
        # Its speeds come from different accounts, and one could hide another's error.
        groups |= {
            f"{name}, {speed}": band & (games.speeds == speed)[:, None]
            for speed in ("bullet", "blitz", "rapid")
            for name, band in groups.items()
        }
    groups = {name: players & games.scored for name, players in groups.items()}
    return _errors(label("true rating", games.name, condition), groups, guesses, games.truth)


def by_year(games: GameSet, guesses: Array) -> str:
    years = np.array([[each.game.year or 0] * 2 for each in games.examples])
    groups = {str(year or "unknown"): years == year for year in np.unique(years)}
    return _errors(f"year, {games.name}", groups, guesses, games.truth)


def by_length(games: GameSet, guesses: Array) -> str:
    lengths = np.digitize([len(each.game.moves) for each in games.examples], _LENGTH_EDGES)
    widths = (guesses[:, :2, 2] - guesses[:, :2, 1]).mean(1)
    rows = [
        [name, f"{len(own):,}", f"{own.mean():.0f}"]
        for band, name in enumerate(figures.band_names(_LENGTH_EDGES))
        if (own := widths[lengths == band]).size
    ]
    return table([f"plies, {games.name}", "games", "mean width of a player's range"], rows)


def _errors(title: str, groups: dict[str, NDArray[np.bool_]], guesses: Array, truth: Array) -> str:
    guess, low, high = np.moveaxis(guesses[:, :2] - truth[:, :2, None], -1, 0)
    inside = (low <= 0) & (high >= 0)
    rows = [
        [
            name,
            f"{players.sum():,}",
            f"{guess[players].mean():+.0f}",
            f"{np.abs(guess[players]).mean():.0f}",
            f"{inside[players].mean():.0%}",
        ]
        for name, players in groups.items()
        if players.any()
    ]
    return table([title, "players", "bias", "MAE", "inside the 80% range"], rows)


def bare_against_tagged(model: RatingModel, games: GameSet) -> str:
    """A site's games without clocks, and as bare moves for which its scale is asked."""
    differences = []
    for example in games.examples[:: max(len(games.examples) // _BARE_GAMES, 1)]:
        tagged = example.game.without_clocks()
        bare = replace(tagged, site="lichess", year=None, time_control=None, ending="normal")
        prediction = model.predict(bare)
        elsewhere = guesses_elsewhere(model, bare, prediction.forecast)
        asked = replace(guess_ratings(model, bare, prediction), elsewhere=elsewhere).on(games.scale)
        differences.append(abs(asked.average.guess - guess_ratings(model, tagged).average.guess))
    return (
        f"As bare moves, {len(differences)} of {games.name}'s games get a guess that differs by a "
        f"median of {np.median(differences):.0f} from theirs with tags but no clocks."
    )
