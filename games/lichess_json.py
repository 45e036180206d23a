"""Makes a `Game` of Lichess's game JSON."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

import chess
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from games.errors import InputError
from games.game import MAX_PLIES, Eval, Game, Player, Result, TimeControl
from games.pgn.notation import play
from games.pgn.reader import IN_PROGRESS, NO_MOVES
from games.pgn.tags import board_from, variant_refusal
from games.pgn.venues import are_on_a_scoresheet

_T = TypeVar("_T")
NO_RESULT = ("aborted", "noStart", "unknownFinish")
_LINE_PLIES = 10


class Reply(BaseModel):
    """The part of one of Lichess's JSON objects that we read."""

    model_config = ConfigDict(alias_generator=to_camel)


class _Named(Reply):
    name: str | None = None
    title: str | None = None


class _Side(Reply):
    user: _Named = _Named()
    name: str | None = None
    rating: int | None = None
    provisional: bool = False
    ai_level: int | None = None


class _Players(Reply):
    white: _Side
    black: _Side


class _Clock(Reply):
    initial: int
    increment: int


class _Verdict(Reply):
    eval: int | None = None
    mate: int | None = None
    best: str | None = None
    variation: str = ""


class Outcome(Reply):
    status: str
    winner: str | None = None


class _Export(Outcome):
    id: str
    players: _Players
    variant: str = "standard"
    speed: str | None = None
    source: str | None = None
    moves: str = ""
    initial_fen: str | None = None
    opening: _Named = _Named()
    clock: _Clock | None = None
    days_per_turn: int = 0
    clocks: list[float] | None = None
    analysis: list[_Verdict] | None = None
    created_at: datetime | None = None
    last_move_at: datetime | None = None


def game_from_json(reply: Mapping[str, Any]) -> Game:
    data = _Export.model_validate(reply)
    if data.status in ("created", "started"):
        raise InputError(IN_PROGRESS)
    if data.variant not in ("standard", "fromPosition", "chess960"):
        raise variant_refusal(data.variant)
    written = data.moves.split()
    if not written:
        raise InputError(NO_MOVES)
    if len(written) > MAX_PLIES:
        raise InputError(f"That game is over the limit of {MAX_PLIES // 2} moves.")
    start = board_from(data.initial_fen, chess960=data.variant == "chess960")
    moves = tuple(
        move.uci() for move in play(start, [san.rstrip("+#") for san in written]).move_stack
    )
    is_import = data.source == "import"
    game = Game(
        moves=moves,
        clocks=_per_ply([each / 100 for each in data.clocks or ()], len(moves)),
        result=_result(data),
        # A player who left ("timeout") is a time forfeit in Lichess's own PGN too.
        ending="time" if data.status in ("outoftime", "timeout") else "normal",
        white=_player(data.players.white),
        black=_player(data.players.black),
        site=None if is_import else "lichess",
        time_control=None if is_import and not data.clock else _time_control(data),
        played_on=data.created_at.date() if data.created_at and not is_import else None,
        ended_at=data.last_move_at.timestamp() if data.last_move_at else None,
        start_fen=start.fen() if start.chess960 or start.fen() != chess.STARTING_FEN else None,
        chess960=start.chess960,
        over_the_board=is_import
        and are_on_a_scoresheet(data.players.white.name, data.players.black.name),
        opening=data.opening.name,
        lichess_id=data.id,
    )
    return _with_analysis(game, data.analysis) if data.analysis else game


def _with_analysis(game: Game, analysis: Sequence[_Verdict]) -> Game:
    evals = [
        None if each.eval is None and each.mate is None else Eval(each.eval, each.mate)
        for each in analysis
    ]
    best, lines = [], []
    for (board, move), verdict in zip(game.replay(), analysis, strict=False):
        # Lichess names a best move only where it faults the played one.
        best.append(next(iter(_legal(board, [verdict.best])), None) if verdict.best else move.uci())
        lines.append(_legal(board, verdict.variation.split()[:_LINE_PLIES]) or None)
    plies = len(game.moves)
    return replace(
        game,
        evals=_per_ply(evals, plies),
        best_moves=_per_ply(best, plies),
        lines=_per_ply(lines, plies) if any(lines) else None,
    )


def _legal(board: chess.Board, written: Sequence[str]) -> tuple[str, ...]:
    """SAN or UCI as UCI, as far as it can be played."""
    if not written:
        return ()
    board = board.copy(stack=False)
    with suppress(ValueError):
        for word in written:
            is_uci = word[:2] in chess.SQUARE_NAMES and word[2:4] in chess.SQUARE_NAMES
            board.push(board.parse_uci(word) if is_uci else board.parse_san(word))
    return tuple(move.uci() for move in board.move_stack)


def _per_ply(values: Sequence[_T], plies: int) -> tuple[_T | None, ...] | None:
    return (*values[:plies], *[None] * (plies - len(values))) if values else None


def _result(data: Outcome) -> Result:
    if data.winner:
        return "1-0" if data.winner == "white" else "0-1"
    return "*" if data.status in NO_RESULT else "1/2-1/2"


def _player(side: _Side) -> Player:
    if side.ai_level is not None:
        return Player(f"Stockfish level {side.ai_level}", title="BOT")
    return Player(side.user.name or side.name, side.rating, side.user.title, side.provisional)


def _time_control(data: _Export) -> TimeControl | None:
    if data.clock:
        return TimeControl(data.clock.initial, data.clock.increment)
    if data.speed == "correspondence":
        return TimeControl(data.days_per_turn * 86400, daily=True)
    return None
