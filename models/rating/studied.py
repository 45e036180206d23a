"""The default encoder: the evidence of each ply, and what the move model makes of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from models.blind import BlindGame
from models.moves import prospects
from models.moves.book import Book
from models.moves.circumstances import TYPICAL_SECONDS, UNTIMED, time_bins
from models.moves.forecast import Forecast
from models.moves.model import HINTS, OPINIONS, move_model_in
from models.rating import evidence
from models.rating.encoding import Columns, Encoded, Floats, Hideable, span
from models.rating.evidence import EvidenceEncoder
from models.tables import Tables

# Places in `LEVELS`: 1800, then 1000, 1400, 2200 and 2600.
_MIDDLE, _OTHERS = 3, [1, 2, 4, 5]
_WEAK, _STRONG = _OTHERS[0], _OTHERS[-1]
_TIMED = slice(evidence.PLY_COLUMNS, evidence.PLY_COLUMNS + 14)
STUDY = slice(_TIMED.start, _TIMED.stop + 11 + HINTS + OPINIONS)
TACTICS = slice(STUDY.stop, STUDY.stop + prospects.COLUMNS)
# Chess.com's games of these years are marked; earlier ones count as the first.
_DRIFT_YEARS = np.arange(2020, 2025)
OVER_THE_BOARD = evidence.GAME_COLUMNS
YEARS = slice(OVER_THE_BOARD + 1, OVER_THE_BOARD + 1 + len(_DRIFT_YEARS))
_INHERITED = EvidenceEncoder.hideable


class StudiedEncoder:
    """Only model files of format 2 use it alone; `TacticalEncoder` adds to its columns."""

    version: ClassVar[int] = 2
    hideable: ClassVar[Mapping[Hideable, Columns]] = {
        **_INHERITED,
        "clocks": _INHERITED["clocks"]._replace(plies=[*_INHERITED["clocks"].plies, *span(_TIMED)]),
    }

    def __init__(self, tables: Tables, *, in_book: bool = False) -> None:
        """`in_book` is for training games, which the move model's book has counted."""
        self.moves = move_model_in(tables)
        self._book, self._in_book = Book.from_tables(tables), in_book

    def encode(self, game: BlindGame, forecast: Forecast | None = None) -> Encoded:
        """`forecast` may have been made before the game had its evals."""
        forecast = forecast or self.moves.forecast(game, in_book=self._in_book)
        forecast = replace(forecast, game=replace(forecast.game, evals=game.evals))
        game, shortlists = forecast.game, forecast.shortlists
        if game.over_the_board and game.speed != "classical":
            # All that it has learnt of play over the board is from long games.
            game = game.without_clocks()
        plies, facts = evidence.evidence(
            game, shortlists.first_look, self._book.columns(shortlists.keys)
        )
        timed = _timed(replace(forecast, game=game))
        year = max(game.year, _DRIFT_YEARS[0]) if game.year and game.scale == "chesscom" else 0
        facts = np.hstack([facts, game.over_the_board, year == _DRIFT_YEARS], dtype=np.float32)
        if game.over_the_board:
            # A long time control would say "weak pool", as it does online.
            facts[[0, *self.hideable["time_control"].game, evidence.ERA]] = 0
        plies = np.hstack([plies, timed, _plain(forecast), forecast.hints, forecast.opinions])
        return Encoded(plies, shortlists.traits, facts, forecast)


class TacticalEncoder(StudiedEncoder):
    """Adds what the look ahead saw of each ply."""

    version: ClassVar[int] = 3

    def encode(self, game: BlindGame, forecast: Forecast | None = None) -> Encoded:
        encoded = super().encode(game, forecast)
        assert encoded.forecast
        return replace(
            encoded, plies=np.hstack([encoded.plies, encoded.forecast.shortlists.tactics])
        )


def _by_level(logs: Floats, chosen: np.ndarray) -> Floats:
    """How likely the choice is at the middle level, and how much more so at each other."""
    own = np.maximum(logs[np.arange(len(chosen)), :, chosen], -12)
    middle = own[:, [_MIDDLE]]
    return np.hstack([middle, 2 * (own[:, _OTHERS] - middle)])


def _plain(forecast: Forecast) -> Floats:
    """From the moves alone. Also how much the position could have told, whatever was played."""
    logs = forecast.plain_logs[:, [_WEAK, _STRONG]]
    chances = np.exp(logs)
    leaning = (chances * (logs[:, 1:] - logs[:, :1])).sum(-1)
    played = _by_level(forecast.plain_logs, forecast.shortlists.played_slot)
    return np.hstack([played, -(chances * logs).sum(-1), 2 * chances.max(-1), 2 * leaning])


def _timed(forecast: Forecast) -> Floats:
    """The move's likelihood given the clocks, and that of the time that it took."""
    bins = time_bins(forecast.game)
    chances = np.exp(forecast.time_logs[:, _MIDDLE])
    quicker = (chances * (np.sign(bins[:, None] - np.arange(chances.shape[1])))).sum(-1)
    efforts = np.log1p(TYPICAL_SECONDS)
    usual = chances @ efforts
    surprise = efforts[bins] - usual
    columns = [
        _by_level(forecast.slot_logs, forecast.shortlists.played_slot),
        _by_level(forecast.time_logs, bins),
        np.array([quicker, usual - 1, surprise, surprise * (usual - 1)]).T,
    ]
    known = (bins != UNTIMED)[:, None]
    return np.where(known, np.hstack(columns), 0).astype(np.float32)
