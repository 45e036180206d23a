"""What a show's pages are sent. Only `_reveal` touches the answer, and only after the reveal."""

from collections import Counter
from typing import Any

import chess

from bot.rounds.guesses import DISCORD_MEDIAN_ID, HOST_ID, MODEL_ID, TWITCH_MEDIAN_ID, GuesserKind
from bot.rounds.results import Result
from bot.rounds.round import Round
from bot.rounds.show import Show
from bot.service.shows import AUDIENCES, Stage
from bot.wording import outcome, printable, setting
from games.game import move_label
from workers.drawing.replay import clocks_after

Json = dict[str, Any]
_TOP = 5
_BIN = 100
_SIDES: dict[tuple[GuesserKind, int], str] = {
    ("host", HOST_ID): "Host",
    ("median", TWITCH_MEDIAN_ID): "Twitch chat",
    ("median", DISCORD_MEDIAN_ID): "Discord",
    ("model", MODEL_ID): "The model",
}


def scene(show: Show, round_: Round | None, stage: Stage | None) -> Json:
    if round_ is None or stage is None:
        is_live = bool(round_ and round_.series.live)
        return {"state": "idle", "round": round_ and round_.id, "live": is_live}
    report = stage.report
    game = report.game
    board, labels = game.board(), []
    for move in map(chess.Move.from_uci, game.moves[: show.ply]):
        labels.append(move_label(board, board.san(move)))
        board.push(move)
    return {
        "state": round_.state,
        "live": round_.series.live,
        "round": round_.id,
        "position": round_.position,
        "rounds": round_.options.rounds,
        "deadline": round_.deadline,
        "setting": setting(report),
        "board": board.board_fen(),
        "lastMove": game.moves[show.ply - 1] if show.ply else None,
        "moves": labels,
        "plies": len(game.moves),
        "clocks": clocks_after(game, show.ply),
        "outcome": outcome(game) if show.ply == len(game.moves) else None,
        "twitch": show.twitch,
        "counts": stage.counts,
        "hostGuess": stage.host_guess,
        "score": [
            {"name": _SIDES[row.kind, row.member], "points": row.points} for row in stage.score
        ],
        "reveal": _reveal(stage.result, stage) if stage.result else None,
    }


def _reveal(result: Result, stage: Stage) -> Json:
    by_side = {(each.kind, each.member): each for each in result.guesses}
    audience = [each.guess for each in result.guesses if each.kind in AUDIENCES and each.ranked]
    return {
        "answer": result.round.answer,
        "sides": [
            {"name": name, "guess": by_side[side].guess, "points": by_side[side].points}
            for side, name in _SIDES.items()
            if side in by_side
        ],
        "bin": _BIN,
        "histogram": sorted(Counter(guess // _BIN * _BIN for guess in audience).items()),
        "top": {
            kind: [
                {"name": printable(each.name), "guess": each.guess, "points": each.points}
                for each in result.closest(kind)[:_TOP]
            ]
            for kind in AUDIENCES
        },
        "leaders": {
            kind: [
                {"name": printable(row.name), "points": row.points} for row in stage.leaders[kind]
            ]
            for kind in AUDIENCES
        },
    }
