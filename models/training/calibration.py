"""Fits on held-out games what a network cannot: range widths and profiles."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from models.blind import BlindGame
from models.rating.crowds import GRID, Crowds, ratings_on_own_scale
from models.rating.encoders import ENCODERS, Design
from models.rating.encoding import Floats, Hideable
from models.rating.model import Calibration, range_group, speed_of
from models.rating.profile import FULL_PROFILE, ProfileFit
from models.rating.ratings import Estimate
from models.training.batches import Window
from models.training.corpus import Corpus, Example
from models.training.networks.base import CENTRE, UNIT, Network

_COVERAGE = 0.8
_GROUP_PRIOR_GAMES = 700
_LEAST_GAMES = 300
_LEAST_PROFILES = 50


@dataclass(frozen=True)
class _Guess:
    example: Example
    game: BlindGame
    ratings: Floats


def calibrate(
    network: Network, design: Design, valid: Corpus, shards: Sequence[Path], crowds: Crowds | None
) -> Calibration:
    def guesses(*hidden: Hideable) -> list[_Guess]:
        return [
            guess
            for index, path in enumerate(shards)
            for guess in _guess(network, design, valid.shard(index), path, hidden, crowds)
        ]

    as_given = guesses()
    untimed = [each for each in guesses("clocks") if each.example.game.has_clocks]
    return Calibration(
        stretch=_stretches([*as_given, *untimed]),
        profiles=_profiles(as_given),
    )


@torch.no_grad()
def _guess(
    network: Network,
    design: Design,
    examples: Sequence[Example],
    shard: Path,
    hidden: Sequence[Hideable],
    crowds: Crowds | None,
) -> Iterable[_Guess]:
    window, hideable = Window([shard]), ENCODERS[design].hideable
    for columns in (hideable[part] for part in hidden if part in hideable):
        window.plies[:, list(columns.plies)] = window.game[:, list(columns.game)] = 0
    if crowds:
        window.game[:, -len(GRID) :] = torch.tensor(
            np.stack([crowds.of(each.game) for each in examples])
        )
    ratings = torch.cat([network(*batch[:4]) for batch in window.in_order(32)]) * UNIT + CENTRE
    ordered = [examples[index] for index in np.argsort(window.lengths, kind="stable")]
    return [
        _Guess(
            each,
            each.game.without_clocks() if "clocks" in hidden else each.game,
            ratings_on_own_scale(row, each.game) if crowds else row,
        )
        for each, row in zip(ordered, ratings.numpy(), strict=True)
    ]


def _stretches(guesses: Sequence[_Guess]) -> dict[str, list[float]]:
    """Conformal: the factor on a range's width that makes it hold 80% of its group."""
    needed = defaultdict(list)
    for each in guesses:
        guess, low, high = each.ratings.T
        miss = np.array([*each.example.labels, np.mean(each.example.labels)]) - guess
        factors = miss / np.where(miss > 0, high - guess, low - guess)
        needed["any"].append(factors)
        needed[range_group(each.game)].append(factors)

    def fitted(rows: list[Floats]) -> Floats:
        table = np.array(rows)
        return np.array([np.quantile(table[:, :2], _COVERAGE), np.quantile(table[:, 2], _COVERAGE)])

    overall = fitted(needed["any"])
    return {
        group: (overall + (fitted(rows) - overall) * len(rows) / (len(rows) + _GROUP_PRIOR_GAMES))
        .round(4)
        .tolist()
        for group, rows in needed.items()
    }


def _profiles(guesses: Sequence[_Guess]) -> dict[str, dict[str, float]]:
    sides = defaultdict(list)
    for each in guesses:
        for side in {0, 1} - {each.example.owner}:
            row = (each.example.players[side], each.example.ratings[side], *each.ratings[side])
            for speed in {speed_of(each.game), "any"}:
                sides[f"{each.game.scale} {speed}"].append(row)
    groups = {
        group: np.array(rows, np.float64)
        for group, rows in sides.items()
        if len(rows) >= 2 * _LEAST_GAMES or group.endswith("any")
    }
    fits = {group: _profile_fit(rows[:, :3]) for group, rows in groups.items()}
    needed = [
        factor
        for group, rows in groups.items()
        if not group.endswith("any")
        for factor in _profile_misses(fits[group], rows)
    ]
    stretch = float(np.quantile(needed, _COVERAGE)) if len(needed) >= _LEAST_PROFILES else 1
    return {group: asdict(replace(fit, stretch=stretch)) for group, fit in fits.items()}


def _profile_misses(fit: ProfileFit, rows: np.ndarray) -> Iterable[float]:
    """For each player with a full profile, its miss as a share of its range's reach."""
    players, games = np.unique(rows[:, 0], return_counts=True)
    for player in players[games >= FULL_PROFILE]:
        own = rows[rows[:, 0] == player][:FULL_PROFILE]
        found = fit.combine([Estimate(*map(round, each)) for each in own[:, 2:]])
        yield 2 * abs(found.guess - own[:, 1].mean()) / max(found.high - found.low, 1)


def _profile_fit(rows: np.ndarray) -> ProfileFit:
    players, ratings, guesses = rows.T
    centre, variance = ratings.mean(), max(ratings.var(), 1)
    pull = max(((guesses - guesses.mean()) * (ratings - centre)).mean() / variance, 0.05)
    residuals = guesses - guesses.mean() - pull * (ratings - centre)
    by_player = defaultdict(list)
    for player, residual in zip(players, residuals, strict=True):
        by_player[player].append(residual)
    # What two games of one player have in common is the player's quirk.
    shared = pairs = 0.0
    for own in (np.array(each[:FULL_PROFILE]) for each in by_player.values()):
        shared += own.sum() ** 2 - (own**2).sum()
        pairs += len(own) * (len(own) - 1)
    quirk = min(max(shared / pairs, 0), residuals.var()) if pairs else residuals.var() / 4
    fit = ProfileFit(*map(float, (centre, variance, pull, quirk, residuals.var() - quirk + 1)))
    return replace(fit, offset=float(guesses.mean() - centre))
