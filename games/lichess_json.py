"""Makes a `Game` of Lichess's game JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar

import chess

from games.errors import InputError
from games.game import MAX_PLIES, Eval, Game, Player, Result, TimeControl
from games.pgn.notation import play
from games.pgn.reader import IN_PROGRESS, NO_MOVES
from games.pgn.tags import board_from, variant_refusal

Json = Mapping[str, Any]
_T = TypeVar("_T")
NO_RESULT = ("aborted", "noStart", "unknownFinish")


def game_from_json(data: Json) -> Game:
    if data["status"] in ("created", "started"):
        raise InputError(IN_PROGRESS)
    variant = data.get("variant", "standard")
    if variant not in ("standard", "fromPosition", "chess960"):
        raise variant_refusal(variant)
    written = data.get("moves", "").split()
    if not written:
        raise InputError(NO_MOVES)
    if len(written) > MAX_PLIES:
        raise InputError(f"That game is over the limit of {MAX_PLIES // 2} moves.")
    start = board_from(data.get("initialFen"), chess960=variant == "chess960")
    moves = tuple(
        move.uci() for move in play(start, [san.rstrip("+#") for san in written]).move_stack
    )
    is_import = data.get("source") == "import"
    began, ended = _moment(data.get("createdAt")), _moment(data.get("lastMoveAt"))
    game = Game(
        moves=moves,
        clocks=_per_ply([each / 100 for each in data.get("clocks") or ()], len(moves)),
        result=_result(data),
        # A player who left ("timeout") is a time forfeit in Lichess's own PGN too.
        ending="time" if data["status"] in ("outoftime", "timeout") else "normal",
        white=_player(data["players"]["white"]),
        black=_player(data["players"]["black"]),
        site=None if is_import else "lichess",
        time_control=None if is_import and "clock" not in data else _time_control(data),
        played_on=began.date() if began and not is_import else None,
        ended_at=ended.timestamp() if ended else None,
        start_fen=start.fen() if start.chess960 or start.fen() != chess.STARTING_FEN else None,
        chess960=start.chess960,
        opening=data.get("opening", {}).get("name"),
        lichess_id=data["id"],
    )
    return _with_analysis(game, data["analysis"]) if data.get("analysis") else game


def _with_analysis(game: Game, analysis: Sequence[Json]) -> Game:
    evals = [
        Eval(entry.get("eval"), entry.get("mate")) if {"eval", "mate"} & entry.keys() else None
        for entry in analysis
    ]
    # Lichess names a best move only where it faults the played one.
    best = [
        board.parse_uci(entry["best"]).uci() if "best" in entry else move.uci()
        for (board, move), entry in zip(game.replay(), analysis, strict=False)
    ]
    plies = len(game.moves)
    return replace(game, evals=_per_ply(evals, plies), best_moves=_per_ply(best, plies))


def _per_ply(values: Sequence[_T], plies: int) -> tuple[_T | None, ...] | None:
    return (*values[:plies], *[None] * (plies - len(values))) if values else None


def _result(data: Json) -> Result:
    if winner := data.get("winner"):
        return "1-0" if winner == "white" else "0-1"
    return "*" if data["status"] in NO_RESULT else "1/2-1/2"


def _player(side: Json) -> Player:
    if "aiLevel" in side:
        return Player(f"Stockfish level {side['aiLevel']}", title="BOT")
    user = side.get("user", {})
    return Player(
        name=user.get("name") or side.get("name"),
        rating=side.get("rating"),
        title=user.get("title"),
        provisional=bool(side.get("provisional")),
    )


def _time_control(data: Json) -> TimeControl | None:
    if clock := data.get("clock"):
        return TimeControl(clock["initial"], clock["increment"])
    if data.get("speed") == "correspondence":
        return TimeControl(data.get("daysPerTurn", 0) * 86400, daily=True)
    return None


def _moment(value: datetime | int | None) -> datetime | None:
    """berserk converts most of Lichess's millisecond stamps, but not all."""
    return datetime.fromtimestamp(value / 1000, UTC) if isinstance(value, int) else value
