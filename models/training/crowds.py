"""Counts how common each level is among the training games, and thins out the commonest."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from models.blind import BlindGame
from models.rating.crowds import GRID, Crowds, crowd_names
from models.rating.encoding import Floats
from models.scales import Scale, along_curve
from models.training.corpus import SHARD_GAMES, Corpus, Example

# A small crowd leans on the next wider one, which counts as this many games.
_LEANING_GAMES, _LEAST_GAMES, _BLUR = 100, 200, 45
# Lichess's games are everyone who played. The others are whoever's games were found, so their
# crowds are set instead, as log shares at these levels, and tuned on the valid games. Over the
# board, people bring their own games or famous ones.
_KNOTS = (200, 600, 1000, 1400, 1800, 2200, 2600, 3000, 3600)
_ASKING: dict[Scale, tuple[float, ...]] = {
    "chesscom": (-3, -0.6, 0, -0.2, -0.3, -0.3, -0.3, -0.6, -8),
    "fide": (-6, -3, 0, 0, -0.8, -1.5, -1.1, -0.1, -9),
}
_BAND = 200


def levels_of(example: Example) -> tuple[float, float]:
    white, black = (
        along_curve(each, example.game.scale, "lichess", example.game.speed)
        for each in example.labels
    )
    return white, black


def training_crowds(examples: Iterable[Example]) -> Crowds:
    """Also by year, as each year's games come from other accounts."""
    return Crowds(_shares(examples, _dated_names))


def training_crowd(crowds: Crowds, game: BlindGame) -> Floats:
    return next(crowds.shares[name] for name in _dated_names(game) if name in crowds.shares)


def serving_crowds(examples: Iterable[Example]) -> Crowds:
    shares = _shares(examples, crowd_names)
    for scale in _ASKING.keys() & shares.keys():
        shares = {name: each for name, each in shares.items() if not name.startswith(scale)}
        shares[scale] = np.interp(GRID, _KNOTS, _ASKING[scale]).astype(np.float32)
    return Crowds(shares)


def _dated_names(game: BlindGame) -> list[str]:
    names = crowd_names(game)
    return [f"{names[0]} in {game.year}", *names]


def _shares(
    examples: Iterable[Example], names_of: Callable[[BlindGame], Sequence[str]]
) -> dict[str, Floats]:
    counts: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(GRID)))
    wider: dict[str, str] = {}
    for example in examples:
        names, nearest = names_of(example.game), abs(GRID - sum(levels_of(example)) / 2).argmin()
        wider.update(pairwise(names))
        for name in names:
            counts[name][nearest] += 1

    def share(name: str) -> np.ndarray:
        leaning = _LEANING_GAMES * share(wider[name]) if name in wider else 1
        games: np.ndarray = _blurred(counts[name], _BLUR) + leaning
        games /= games.sum()
        return games

    kept = [name for name in counts if counts[name].sum() >= _LEAST_GAMES or name == "any"]
    return {name: np.log(share(name)).astype(np.float32) for name in kept}


def _blurred(counts: np.ndarray, points: float) -> np.ndarray:
    kernel = np.exp(-(((GRID[:, None] - GRID) / points) ** 2) / 2)
    blurred: np.ndarray = (kernel / kernel.sum(0)) @ counts
    return blurred


def thinned(games: Corpus, most: int) -> Corpus:
    """About `most` of the games, of which a rarer level keeps a larger share.

    The commonest site keeps twice what the others do, since the scale is learnt from it.
    """
    cells = Counter(map(_cell, games.examples()))
    ((main, _),) = Counter(scale for scale, _ in cells.elements()).most_common(1)

    def quotas(size: float) -> dict[tuple[Scale, int], float]:
        return {
            cell: min(count, size * count**0.5 * (1 + (cell[0] == main)))
            for cell, count in cells.items()
        }

    sizes = np.geomspace(0.01, games.games**0.5, 400)
    quota = quotas(min(sizes, key=lambda size: abs(sum(quotas(size).values()) - most)))
    random, folder = np.random.default_rng(0), games.folder / f"thinned-{games.shards}-{most}"
    folder.mkdir(exist_ok=True)
    chances = {cell: quota[cell] / count for cell, count in cells.items()}
    kept = (each for each in games.examples() if random.random() < chances[_cell(each)])
    counts = []
    for index, shard in enumerate(iter(lambda: list(islice(kept, SHARD_GAMES)), [])):
        (folder / f"{index}.pickle").write_bytes(pickle.dumps(shard))
        counts.append(len(shard))
    return replace(games, folder=folder, shards=len(counts), games=sum(counts))


def _cell(example: Example) -> tuple[Scale, int]:
    return example.game.scale, int(sum(levels_of(example)) / 2 // _BAND)
