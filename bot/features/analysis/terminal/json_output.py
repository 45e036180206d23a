"""The JSON that scripts rely on. Keys may be added, but never renamed."""

from dataclasses import asdict
from typing import Any

import chess

from games.game import Eval
from models.accuracy.losses import PARTS
from models.accuracy.percentiles import Peers, Percentiles
from models.accuracy.review import Slip
from models.report import Report
from models.review.commentary import LICHESS_LEVELS, MoveNote
from workers.wording.moves import note_text
from workers.wording.notes import notes_text
from workers.wording.review import move_text, story_text

_ACCURACY_KEYS = ("accuracy", "acpl", "inaccuracies", "mistakes", "blunders")
_NOTE_KEYS = ("label", "chance", "usual", "better", "refutation", "better_line", "themes", "cause")


def report_json(
    report: Report, power: float = 1, *, review: bool = False, side: chess.Color | None = None
) -> dict[str, Any]:
    game, ratings = report.game, report.ratings
    return {
        "scale": report.scale,
        "speed": game.speed,
        "result": game.result,
        "ending": game.ending,
        "over_the_board": game.over_the_board,
        "moves": game.moves,
        "clocks": game.clocks,
        "evals": game.evals and [_eval(each) for each in game.evals],
        "average": ratings and asdict(ratings.average),
        "white": _side(report, chess.WHITE, power),
        "black": _side(report, chess.BLACK, power),
        "opening": game.opening,
        "phases": asdict(report.phases),
        "evals_by": report.evals_by,
        "notes": notes_text(report),
        **(_review(report, side) if review else {}),
    }


def _review(report: Report, side: chess.Color | None) -> dict[str, Any]:
    commentary = report.commentary
    assert commentary
    pairs = zip(report.game.replay(), commentary.moves, strict=True)
    return {
        "story": story_text(report),
        "review": [_note(board, move, note) for (board, move), note in pairs],
        "moments": [
            {**asdict(moment), "text": move_text(report, moment.ply)}
            for moment in commentary.moments_for(report.game, side)
        ],
        "turning_point": commentary.turning_point,
    }


def _note(board: chess.Board, move: chess.Move, note: MoveNote) -> dict[str, Any]:
    by_rating = dict(zip(map(str, LICHESS_LEVELS), note.chance_by_rating, strict=False))
    return {
        **{key: getattr(note, key) for key in _NOTE_KEYS},
        "by_rating": by_rating or None,
        "text": note_text(board, move, note),
    }


def _eval(verdict: Eval | None) -> dict[str, int | None] | None:
    if verdict is None:
        return None
    return {"cp": verdict.cp} if verdict.mate is None else {"mate": verdict.mate}


def _side(report: Report, color: chess.Color, power: float) -> dict[str, Any]:
    accuracy = report.accuracy and report.accuracy.side(color)
    review = report.review(color)
    parts = review.parts if review else {}
    return {
        "name": report.game.player(color).name,
        "actual": report.game.player(color).rating,
        "rating": report.ratings and asdict(report.ratings.side(color)),
        "played_like": report.played(color),
        **{key: getattr(accuracy, key, None) for key in _ACCURACY_KEYS},
        **_percentiles(parts.get("game"), power),
        "peers": review and review.peers and _peers(review.peers),
        "by_phase": accuracy
        and {
            phase: {"accuracy": figure, **_percentiles(parts.get(phase), power)}
            for phase, figure in zip(PARTS[1:], accuracy.by_phase, strict=True)
        },
        "worst_moves": review and [_slip(report, slip) for slip in review.slips],
    }


def _percentiles(figures: Percentiles | None, power: float) -> dict[str, Any]:
    return {
        "master_percentile": figures and figures.masters[power],
        "master_percentiles": figures and {f"{p:g}": each for p, each in figures.masters.items()},
        "weighted_percentile": figures and figures.weighted,
        "peer_percentile": figures and figures.peer,
    }


def _peers(peers: Peers) -> dict[str, Any]:
    return {"speed": None if peers.speed == "any" else peers.speed, "rating": peers.rating}


def _slip(report: Report, slip: Slip) -> dict[str, Any]:
    return {**asdict(slip), "move": report.label(slip.ply), "better": report.better_move(slip.ply)}
