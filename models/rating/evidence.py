"""What each ply shows of its player's strength, from that player's side."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from games.game import TimeControl
from models.blind import BlindGame
from models.board import first_look
from models.board.replay import move_facts
from models.moves import book
from models.rating.encoding import RESULT_SIGNS, Columns, Encoded, Floats, Hideable, span
from models.tables import Tables

# Each of these draws its own crowd.
_POOLS = (
    *((60, 0), (120, 1), (180, 0), (180, 2), (300, 0)),
    *((300, 3), (600, 0), (600, 5), (900, 10), (1800, 0)),
)
_ALWAYS = first_look.COLUMNS + book.COLUMNS + 3
CLOCKS = slice(_ALWAYS, _ALWAYS + 14)
_EVALS = slice(CLOCKS.stop, CLOCKS.stop + 9)
_LAST_MOVES = slice(_EVALS.stop, _EVALS.stop + 3)
# Game columns: what is known from the first move on, then the ending, then the era.
SETTING = slice(0, 8 + len(_POOLS))
ENDING = slice(SETTING.stop, SETTING.stop + 5)
CHESSCOM, PACE, ERA = 0, 4, ENDING.stop
PLY_COLUMNS, GAME_COLUMNS = _LAST_MOVES.stop, ERA + 1


class EvidenceEncoder:
    """Only model files of format 1 use it alone; `StudiedEncoder` adds to its columns."""

    version: ClassVar[int] = 1
    hideable: ClassVar[Mapping[Hideable, Columns]] = {
        "clocks": Columns(span(CLOCKS), [1]),
        "evals": Columns(span(_EVALS), [2]),
        "time_control": Columns(game=range(3, SETTING.stop)),
        "result": Columns(span(_LAST_MOVES), span(ENDING)),
    }

    def __init__(self, tables: Tables) -> None:
        self._table = tables["habit_table"].astype(np.float32)
        self._heads = tables["habit_heads"].astype(np.float32)
        self._book = book.Book.from_tables(tables)

    def encode(self, game: BlindGame) -> Encoded:
        seen = np.zeros((len(game.moves), first_look.COLUMNS), np.float32)
        ids = np.zeros((len(game.moves), first_look.PLAYED_TRAITS), np.int64)
        first_look.observe(game.moves, self._table, self._heads, first_look.new_choice(), seen, ids)
        plies, facts = evidence(game, seen, self._book.columns(move_facts(game.moves)[:, 3]))
        return Encoded(plies, ids, facts)


def evidence(game: BlindGame, first_looks: Floats, openings: Floats) -> tuple[Floats, Floats]:
    """The columns of each ply, and of the whole game."""
    ply = np.arange(len(game.moves))
    side = 1 - 2 * (ply % 2)
    plies = np.zeros((len(ply), PLY_COLUMNS), np.float32)
    place = np.array([side, np.log1p(ply) - 3, np.exp(-ply / 8)]).T
    plies[:, :_ALWAYS] = np.hstack([first_looks, openings, place])
    control = _time_control(game)
    if control and game.has_clocks:
        plies[:, CLOCKS] = _clock_columns(game, control)
    if game.has_evals:
        plies[:, _EVALS] = _eval_columns(game.evals, side)
    if game.result != "*":
        outcome = RESULT_SIGNS.get(game.result, 0) * side[-2:]
        plies[-2:, _LAST_MOVES] = np.array([[0.5, 1], outcome, [game.ending == "time"] * 2]).T
    return plies, _game_columns(game, control)


def _time_control(game: BlindGame) -> TimeControl | None:
    """The game's, or one that its clocks imply, within the range that the model has met."""
    control = game.time_control
    if control is None and game.has_clocks:
        first = game.clocks[~np.isnan(game.clocks)][:2].max()
        control = TimeControl(round(float(first) / 30) * 30, game.increment)
    if control is None:
        return None
    if control.daily:
        return TimeControl(1800, 20)
    return TimeControl(min(max(control.initial, 15), 1800), min(control.increment, 30))


def _clock_columns(game: BlindGame, control: TimeControl) -> Floats:
    # A longer game than any in training is played back faster.
    squeeze = min(1.0, 1.4 * max(control.initial, 1800) / max(float(np.nanmax(game.clocks)), 1))
    left, spent = game.clocks * squeeze, game.seconds_spent() * squeeze
    known = ~np.isnan(spent)
    theirs = np.concatenate([left[1:2], left[:-1]])
    effort = np.log1p(np.nan_to_num(spent))
    usual, berserk = np.empty_like(effort), np.empty_like(effort)
    for side in (0, 1):
        own = effort[side::2]
        usual[side::2] = np.cumsum(own) / np.arange(1, len(own) + 1)
        berserk[side::2] = game.went_berserk(side)
    pace = control.expected_seconds / 60
    columns = [
        known,
        effort - 1,
        np.exp(-2 * spent),
        np.exp(-spent / 2),
        np.log((spent + 0.3 * pace) / pace),
        np.sqrt(spent / (left + spent + 1)) * 4,
        usual - 1,
        effort - usual,
        np.log1p(left) - 4.5,
        np.minimum(left / control.initial, 2) * 2 - 1,
        np.exp(-left / 10),
        np.log((left + 5) / (theirs + 5)),
        np.tanh(4 * (left - theirs) / control.initial),
        berserk,
    ]
    return _where_known(columns, known)


def _eval_columns(evals: Floats, side: np.ndarray) -> Floats:
    after = evals * side
    before = np.concatenate([[15], evals[:-1]]) * side
    known = ~np.isnan(after + before)
    chance_before, chance_after = np.tanh(before / 543), np.tanh(after / 543)
    drop = chance_before - chance_after
    columns = [
        known,
        chance_before,
        chance_after,
        np.tanh(after / 120),
        np.abs(after) / 1000,
        3 * drop,
        3 * np.sqrt(np.maximum(drop, 0)),
        np.log1p(np.maximum(before - after, 0) / 30),
        np.tanh((before - after) / 40),
    ]
    return _where_known(columns, known)


def _where_known(columns: Sequence[object], known: NDArray[np.bool_]) -> Floats:
    return np.where(known, np.nan_to_num(np.array(columns, np.float32)), 0).T


def _game_columns(game: BlindGame, control: TimeControl | None) -> Floats:
    columns = np.zeros(GAME_COLUMNS, np.float32)
    columns[:3] = game.site == "chesscom", game.has_clocks, game.has_evals
    if control:
        columns[3 : SETTING.stop] = (
            1,
            np.log(control.expected_seconds / 240),
            np.log(control.initial / 240),
            np.log1p(control.increment),
            control.increment > 0,
            *((control.initial, control.increment) == pool for pool in _POOLS),
        )
    if game.result != "*":
        sign = RESULT_SIGNS.get(game.result, 0)
        columns[ENDING] = sign, 1, sign == 0, game.ending == "time", game.ending == "abandoned"
    if game.site == "lichess" and game.year:
        # The same play was rated higher in 2022 than in 2026.
        columns[ERA] = np.clip((2026 - game.year) / 4, 0, 1)
    return columns
