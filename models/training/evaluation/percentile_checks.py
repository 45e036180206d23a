"""Tests the percentile tables on games that they were not fitted on."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from games.game import Game
from models.accuracy.losses import mean_loss, weighted_loss
from models.accuracy.percentiles import POST_POWERS, Peers, Percentiles, percentiles, shipped_tables
from models.training.evaluation.markdown import table
from models.training.percentile_fit import Side, is_held_out, sides_of

_DEAD_PLIES, _DEAD_CENTIPAWNS = 40, 15


def check_percentiles(masters: Sequence[Game], online: Iterable[Game]) -> str:
    held_out = [_figures(side) for side in sides_of(filter(is_held_out, masters))]
    rated = [side for side in sides_of(online) if side.rating]
    quartiles = {
        **{f"masters, p = {p:g}": [each.masters[p] for each in held_out] for p in POST_POWERS},
        "masters, by stake": [each.weighted for each in held_out],
        "peers": [_figures(side).peer or 0 for side in rated],
    }
    ratings = [side.rating or 0 for side in rated]
    shifts = np.abs(list(_dead_draw_shifts(masters))).reshape(-1, 2)
    return "\n\n".join(
        [
            table(
                ["percentile", "sides", "quartiles (ideally 25, 50, 75)"],
                (
                    [name, f"{len(own):,}", ", ".join(f"{q:.1f}" for q in _quartiles(own))]
                    for name, own in quartiles.items()
                ),
            ),
            table(
                [
                    "mean of the losses",
                    f"rank correlation with rating, {len(rated):,} sides",
                    f"mean shift from {_DEAD_PLIES} dead plies, {len(shifts)} sides",
                    "largest shift",
                    "shifts of 5 or more",
                ],
                (
                    [
                        name,
                        f"{-_spearman([loss(side.parts['game']) for side in rated], ratings):.3f}",
                        f"{own.mean():.1f}" if len(own) else "–",
                        f"{own.max():.1f}" if len(own) else "–",
                        str((own >= 5).sum()),
                    ]
                    for name, loss, own in (
                        ("plain", mean_loss, shifts[:, 0]),
                        ("by stake", weighted_loss, shifts[:, 1]),
                    )
                ),
            ),
        ]
    )


def _figures(side: Side) -> Percentiles:
    peers = Peers(side.speed, side.rating, side.rating, is_listed=True) if side.rating else None
    return percentiles(shipped_tables(), side.parts["game"], "game", peers)


def _dead_draw_shifts(games: Iterable[Game]) -> Iterator[tuple[float, float]]:
    """For games that end in a long dead draw: how each figure moves when that is cut off."""
    for game in games:
        evals = game.evals or ()
        tail = evals[-_DEAD_PLIES - 1 :]
        if len(evals) > 2 * _DEAD_PLIES and all(
            each and abs(each.centipawns(1000)) <= _DEAD_CENTIPAWNS for each in tail
        ):
            cut = replace(game, moves=game.moves[:-_DEAD_PLIES], evals=evals[:-_DEAD_PLIES])
            for long, short in zip(sides_of([game]), sides_of([cut]), strict=False):
                before, after = _figures(short), _figures(long)
                yield after.masters[1] - before.masters[1], after.weighted - before.weighted


def _quartiles(values: Sequence[float]) -> list[float]:
    return list(np.quantile(values, (0.25, 0.5, 0.75)))


def _spearman(first: Sequence[float], second: Sequence[float]) -> float:
    return statistics.correlation(*np.argsort(np.argsort([first, second])).tolist())
