"""Encodes a corpus once, into one file of arrays per shard."""

from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from models.moves.model import EMBEDDED, move_model_in
from models.rating.crowds import Crowds
from models.rating.encoders import ENCODERS, Design
from models.rating.encoding import Encoder
from models.rating.studied import TacticalEncoder
from models.tables import Tables
from models.training import tables
from models.training.corpus import Corpus
from models.training.crowds import levels_of, training_crowd, training_crowds
from models.training.running import (
    Progress,
    digest,
    in_parallel,
    kept_arrays,
    load_arrays,
    save_arrays,
    write_whole,
)


@dataclass(frozen=True)
class Encoding:
    """A design's encoder. The default design's reads its tables from files.

    That design learns levels, each game against its crowd. The others learn listed ratings.
    """

    design: Design
    book: Path | None = None
    moves: Path | None = None
    crowds: Path | None = None

    @classmethod
    def fitted(
        cls, design: Design, games: Corpus, learnt: Corpus, moves: bytes, progress: Progress
    ) -> "Encoding":
        """`learnt` are those of the games that the network will be shown."""
        if design != "evidence":
            return cls(design)
        tables.kept_book(games, progress)
        write_whole(path := games.folder / f"moves-{digest(moves)}.onnx", moves)
        crowds = learnt.folder / f"crowds-{learnt.shards}.npz"
        kept_arrays(crowds, lambda: training_crowds(learnt.examples()).tables())
        return cls(design, tables.book_path(games), path, crowds)

    @property
    def name(self) -> str:
        files = [each.parts[-2:] for each in (self.book, self.moves, self.crowds) if each]
        return f"{self.design}-{ENCODERS[self.design].version}-{digest(files)}"

    def tables(self, fold: int | None = None) -> Tables:
        if not (self.book and self.moves):
            return {}
        book = tables.book_without(load_arrays(self.book), fold)
        return {**book, EMBEDDED: np.frombuffer(self.moves.read_bytes(), np.uint8)}

    def encode(self, corpus: Corpus, jobs: int, progress: Progress, *, trains: bool) -> list[Path]:
        """Games that the book was fitted on are encoded without their own fold of it."""
        work = partial(_encode_shard, self, corpus.folder, trains)
        paths = []
        for path in in_parallel(work, range(corpus.shards), jobs):
            paths.append(path)
            stage = f"Encoding {'training' if trains else 'validation'} games"
            progress(stage, len(paths) / corpus.shards)
        _encoders.cache_clear()
        return paths


@lru_cache(maxsize=1)
def _encoders(encoding: Encoding, trains: bool) -> tuple[list[Encoder], Tables | None]:
    if not (trains and encoding.book):
        return [ENCODERS[encoding.design](encoding.tables())], None
    whole, folds = encoding.tables(), range(tables.FOLDS)
    in_book = move_model_in(whole).has_book(whole)
    folded: list[Encoder] = [
        TacticalEncoder(encoding.tables(each), in_book=in_book) for each in folds
    ]
    return folded, {"activity": load_arrays(encoding.book)["activity"]}


def _encode_shard(encoding: Encoding, folder: Path, trains: bool, index: int) -> Path:
    path = folder / f"{index}.{encoding.name}{'' if trains else '-valid'}.npz"
    if path.exists():
        return path
    encoders, book = _encoders(encoding, trains)
    examples = Corpus(folder, index + 1, 0, {}).shard(index)
    plies, ids, facts = [], [], []
    for example in examples:
        encoder = encoders[tables.fold_of(example, book["activity"]) if book else 0]
        encoded = encoder.encode(example.game)
        plies.append(encoded.plies.astype(np.float16))
        ids.append(encoded.ids.astype(np.int16))
        facts.append(encoded.game)
    arrays: dict[str, np.ndarray] = {
        "plies": np.concatenate(plies),
        "ids": np.concatenate(ids),
        "game": np.stack(facts),
        "lengths": np.array([len(each) for each in plies]),
        "ratings": np.array([each.labels for each in examples], np.float32),
    }
    if encoding.crowds:
        crowds = Crowds.from_tables(load_arrays(encoding.crowds))
        assert crowds
        arrays["ratings"] = np.array([levels_of(each) for each in examples], np.float32)
        arrays["crowd"] = np.stack([training_crowd(crowds, each.game) for each in examples])
    save_arrays(path, arrays)
    return path
