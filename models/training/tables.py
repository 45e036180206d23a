"""Fits the tables that the encoder reads: the first look and the opening book."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.board.first_look import Floats, Ints
from models.board.replay import move_facts
from models.moves.book import BOOK_PLIES, MIN_BOOK_GAMES, short_keys
from models.tables import Tables
from models.training.corpus import Corpus, Example
from models.training.first_look_fit import fit_first_look
from models.training.running import Progress, kept_arrays

FOLDS = 8
_FIRST_LOOK_GAMES = 120_000
_BOOK_GAMES = 600_000
_ACTIVITY_SLOTS = 2**22
_RATING_SD = 400


def first_look_tables(corpus: Corpus, seed: int, progress: Progress) -> Tables:
    """Learns from one site only, since the sites' scales differ."""
    games: Counter[str] = Counter()
    rating_sums: Counter[str] = Counter()
    for example in corpus.examples(_FIRST_LOOK_GAMES):
        games[example.game.scale] += 1
        rating_sums[example.game.scale] += sum(example.ratings)
    site, total = games.most_common(1)[0]
    centre = rating_sums[site] / total / 2

    def stream() -> Iterator[tuple[Ints, Floats]]:
        on_site = (each for each in corpus.examples(_FIRST_LOOK_GAMES) if each.game.scale == site)
        for done, each in enumerate(on_site, 1):
            yield each.game.moves, (np.array(each.ratings, np.float32) - centre) / _RATING_SD
            progress("Learning move choice", done / total)

    table, heads, _ = fit_first_look(stream(), total, seed)
    return {"habit_table": table.astype(np.float16), "habit_heads": heads.astype(np.float16)}


def book_path(corpus: Corpus) -> Path:
    """Named by size, since a corpus may have lost its last shards to validation."""
    return corpus.folder / f"book-{corpus.shards}.npz"


def kept_book(corpus: Corpus, progress: Progress) -> Tables:
    return kept_arrays(book_path(corpus), lambda: _book_tables(corpus, progress))


def _book_tables(corpus: Corpus, progress: Progress) -> Tables:
    """Counts by fold, so that a training game can be encoded without its own rating."""
    activity = np.zeros(_ACTIVITY_SLOTS, np.uint32)
    pools: defaultdict[object, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for example in corpus.examples(_BOOK_GAMES):
        for player in example.players:
            activity[player % _ACTIVITY_SLOTS] += 1
        pool = pools[_pool(example)]
        pool[0] += sum(example.ratings) / 2
        pool[1] += 1
    total = int(sum(size for _, size in pools.values()))
    folds, strengths = np.empty(total, np.uint8), np.empty(total, np.float32)
    spill = corpus.folder / "openings.tmp"
    with spill.open("wb") as file:
        for row, example in enumerate(corpus.examples(_BOOK_GAMES)):
            rating_sum, size = pools[_pool(example)]
            strengths[row] = (sum(example.ratings) / 2 - rating_sum / size) / _RATING_SD
            folds[row] = fold_of(example, activity)
            keys = short_keys(move_facts(example.game.moves[:BOOK_PLIES])[:, 3])
            file.write(keys.tobytes().ljust(8 * BOOK_PLIES, b"\0"))
            progress("Counting openings", (row + 1) / total)
    levels = [_count(_column(spill, ply), folds, strengths) for ply in range(BOOK_PLIES)]
    spill.unlink()
    keys, counts, sums = (np.concatenate(part) for part in zip(*levels, strict=True))
    return {**_merged(keys, counts, sums), "activity": activity}


def _merged(keys: Ints, counts: Floats, sums: Floats) -> Tables:
    """Sorted, and with one row for a position that is reached at several plies."""
    order = np.argsort(keys)
    distinct, firsts = np.unique(keys[order], return_index=True)
    counts, sums = (np.add.reduceat(each[order], firsts) for each in (counts, sums))
    return {"keys": distinct, "counts": counts, "sums": sums}


def fold_of(example: Example, activity: NDArray[np.uint32]) -> int:
    """By the more active player, so that nobody's repertoire vouches for itself."""
    regular = max(example.players, key=lambda player: (activity[player % _ACTIVITY_SLOTS], player))
    return regular % FOLDS


def book_without(tables: Tables, fold: int | None) -> Tables:
    """The book as the encoder reads it, in types that pack well."""
    weights = np.full(FOLDS, 1, np.float32)
    if fold is not None:
        weights[:] = FOLDS / (FOLDS - 1)
        weights[fold] = 0
    counts = tables["counts"].astype(np.float32) @ weights
    kept = counts >= MIN_BOOK_GAMES
    sums = tables["sums"].astype(np.float32) @ weights
    return {
        "book_key_steps": np.diff(tables["keys"][kept], prepend=0),
        "book_counts": counts[kept].round().astype(np.uint32),
        "book_strengths": (sums[kept] / counts[kept]).round(2).astype(np.float16),
    }


def _pool(example: Example) -> object:
    return example.game.scale, example.game.speed


def _column(spill: Path, ply: int) -> Ints:
    with spill.open("rb") as file:
        blocks = iter(lambda: file.read(8 * BOOK_PLIES * 8192), b"")
        return np.concatenate(
            [np.frombuffer(block, np.int64)[ply::BOOK_PLIES].copy() for block in blocks]
        )


def _count(keys: Ints, folds: NDArray[np.uint8], strengths: Floats) -> tuple[Ints, Floats, Floats]:
    distinct, rows, totals = np.unique(keys, return_inverse=True, return_counts=True)
    frequent = (totals >= MIN_BOOK_GAMES) & (distinct != 0)
    kept = frequent[rows]
    cells = (np.cumsum(frequent) - 1)[rows[kept]] * FOLDS + folds[kept]
    counts, sums = (
        np.bincount(cells, weights, int(frequent.sum()) * FOLDS).reshape(-1, FOLDS)
        for weights in (None, strengths[kept])
    )
    return distinct[frequent], counts.astype(np.float32), sums.astype(np.float32)
