"""Drills for a terminal: as lines, as JSON, and as a PGN with a chapter each."""

from typing import Any

import chess
import chess.pgn

from models.practice.drills import Drill
from workers.wording.moves import side_name, written
from workers.wording.tactics import THEME_NAMES, achievement, fault_sentence, written_line


def as_json(drill: Drill) -> dict[str, Any]:
    return {
        "fen": drill.position.board().fen(),
        "played": drill.played,
        "answers": drill.answers,
        "line": drill.solutions[0].line,
        "themes": drill.themes,
        "chance": drill.share and round(drill.share, 3),
    }


def as_text(number: int, drill: Drill) -> str:
    board = drill.position.board()
    themes = ", ".join(THEME_NAMES[each] for each in drill.themes)
    return (
        f"{number}. {side_name(board.turn)} to play: {board.fen()}\n"
        f"   Played: {_why(drill)}\n"
        f"   Better: {written_line(board, drill.solutions[0].line)}{f' ({themes})' * bool(themes)}"
    )


def as_pgn(number: int, drill: Drill) -> str:
    """The answer is the main line, so a study's interactive lesson asks for it."""
    board = drill.position.board()
    board.clear_stack()
    game = chess.pgn.Game.from_board(board)
    name = f"Drill {number}: {side_name(board.turn)} to play"
    game.headers.update(
        Event=name,
        ChapterName=name,
        ChapterMode="gamebook",
        Orientation=chess.COLOR_NAMES[board.turn],
    )
    game.comments = ["Find a better move than the one played."]
    for solution in drill.solutions:
        game.add_line(map(chess.Move.from_uci, solution.line))
        if does := achievement(board, solution):
            game.variations[-1].comments = [f"{written(board, solution.line[0])} {does}."]
    mistake = game.add_variation(chess.Move.from_uci(drill.played), nags=[chess.pgn.NAG_MISTAKE])
    mistake.comments = [f"Played in the game. {_why(drill)}"]
    mistake.add_line(map(chess.Move.from_uci, drill.fault.refutation.line))
    return f"{game}\n\n"


def _why(drill: Drill) -> str:
    return fault_sentence(drill.position.board(), chess.Move.from_uci(drill.played), drill.fault)
