"""The JSON that scripts rely on. Keys may be added, but never renamed."""

from dataclasses import asdict
from typing import Any

import chess

from games.game import Eval
from workers.report import Report

_ACCURACY_KEYS = ("accuracy", "acpl", "inaccuracies", "mistakes", "blunders")


def report_json(report: Report) -> dict[str, Any]:
    game, ratings = report.game, report.ratings
    return {
        "scale": ratings.scale if ratings else game.site or "lichess",
        "speed": game.speed,
        "result": game.result,
        "moves": game.moves,
        "clocks": game.clocks,
        "evals": game.evals and [_eval(each) for each in game.evals],
        "average": ratings and asdict(ratings.average),
        "white": _side(report, chess.WHITE),
        "black": _side(report, chess.BLACK),
        "opening": game.opening,
        "phases": asdict(report.phases),
        "evals_by": report.evals_by,
        "notes": report.notes,
    }


def _eval(verdict: Eval | None) -> dict[str, int | None] | None:
    if verdict is None:
        return None
    return {"cp": verdict.cp} if verdict.mate is None else {"mate": verdict.mate}


def _side(report: Report, color: chess.Color) -> dict[str, Any]:
    accuracy = report.accuracy and report.accuracy.side(color)
    return {
        "name": report.game.player(color).name,
        "actual": report.game.player(color).rating,
        "rating": report.ratings and asdict(report.ratings.side(color)),
        **{key: getattr(accuracy, key, None) for key in _ACCURACY_KEYS},
        "master_percentile": None,
        "peer_percentile": None,
    }
