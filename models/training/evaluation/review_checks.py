"""Measures played-like against listed ratings, and counts the review's labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from games.errors import InputError
from games.game import Game
from models.rating.model import RatingModel
from models.review.commentary import FAULTS, Commentary, Label
from models.review.played_like import PlayedLikeFit
from models.scales import convert
from models.training.evaluation.markdown import table
from models.training.played_like_fit import ONE_SIDED, cases_of

_BANDS = range(1000, 2600, 400)
_FAR_OFF = 700
# On FIDE's scale.
_ELITE, _MASTERLY = 2600, 2350


def check_played_like(fit: PlayedLikeFit, model: RatingModel, games: Sequence[Game]) -> str:
    """On analysed games: with their evals, and as if they had none. Points are Lichess's."""
    cases = list(cases_of(model, games))
    if not cases:
        raise InputError("None of those games has both ratings and is long enough.")
    bare = list(cases_of(model, (replace(game, evals=None) for game in games)))
    gaps = np.array([case.accuracy_gap for case in cases])
    truth = np.array([case.levels for case in cases])
    bands = [(truth >= low) & (truth < low + 400) for low in _BANDS]

    def row(name: str, figures: Sequence[Sequence[float | None]]) -> list[str]:
        found = np.array(figures, float)
        shown, misses = ~np.isnan(found), found - truth
        lead = ((found[:, 0] - found[:, 1]) * np.sign(gaps))[
            (abs(gaps) >= ONE_SIDED) & shown.all(1)
        ]
        return [
            name,
            f"{shown.mean():.1%}",
            f"{np.corrcoef(found[shown], truth[shown])[0, 1]:.3f}",
            f"{(abs(misses[shown]) > _FAR_OFF).mean():.1%}",
            *(
                f"{misses[band & shown].mean():+.0f}" if (band & shown).any() else "–"
                for band in bands
            ),
            f"{(lead > 0).mean():.1%}",
            f"{np.median(lead):.0f}",
        ]

    heads = [
        f"bias, {low}–{low + 399} ({band.sum()})" for low, band in zip(_BANDS, bands, strict=True)
    ]
    return table(
        [
            *(f"{len(cases)} games", "sides shown", "correlation", f"over {_FAR_OFF} off", *heads),
            f"more accurate side higher ({(abs(gaps) >= ONE_SIDED).sum()} games)",
            "by a median of",
        ],
        [
            row("played like", [fit.levels(case.plays, case.group) for case in cases]),
            row("without evals", [fit.levels(case.plays, case.group) for case in bare]),
            row("the guess", [[play.level for play in case.plays] for case in cases]),
        ],
    )


def check_elite_winners(fit: PlayedLikeFit, model: RatingModel, games: Sequence[Game]) -> str:
    """On games over the board."""
    found = [
        level
        for game in games
        if (side := {"1-0": 0, "0-1": 1}.get(game.result)) is not None
        and (game.player(side == 0).rating or 0) >= _ELITE
        for case in cases_of(model, [game])
        if (level := fit.levels(case.plays, case.group)[side])
    ]
    masterly = sum(convert(each, "lichess", "fide", "classical") >= _MASTERLY for each in found)
    return f"Of {len(found)} winners rated {_ELITE} and over, {masterly} get {_MASTERLY} or more."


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
