"""Finds the files for `evaluate`'s studies other than the ratings, in a folder of sets."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from bot.core.settings import load_settings
from bot.terminal.sources import games_in, sheets_in
from games.errors import InputError
from games.game import Game
from games.pgn.reader import game_from_sheet
from models.odds import shipped_odds
from models.rating.model import RatingModel
from models.review.played_like import shipped_fit
from models.training.evaluation.percentile_checks import check_percentiles
from models.training.evaluation.puzzle_figures import puzzle_table
from models.training.evaluation.review_checks import (
    check_elite_winners,
    check_played_like,
    count_labels,
)
from models.training.outcomes.odds_fit import check_odds, read_pairings
from models.training.outcomes.thesis import reproduce
from models.training.running import Progress
from workers.jobs import ScoreJob
from workers.scoring import Scorer

# The engine takes about a second to review a game in full.
_REVIEWED_EVERY = 8


def spread_sample(file: Path, limit: int | None) -> list[Game]:
    """Up to so many games from all over a file, which may be sorted by player."""
    sheets, games = list(sheets_in(file)), []
    count = min(limit or len(sheets), len(sheets))
    for index in range(count):
        with suppress(InputError):
            games.append(game_from_sheet(sheets[index * len(sheets) // count]))
    return games


def review(source: Path, split: str, model: Path, limit: int | None, progress: Progress) -> str:
    own = ("lichess-dump" if split == "test" else "lichess-rapid", f"{split}.pgn.zst")
    games = spread_sample(source.joinpath(*own) if source.is_dir() else source, limit)
    games = [game for game in games if game.evals]
    with closing(Scorer(replace(load_settings().scorer(engines=1), model=model))) as scorer:
        played_like = check_played_like(shipped_fit(), scorer.model, games)
        for file in source.glob(f"over-the-board/{split}.pgn.zst"):
            winners = check_elite_winners(shipped_fit(), scorer.model, spread_sample(file, limit))
            played_like += f"\n\n{winners}"
        reviews, chosen = [], games[::_REVIEWED_EVERY]
        for done, game in enumerate(chosen, 1):
            reviews.append(scorer.score(ScoreJob(game=game, review=True)).commentary)
            progress("Reviewing", done / len(chosen))
    return f"{played_like}\n\n{count_labels(list(filter(None, reviews)))}"


def look_ahead(
    source: Path, split: str, models: Sequence[Path], limit: int | None, progress: Progress
) -> str:
    file = source / f"{split}.csv.zst" if source.is_dir() else source
    return puzzle_table({str(each): RatingModel(each) for each in models}, file, limit, progress)


def percentiles(folder: Path, split: str) -> str:
    masters = list(games_in(folder / "masters" / "classical-2500.pgn.zst", []))
    online = folder / ("lichess-dump" if split == "test" else "lichess-rapid") / f"{split}.pgn.zst"
    return check_percentiles(masters, games_in(online, []))


def odds(source: Path, split: str) -> str:
    if not source.is_dir():
        return check_odds(shipped_odds(), read_pairings([source]), [])
    games = source / "lichess-2026"
    others = read_pairings(sorted(games.glob("train*")))
    return check_odds(shipped_odds(), read_pairings([games / f"{split}.pgn.zst"]), others)


def thesis(source: Path, limit: int | None, progress: Progress) -> str:
    file = source / "twic" / "results.pgn.zst" if source.is_dir() else source
    return reproduce(file, limit, progress)
