"""Reproduces DeCredico's thesis. Each figure is given by its protocol, then honestly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.model_selection import ParameterGrid, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from games.errors import InputError
from models.training.evaluation.markdown import table
from models.training.outcomes.headers import headers
from models.training.outcomes.thesis_features import (
    FEATURES,
    clean,
    honest_features,
    leaky_features,
)
from models.training.running import Progress

_TREES = 30
_TREE_GRID = {
    "criterion": ["gini", "entropy"],
    "max_depth": [1, 10, 100],
    "min_samples_leaf": [1, 10, 100, 1000, 10000],
}
_CLASSIFIERS: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
    "Naive Bayes": (GaussianNB, {"var_smoothing": [10.0**-each for each in range(9, 3, -1)]}),
    "decision tree": (partial(DecisionTreeClassifier, random_state=0), _TREE_GRID),
    "AdaBoost": (
        partial(AdaBoostClassifier, random_state=0),
        {"n_estimators": [1, 10, 100], "learning_rate": [0.001, 0.01, 0.1, 1]},
    ),
    "random forest": (partial(RandomForestClassifier, _TREES, random_state=0), _TREE_GRID),
}
_FEATURE_SETS = {"ratings": 2, "and players' rates": 6, "and the opening's": 8}
_PLAYERS = "and players' rates"
_FITTED_GAMES = 200_000
_LEAST_GAMES = 500
_FOLDS = 10


@dataclass(frozen=True)
class _Protocol:
    """`sample` is the part of `train` that grids, pairs and folds are fitted on."""

    features: np.ndarray
    outcomes: np.ndarray
    train: np.ndarray
    sample: np.ndarray
    valid: np.ndarray
    test: np.ndarray

    def accuracy(
        self, classifier: Any, columns: list[int], fitted: np.ndarray, judged: np.ndarray
    ) -> float:
        classifier.fit(self.features[fitted][:, columns], self.outcomes[fitted])
        return 100 * float(
            classifier.score(self.features[judged][:, columns], self.outcomes[judged])
        )


def reproduce(file: Path, limit: int | None, progress: Progress) -> str:
    """`limit` caps the games that a classifier is fitted on. Rates always rest on all."""
    results = clean(headers(file))
    total = len(results.outcomes)
    if total < _LEAST_GAMES:
        raise InputError(f"{file} has under {_LEAST_GAMES} games with all the tags needed.")
    test, rest = np.split(np.random.default_rng(0).permutation(total), [total // 5])
    train = rest[: limit or _FITTED_GAMES]
    size = max(len(train) // 10, _LEAST_GAMES // 5)
    rows = (train, train[:size], train[size : 2 * size], test)
    protocols = [
        _Protocol(features, results.outcomes, *rows)
        for features in (
            leaky_features(results, np.isin(np.arange(total), test)),
            honest_features(results),
        )
    ]
    main: list[list[str]] = []
    folds, pairs = [], {}
    for name, (build, grid) in _CLASSIFIERS.items():
        for label, width in _FEATURE_SETS.items():
            progress("Reproducing the thesis", len(main) / len(_CLASSIFIERS) / len(_FEATURE_SETS))
            columns = list(range(width))
            chosen = [(each, _best(each, build, grid, columns)) for each in protocols]
            scores = (each.accuracy(build(**best), columns, train, test) for each, best in chosen)
            settings = " / ".join(", ".join(map(str, best.values())) for _, best in chosen)
            main.append([name, label, *(f"{each:.1f}%" for each in scores), settings])
            if label == _PLAYERS:
                folds.append([name, *(_folds(each, build(**best)) for each, best in chosen)])
                pairs[name] = [list(_pairs(each, build(**best))) for each, best in chosen]
    progress("Reproducing the thesis", 1)
    pair_rows = (
        [f"{first}, {second}", *(f"{a[row]:.1f} / {b[row]:.1f}" for a, b in pairs.values())]
        for row, (first, second) in enumerate(combinations(FEATURES[:6], 2))
    )
    both = ["thesis's protocol", "honest"]
    return "\n\n".join(
        [
            f"{total:,} games after dropping {results.dropped:,}. Fitted on {len(train):,} and "
            f"tested on {len(test):,}. Grids, pairs and folds use a subsample of {size:,}; grids "
            f"are judged on as many other training games. Forests have {_TREES} trees.",
            table(["classifier", "features", *both, "best of the grid"], main),
            table([f"{_FOLDS} folds: least, mean, most", *both], folds),
            table(["feature pair: thesis's protocol / honest", *pairs], pair_rows),
        ]
    )


def _best(
    protocol: _Protocol, build: Callable[..., Any], grid: dict[str, Any], columns: list[int]
) -> dict[str, Any]:
    candidates: list[dict[str, Any]] = list(ParameterGrid(grid))
    return max(
        candidates,
        key=lambda each: protocol.accuracy(build(**each), columns, protocol.sample, protocol.valid),
    )


def _folds(protocol: _Protocol, classifier: Any) -> str:
    features = protocol.features[protocol.sample, : _FEATURE_SETS[_PLAYERS]]
    scores = cross_val_score(classifier, features, protocol.outcomes[protocol.sample], cv=_FOLDS)
    return ", ".join(f"{each:.1%}" for each in (scores.min(), scores.mean(), scores.max()))


def _pairs(protocol: _Protocol, classifier: Any) -> Iterator[float]:
    judged = protocol.test[: len(protocol.sample)]
    for pair in combinations(range(_FEATURE_SETS[_PLAYERS]), 2):
        yield protocol.accuracy(classifier, list(pair), protocol.sample, judged)
