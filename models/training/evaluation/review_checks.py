"""Measures played-like against listed ratings, and counts the review's labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from games.errors import InputError
from games.game import Game
from models.rating.model import RatingModel
from models.review.commentary import FAULTS, Commentary, Label
from models.review.played_like import PlayedLikeFit
from models.training.evaluation.markdown import table
from models.training.played_like_fit import ONE_SIDED, Case, cases_of

_BANDS = range(1000, 2600, 400)


def check_played_like(fit: PlayedLikeFit, model: RatingModel, games: Sequence[Game]) -> str:
    """On analysed games: with their evals, and as if they had none."""
    cases = list(cases_of(model, games))
    if not cases:
        raise InputError("None of those games has both ratings and is long enough.")
    bare = list(cases_of(model, (replace(game, evals=None) for game in games)))
    gaps = np.array([case.accuracy_gap for case in cases])
    truth = np.array([case.ratings for case in cases])
    one_sided = abs(gaps) >= ONE_SIDED
    bands = [(truth >= low) & (truth < low + 400) for low in _BANDS]

    def played(each: Sequence[Case]) -> list[tuple[int, int]]:
        found = (fit.ratings(case.plays, case.scale, has_clocks=case.has_clocks) for case in each)
        return [(own.side(True, own.scale), own.side(False, own.scale)) for own in found]

    def row(name: str, figures: ArrayLike) -> list[str]:
        found = np.array(figures)
        lead = ((found[:, 0] - found[:, 1]) * np.sign(gaps))[one_sided]
        return [
            name,
            f"{np.corrcoef(found.ravel(), truth.ravel())[0, 1]:.3f}",
            *(f"{(found - truth)[band].mean():+.0f}" if band.any() else "–" for band in bands),
            f"{(lead > 0).mean():.1%}",
            f"{np.median(lead):.0f}",
        ]

    heads = [
        f"bias, {low}–{low + 399} ({band.sum()})" for low, band in zip(_BANDS, bands, strict=True)
    ]
    return table(
        [
            f"{len(cases)} games",
            "correlation",
            *heads,
            f"more accurate side higher ({one_sided.sum()} games)",
            "by a median of",
        ],
        [
            row("played like", played(cases)),
            row("without evals", played(bare)),
            row("the guess", [[play.guess for play in case.plays] for case in cases]),
        ],
    )


def count_labels(reviews: Sequence[Commentary]) -> str:
    notes = [note for review in reviews for note in review.moves]
    counts = Counter(note.label for note in notes)
    shares = [
        [
            label,
            str(counts[label]),
            f"1 in {len(notes) / counts[label]:.0f}" if counts[label] else "–",
        ]
        for label in get_args(Label)
    ]
    faults = [note for note in notes if note.label in FAULTS]
    grave = [note for note in faults if note.label != "inaccuracy"]
    moments = Counter(len(review.moments) for review in reviews)
    return (
        f"{table([f'{len(reviews)} games', 'plies', 'share'], shares)}\n\n"
        f"A better move is named for {sum(bool(each.better) for each in faults)} of {len(faults)} "
        f"faults, and a cause for {sum(bool(each.cause) for each in grave)} of {len(grave)} "
        "mistakes and blunders. Games by their number of moments: "
        + ", ".join(f"{count} with {number}" for number, count in sorted(moments.items()))
        + "."
    )
