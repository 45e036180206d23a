"""Finds the files for `evaluate`'s studies other than the ratings, in a folder of sets."""

from pathlib import Path

from bot.cli.sources import games_in
from models.odds import shipped_odds
from models.training.evaluation.percentile_checks import check_percentiles
from models.training.outcomes.odds_fit import check_odds, read_pairings
from models.training.outcomes.thesis import reproduce
from models.training.running import Progress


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
