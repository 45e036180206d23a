"""What a show's pages are sent. Only `_reveal` touches the answer, and only after the reveal."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import chess

from bot.core.words import printable
from bot.features.analysis.messages.card_wording import outcome, setting
from bot.features.rounds.rules.guesses import (
    DISCORD_MEDIAN_ID,
    HOST_ID,
    MODEL_ID,
    TWITCH_MEDIAN_ID,
    GuesserKind,
)
from bot.features.rounds.rules.results import Result
from bot.features.shows.pages import tallies
from bot.features.shows.rules import Show, Total
from bot.features.shows.service.stage import AUDIENCES, PLACES, Stage
from games.game import Game, move_label
from models.report import Report
from models.review.commentary import MoveNote
from models.review.side_lines import side_lines
from workers.drawing.replay import clocks_after
from workers.wording.review import move_text

Json = dict[str, Any]
_SIDES: dict[tuple[GuesserKind, int], str] = {
    ("host", HOST_ID): "Host",
    ("median", TWITCH_MEDIAN_ID): "Twitch chat",
    ("median", DISCORD_MEDIAN_ID): "Discord",
    ("model", MODEL_ID): "The model",
}


def scene(stage: Stage | None) -> Json:
    """With no game to show it is idle, or ended if there are final standings."""
    if stage is None:
        return {"state": "idle", "round": None, "live": False}
    show, round_, report = stage.show, stage.round, stage.report
    view = show.view_of(round_)
    score = [{"name": _SIDES[row.kind, row.member], "points": row.points} for row in stage.score]
    common = {
        "live": round_.series.live,
        "round": round_.id,
        "twitch": show.twitch,
        "view": view,
        "score": _ranked(score, [row.points for row in stage.score]),
        "standings": _standings(stage) if view == "standings" else None,
    }
    if report is None:
        return common | {"state": "ended" if view and stage.score else "idle"}
    return common | {
        "state": round_.state,
        "position": round_.position,
        "rounds": round_.options.rounds,
        "deadline": round_.deadline,
        "chatFrom": show.chat_counts_from(round_),
        "setting": setting(report),
        "scale": report.scale_label,
        **_position(report.game, show.ply),
        **(_side_line(report, show) if stage.result and view == "review" else {}),
        "flipped": show.flipped,
        "counts": stage.counts,
        "hostGuess": stage.host_guess,
        "reveal": _reveal(stage.result, report, stage) if stage.result else None,
    }


def _position(game: Game, ply: int) -> Json:
    boards, labels = _replayed(game.moves)
    return {
        "board": boards[ply],
        "lastMove": game.moves[ply - 1] if ply else None,
        "moves": labels[:ply],
        "plies": len(game.moves),
        "clocks": clocks_after(game, ply),
        "outcome": outcome(game) if ply == len(game.moves) else None,
    }


def _side_line(report: Report, show: Show) -> Json:
    """It takes the game's place on the board."""
    if not (show.side_line and report.commentary):
        return {}
    moves = report.game.moves
    line = side_lines(report.commentary.moves[show.ply], moves[show.ply]).get(show.side_line, ())
    played = (*moves[: show.ply], *line[: show.side_ply])
    return {
        "board": _replayed(played)[0][-1],
        "lastMove": played[-1] if played else None,
        "sideLine": {"kind": show.side_line, "made": show.side_ply},
    }


@lru_cache(maxsize=128)
def _replayed(moves: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Every position and every move's label. Each batch of guesses makes a new scene."""
    board, boards, labels = chess.Board(), [chess.STARTING_BOARD_FEN], []
    for move in map(chess.Move.from_uci, moves):
        labels.append(move_label(board, board.san(move)))
        board.push(move)
        boards.append(board.board_fen())
    return boards, labels


def _reveal(result: Result, report: Report, stage: Stage) -> Json:
    by_side = {(each.kind, each.member): each for each in result.guesses}
    audience = [each.guess for each in result.guesses if each.kind in AUDIENCES and each.ranked]
    spread = tallies.histogram(audience, result.round.answer)
    return {
        "answer": result.round.answer,
        "ratings": [report.actual(chess.WHITE), report.actual(chess.BLACK)],
        "sides": [
            {"name": name, "guess": by_side[side].guess, "points": by_side[side].points}
            for side, name in _SIDES.items()
            if side in by_side
        ],
        "bin": tallies.BIN,
        "histogram": spread.bins,
        "outliers": [spread.below, spread.above],
        "top": {kind: _closest(result, kind) for kind in AUDIENCES},
        "leaders": {kind: _leaders(stage.leaders[kind]) for kind in AUDIENCES},
        "line": _line(report, result.round.model),
        "moments": _moments(report),
    }


def _line(report: Report, final: int) -> list[int]:
    """The model's guess of the average after each ply, ending on the one that it was scored on."""
    sides = report.ratings.line if report.ratings else ()
    return [*((white + black) // 2 for white, black in sides[:-1]), final] if sides else []


def _moments(report: Report) -> list[Json]:
    commentary, moves = report.commentary, report.game.moves
    assert commentary
    return [
        {
            "ply": each.ply,
            "good": each.good,
            "text": move_text(report, each.ply),
            "label": commentary.moves[each.ply].label,
            "played": moves[each.ply],
            "instead": None if each.good else _instead(commentary.moves[each.ply], moves[each.ply]),
            "lines": {
                kind: _written(_replayed((*moves[: each.ply], *line))[1][each.ply :])
                for kind, line in side_lines(commentary.moves[each.ply], moves[each.ply]).items()
            },
            "isTurn": each.ply == commentary.turning_point,
        }
        for each in commentary.moments
    ]


def _written(labels: Sequence[str]) -> list[str]:
    """Black's moves need no number once the line has begun."""
    return [labels[0], *(each.rpartition("... ")[2] for each in labels[1:])]


def _instead(note: MoveNote, played: str) -> Json | None:
    """The second arrow at a fault: the engine's move, else the one that most would play."""
    if note.better:
        return {"kind": "better", "move": note.better}
    return {"kind": "usual", "move": note.usual} if note.usual not in (None, played) else None


def _standings(stage: Stage) -> Json:
    return {
        **{kind: _leaders(stage.leaders[kind]) for kind in AUDIENCES},
        "regulars": _leaders(stage.regulars),
    }


def _closest(result: Result, kind: GuesserKind) -> list[Json]:
    closest = result.closest(kind)
    rows = [
        {"name": printable(each.name), "guess": each.guess, "points": each.points}
        for each in closest[:PLACES]
    ]
    return _ranked(rows, [result.miss(each.guess) for each in closest])


def _leaders(totals: Sequence[Total]) -> list[Json]:
    rows = [
        {"name": printable(each.name), "games": each.rounds, "points": each.points}
        for each in totals[:PLACES]
    ]
    return _ranked(rows, [each.points for each in totals])


def _ranked(rows: Sequence[Json], marks: Sequence[int]) -> list[Json]:
    """`marks` may run on past the rows: `sharers` counts all who hold a place, shown or not."""
    pairs = zip(rows, tallies.places(marks), strict=False)
    return [row | place._asdict() for row, place in pairs]
