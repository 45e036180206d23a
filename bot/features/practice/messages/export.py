"""Drills for a terminal: as lines, as JSON, and as a PGN with a chapter each."""

from typing import Any

import chess
import chess.pgn

from bot.core.words import printable
from games.game import Game
from models.practice.drills import Drill, asked_line
from workers.wording.moves import side_name, written
from workers.wording.tactics import THEME_NAMES, achievement, fault_sentence, written_line


def as_json(drill: Drill, game: Game) -> dict[str, Any]:
    return {
        "fen": drill.position.board().fen(),
        "played": drill.played,
        "answers": drill.answers,
        "line": drill.solutions[0].line,
        "themes": drill.themes,
        "chance": drill.share and round(drill.share, 3),
        "opponent": _opponent(drill, game),
        "date": game.played_on and game.played_on.isoformat(),
    }


def as_text(number: int, drill: Drill, game: Game) -> str:
    board = drill.position.board()
    themes = ", ".join(THEME_NAMES[each] for each in drill.themes)
    return (
        f"{number}. {_task(drill, game)}: {board.fen()}\n"
        f"   Played: {_why(drill)}\n"
        f"   Better: {written_line(board, drill.solutions[0].line)}{f' ({themes})' * bool(themes)}"
    )


def as_pgn(number: int, drill: Drill, game: Game) -> str:
    """The main line is what the bot asks for, so a study's interactive lesson asks the same."""
    board = drill.position.board()
    board.clear_stack()
    chapter = chess.pgn.Game.from_board(board)
    # python-chess writes a tag's value as it is.
    name = f"Drill {number}: {_task(drill, game)}".replace("\\", "").replace('"', "'")
    chapter.headers.update(
        Event=name,
        ChapterName=name,
        ChapterMode="gamebook",
        Orientation=chess.COLOR_NAMES[board.turn],
    )
    chapter.comments = ["Find a better move than the one played."]
    for place, solution in enumerate(drill.solutions):
        # A lesson shows a move's comment at once, so only the last one may tell the point.
        end = chapter.add_line(map(chess.Move.from_uci, asked_line(solution)))
        does = achievement(board, solution) or "is right"
        end.comments = [f"{'As good: ' * bool(place)}{written(board, solution.line[0])} {does}."]
    played = chess.Move.from_uci(drill.played)
    mistake = chapter.add_variation(played, nags=[chess.pgn.NAG_MISTAKE])
    mistake.comments = [f"Played in the game. {_why(drill)}"]
    mistake.add_line(map(chess.Move.from_uci, drill.fault.refutation.line))
    return f"{chapter}\n\n"


def _task(drill: Drill, game: Game) -> str:
    task, opponent = f"{side_name(drill.position.board().turn)} to play", _opponent(drill, game)
    task += f" against {printable(opponent)}" if opponent else ""
    return f"{task}, {game.played_on}" if game.played_on else task


def _opponent(drill: Drill, game: Game) -> str | None:
    return game.player(not drill.position.board().turn).name


def _why(drill: Drill) -> str:
    return fault_sentence(drill.position.board(), chess.Move.from_uci(drill.played), drill.fault)
