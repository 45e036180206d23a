"""Encodes a corpus once, into one file of arrays per shard."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from models.rating.encoders import ENCODERS, Design
from models.rating.encoding import Encoder, Tables
from models.training import tables
from models.training.corpus import Corpus
from models.training.running import Progress, in_parallel, write_whole


@dataclass(frozen=True)
class Encoding:
    """A design's encoder, with its fitted tables kept in `folder`."""

    design: Design
    folder: Path

    def fit(self, corpus: Corpus, seed: int, progress: Progress, habits: Tables | None) -> None:
        """Given `habits`, it keeps those and fits only the book."""
        if self.design == "evidence":
            self._keep("habits", lambda: habits or tables.habit_tables(corpus, seed, progress))
            self._keep("book", lambda: tables.book_tables(corpus, self.folder, progress))

    def has_habits(self, habits: Tables) -> bool:
        if not (self.folder / "habits.npz").exists():
            return False
        own = self._load("habits")
        return all(np.array_equal(own[name].astype(np.float16), habits[name]) for name in habits)

    def tables(self, fold: int | None = None) -> Tables:
        if self.design != "evidence":
            return {}
        habits = {name: each.astype(np.float16) for name, each in self._load("habits").items()}
        return {**habits, **tables.book_without(self._load("book"), fold)}

    def encode(self, corpus: Corpus, jobs: int, progress: Progress, *, trains: bool) -> list[Path]:
        """Games that the book was fitted on are encoded without their own fold of it."""
        work = partial(_encode_shard, self, corpus.folder, trains)
        paths = []
        for path in in_parallel(work, range(corpus.shards), jobs):
            paths.append(path)
            progress(f"Encoding {corpus.folder.name} games", len(paths) / corpus.shards)
        _encoders.cache_clear()
        return paths

    def _keep(self, name: str, fit: Callable[[], Tables]) -> None:
        if not (self.folder / f"{name}.npz").exists():
            _save(self.folder / f"{name}.npz", fit())

    def _load(self, name: str) -> Tables:
        return load_arrays(self.folder / f"{name}.npz")


def load_arrays(path: Path) -> Tables:
    with np.load(path) as arrays:
        return dict(arrays)


def _save(path: Path, arrays: Tables) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    write_whole(path, content.getvalue())


@lru_cache(maxsize=1)
def _encoders(encoding: Encoding, trains: bool) -> tuple[list[Encoder], Tables | None]:
    build = ENCODERS[encoding.design]
    if not trains or encoding.design != "evidence":
        return [build(encoding.tables())], None
    folded = [build(encoding.tables(fold)) for fold in range(tables.FOLDS)]
    return folded, {"activity": load_arrays(encoding.folder / "book.npz")["activity"]}


def _encode_shard(encoding: Encoding, folder: Path, trains: bool, index: int) -> Path:
    path = folder / f"{index}.{encoding.design}-{ENCODERS[encoding.design].version}.npz"
    if path.exists():
        return path
    encoders, book = _encoders(encoding, trains)
    examples = Corpus(folder, index + 1, 0, {}).shard(index)
    games = [
        encoders[tables.fold_of(each, book["activity"]) if book else 0].encode(each.game)
        for each in examples
    ]
    arrays: Tables = {
        "plies": np.concatenate([game.plies for game in games]).astype(np.float16),
        "ids": np.concatenate([game.ids for game in games]).astype(np.int16),
        "game": np.stack([game.game for game in games]),
        "lengths": np.array([len(game.plies) for game in games]),
        "ratings": np.array([each.ratings for each in examples], np.float32),
    }
    _save(path, arrays)
    return path
