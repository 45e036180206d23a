"""Fits the lines from Lichess to Chess.com ratings.

Two ratings are alike if their players' moves alone get the same guess on average. This uses
training games, since the validation games of Chess.com have almost none in the middle ratings.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from models.rating.encoders import ENCODERS, Design
from models.rating.model import speed_of
from models.training.batches import Window
from models.training.corpus import Corpus
from models.training.networks.base import Network

_MOST_SHARDS = 120
_BAND = 200
_LEAST_A_BAND, _MOST_A_BAND = 25, 200
_MATCHED_RATINGS = np.arange(900, 2201, 50)
Band = tuple[str, str, int]


@torch.no_grad()
def fit_scales(
    network: Network, design: Design, games: Corpus, shards: Sequence[Path]
) -> dict[str, list[float]]:
    """By speed: a slope and an offset. Empty unless both sites have enough games."""
    # Ratings drift, so only Lichess's latest year is matched.
    year = int(max(games.days, default="0")[:4])
    taken: Counter[Band] = Counter()
    points: dict[Band, list[tuple[float, float]]] = defaultdict(list)
    hideable = ENCODERS[design].hideable
    for index in range(games.shards)[-_MOST_SHARDS:]:
        chosen: dict[int, Band] = {}
        for row, each in enumerate(games.shard(index)):
            band: Band = (each.game.site, speed_of(each.game), sum(each.ratings) // 2 // _BAND)
            is_current = each.game.site == "chesscom" or (each.game.year or 0) == year
            if is_current and taken[band] < _MOST_A_BAND:
                taken[band] += 1
                chosen[row] = band
        if not chosen:
            continue
        batch = Window([shards[index]]).batch(np.array(list(chosen)))
        for part in hideable.keys() & {"clocks", "evals"}:
            batch.plies[..., hideable[part][0]] = batch.game[:, hideable[part][1]] = 0
        batch.game[:, :1] = 0  # The site.
        found = zip(batch.ratings.mean(1), network(*batch[:4])[:, 2, 0], strict=True)
        for band, (rating, guess) in zip(chosen.values(), found, strict=True):
            points[band].append((float(rating), float(guess)))
    lines = {speed: _line(points, speed) for speed in ("bullet", "blitz", "rapid")}
    return {speed: line for speed, line in lines.items() if line}


def _line(points: dict[Band, list[tuple[float, float]]], speed: str) -> list[float] | None:
    curves = [
        [
            np.mean(own, axis=0)
            for band, own in sorted(points.items())
            if band[:2] == (site, speed) and len(own) >= _LEAST_A_BAND
        ]
        for site in ("lichess", "chesscom")
    ]
    if min(map(len, curves)) < 3:
        return None
    (ours, our_play), (theirs, their_play) = (np.array(each).T for each in curves)
    play = np.interp(_MATCHED_RATINGS, ours, our_play, np.nan, np.nan)
    matched = np.interp(play, np.maximum.accumulate(their_play), theirs, np.nan, np.nan)
    met = ~np.isnan(matched)
    if met.sum() < 5:
        return None
    slope, offset = np.polyfit(_MATCHED_RATINGS[met], matched[met], 1).round(4).tolist()
    return [slope, offset] if slope > 0 else None
