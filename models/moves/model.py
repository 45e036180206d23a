"""A trained move model: one ONNX file that also holds its tables."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from games.errors import InputError
from models.blind import BlindGame
from models.board.set_up import could_arise
from models.board.sums import sum_bags
from models.long_clocks import with_steady_clocks
from models.moves import categories
from models.moves.book import games_reaching
from models.moves.circumstances import LEVELS, SETTING, circumstances
from models.moves.forecast import Floats, Forecast
from models.moves.shortlist import FIRST_PRIORS, PRIORS, MoveTables, look_at
from models.onnx_file import OnnxFile, read_model_file
from models.tables import Tables

DESIGN = "moves"
# A rating model's file holds its move model's whole file, as the table of this name.
EMBEDDED = "move_model"
# The opinions are of the result, the eval, the move's drop in it, and the player's level.
HINTS, OPINIONS = 32, 4


def embeddings(tables: Tables, name: str) -> Floats:
    """They are stored as bytes, with a scale for each row."""
    table: Floats = tables[name] * tables[f"{name}_scales"].astype(np.float32)[:, None]
    return table


class MoveModel:
    def __init__(self, content: bytes) -> None:
        self._file = OnnxFile(content, "The move model")
        self.about = self._file.about
        if self.about["encoder_version"] > categories.VERSION:
            raise InputError("The move model was made by a newer guesselo. Upgrade to use it.")
        looks_ahead = self.about["encoder_version"] > 1
        self._priors = PRIORS if looks_ahead else FIRST_PRIORS
        tables = self._file.tables()
        self._tables = MoveTables.from_tables(tables, looks_ahead=looks_ahead)
        self._board_table = embeddings(tables, "board_table")
        self._move_table = embeddings(tables, "move_table")

    def has_book(self, tables: Tables) -> bool:
        """Whether it counted openings in the same games as this book did."""
        return np.array_equal(self._tables.book_counts, tables["book_counts"])

    def forecast(self, game: BlindGame, *, in_book: bool = False) -> Forecast:
        """Runs the network, once for the game. `in_book` is for its own training games."""
        game, start = with_steady_clocks(game), game.start()
        if not (len(game.moves) and could_arise(start)):
            raise InputError("The move model knows only moves that standard chess can bring about.")
        shortlists = look_at(game.moves, self._tables, start, in_book=in_book)
        situations = np.repeat(circumstances(game)[:, None], 2 * len(LEVELS), 1)
        situations[:, len(LEVELS) :, SETTING.start :] = 0
        # onnxruntime has no operator that sums bags without first copying every row.
        moves = sum_bags(self._move_table, shortlists.move_bags.reshape(-1, categories.MOVE_BAG))
        slots, times, hints, opinions = self._file.run(
            board=sum_bags(self._board_table, shortlists.board_bags),
            moves=moves.reshape(len(game.moves), categories.SLOTS, -1),
            priors=shortlists.priors[..., : self._priors],
            totals=shortlists.totals,
            played_slot=shortlists.played_slot,
            situations=situations,
            levels=np.tile(LEVELS, (len(game.moves), 2)),
        )
        given, plain = slots[:, : len(LEVELS)], slots[:, len(LEVELS) :]
        known = games_reaching(shortlists.keys, self._tables.book_keys, self._tables.book_counts)
        times = times[:, : len(LEVELS)]
        return Forecast(game, shortlists, given, times, plain, hints, opinions, known)


def move_model_in(tables: Tables) -> MoveModel:
    return _opened(tables[EMBEDDED].tobytes())


def move_file_in(path: Path) -> bytes:
    """The move model of a file from `guesselo train-moves`, or of a rating model's."""
    content = read_model_file(path)
    file = OnnxFile(content, path)
    if file.about["design"] != DESIGN:
        if EMBEDDED not in (tables := file.tables()):
            raise InputError(f"{path} holds no move model.")
        content = tables[EMBEDDED].tobytes()
    return content


@lru_cache(maxsize=1)
def _opened(content: bytes) -> MoveModel:
    return MoveModel(content)
