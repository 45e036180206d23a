"""What a sitting's one message says and shows at each step."""

import chess

from bot.core.words import counted
from bot.features.practice.rules import Attempt, Deck, Kept, Result
from bot.features.practice.service.sittings import Shown
from models.practice.drills import Drill
from models.tactics.facts import Explanation, Fault
from models.tactics.material import played
from workers.pictures import BoardView, DrillPicture
from workers.wording.moves import side_name, written
from workers.wording.tactics import THEME_NAMES, achievement, fault_sentence, written_line

_MARKS: dict[Result, str] = {"solved": "✅", "helped": "💡", "missed": "❌"}
_HOW_TO_GET_SOME = (
    "Drills come from your own mistakes. `/link` your Lichess or Chess.com account and I will find "
    "them, or send a game with `/guess` and press **Try again** under its card."
)
_GUESS_THE_ELO = "-# For a private round of guess-the-Elo, use `/solo`."


def text(shown: Shown, *, is_linked: bool) -> str:
    attempt, kept = shown.sitting.attempt, shown.kept
    if not (attempt and kept):
        lines = _closing(shown) if shown.sitting.results else _nothing(shown.deck, is_linked)
    elif attempt.result:
        lines = [*_solution(attempt, kept), *(_closing(shown) if shown.sitting.is_over else ())]
    elif attempt.wrong:
        lines = _refutation(board_of(kept.drill, attempt), *attempt.wrong)
    else:
        lines = _question(attempt, kept)
    return "\n".join(lines)


def picture(shown: Shown) -> DrillPicture | None:
    sitting, kept = shown.sitting, shown.kept
    if not ((attempt := sitting.attempt) and kept):
        return None
    drill, corner = kept.drill, f"{len(sitting.served)} of {sitting.size}" * (sitting.size > 1)
    board = drill.position.board()
    if attempt.result:
        if len(attempt.moves) > 1:
            return DrillPicture(BoardView(drill.position, attempt.moves), "Solved", corner)
        first = attempt.moves[0] if attempt.moves else drill.answers[0]
        view = BoardView(drill.position, bad=drill.played, good=first)
        return DrillPicture(view, f"{written(board, first)} is right", corner)
    if attempt.wrong:
        move, fault = attempt.wrong
        view = BoardView(
            drill.position, (*attempt.moves, move), next(iter(fault.refutation.line), None)
        )
        return DrillPicture(view, f"After {written(board_of(drill, attempt), move)}", corner)
    return DrillPicture(
        BoardView(drill.position, attempt.moves), f"{side_name(board.turn)} to play", corner
    )


def alt_text(drawn: DrillPicture) -> str:
    """Every piece, so that the drill can be solved without the picture."""
    board = drawn.view.position.board()
    for move in drawn.view.moves:
        board.push_uci(move)
    sides = (
        f"{side_name(color)}: "
        + ", ".join(
            f"{chess.piece_name(piece)} {chess.square_name(square)}"
            for piece in reversed(chess.PIECE_TYPES)
            for square in board.pieces(piece, color)
        )
        for color in chess.COLORS
    )
    return f"{drawn.heading}. {'. '.join(sides)}."


def board_of(drill: Drill, attempt: Attempt) -> chess.Board:
    board = drill.position.board()
    for move in attempt.moves:
        board.push_uci(move)
    return board


def waiting(deck: Deck) -> str:
    """Such as "2 drills to repeat and 7 new ones"."""
    parts = [f"{counted(deck.due, 'drill')} to repeat"] if deck.due else []
    parts += [counted(deck.new, "new one" if deck.due else "new drill")] if deck.new else []
    return " and ".join(parts)


def _question(attempt: Attempt, kept: Kept) -> list[str]:
    board = board_of(kept.drill, attempt)
    if attempt.moves:
        earlier = board.copy()
        reply, own = earlier.pop(), earlier.pop()
        answer = written(played(earlier, own), reply)
        lines = [f"**{written(earlier, own)} is right.** The reply is {answer}. What now?"]
    else:
        who = "You" if kept.is_own else side_name(board.turn)
        again = "\n-# You have met this one before." if kept.schedule else ""
        lines = [f"**{who} went wrong here{_after_last(board)}.** Find a better move.{again}"]
    if attempt.hints and not attempt.moves:
        lines.append(f"💡 {_theme_hint(kept.drill)}")
    if attempt.hints > 1:
        square = chess.Move.from_uci(attempt.expected(kept.drill)).from_square
        piece = chess.piece_name(board.piece_type_at(square) or chess.PAWN)
        is_one_of_many = len(kept.drill.answers) > 1 and not attempt.moves
        move = "One way is to move" if is_one_of_many else "Move"
        lines.append(f"💡 {move} the {piece} on {chess.square_name(square)}.")
    return lines


def _after_last(board: chess.Board) -> str:
    if not board.move_stack:
        return ""
    earlier = board.copy()
    last = earlier.pop()
    return f", after {written(earlier, last)}"


def _theme_hint(drill: Drill) -> str:
    best, threat = drill.solutions[0], drill.fault.refutation
    if best.mate:
        return f"There is a {THEME_NAMES[best.themes[0]] if _is_named_mate(best) else 'mate'}."
    if best.themes:
        return f"The theme: {THEME_NAMES[best.themes[0]]}."
    if best.material:
        return "You can win material."
    if best.draw:
        return "Look for a draw."
    if drill.fault.cause == "missed recapture":
        return "Count the material: you have something to take back."
    if threat.mate:
        return "Your king is in danger: beware of mate."
    if threat.themes:
        return f"Defend. The danger: {THEME_NAMES[threat.themes[0]]}."
    board, move = drill.position.board(), chess.Move.from_uci(drill.answers[0])
    if board.gives_check(move) or board.is_capture(move):
        return f"Look at your {'checks' if board.gives_check(move) else 'captures'}."
    return "It is a quiet move: no check and no capture."


def _is_named_mate(line: Explanation) -> bool:
    return line.themes[:1] in (("backRankMate",), ("smotheredMate",))


def _refutation(board: chess.Board, move: str, fault: Fault) -> list[str]:
    why = fault_sentence(board, chess.Move.from_uci(move), fault)
    return [f"❌ {why}" + ("" if fault.cause else " There is something better.")]


def _solution(attempt: Attempt, kept: Kept) -> list[str]:
    drill, board = kept.drill, kept.drill.position.board()
    first = attempt.moves[0] if attempt.moves else drill.answers[0]
    known = next((each for each in drill.solutions if each.line[0] == first), None)
    verdict = "**Right.**" if attempt.moves else "**The answer:**"
    mark = f"{_MARKS['solved']} " if attempt.moves else ""
    if known is None:
        point = f"{written(board, first)} is as good as the engine's choice. "
        point += _point(board, drill.solutions[0])
    elif attempt.moves and known.line[: len(attempt.moves)] != attempt.moves:
        point = f"{written_line(board, attempt.moves)} works too. {_point(board, known)}"
    else:
        point = _point(board, known)
    lines = [f"{mark}{verdict} {point}", _in_the_game(kept), _share(drill, kept), _return(kept)]
    return list(filter(None, lines))


def _in_the_game(kept: Kept) -> str:
    """Where the answer wins nothing that can be named, the other move's fate is the lesson."""
    drill, board = kept.drill, kept.drill.position.board()
    is_told = drill.fault.is_missed and achievement(board, drill.solutions[0])
    if is_told or not (drill.fault.cause or drill.fault.refutation.line):
        who = "you" if kept.is_own else side_name(board.turn)
        return f"In the game {who} played {written(board, drill.played)}."
    why = fault_sentence(board, chess.Move.from_uci(drill.played), drill.fault)
    return f"In the game, {'your ' * kept.is_own}{why}"


def _point(board: chess.Board, line: Explanation) -> str:
    first, does = written(board, line.line[0]), achievement(board, line)
    if does:
        return f"{first} {does}."
    if len(line.line) == 1:
        return f"{first} is the best move."
    return f"Best play goes {written_line(board, line.line[:3])}."


def _share(drill: Drill, kept: Kept) -> str | None:
    if drill.share is None:
        return None
    peers = f"players of {'your' if kept.is_own else 'that'} level"
    if drill.share < 0.02:
        return f"Hardly any {peers} find it in a game."
    return f"In a game, about {min(drill.share, 0.99):.0%} of {peers} find it."


def _return(kept: Kept) -> str | None:
    due = kept.schedule and kept.schedule.due
    return f"-# This one comes back <t:{round(due)}:R>." if due else None


def _closing(shown: Shown) -> list[str]:
    results, streak = shown.sitting.results, shown.practiser.streak
    solved = sum(each != "missed" for each in results)
    marks = "".join(_MARKS[each] for each in results)
    left = waiting(shown.deck)
    return [
        f"\n{marks} **{solved} of {len(results)}** · 🔥 Streak: {counted(streak, 'day')}",
        f"-# Waiting: {left}." if left else "-# That is all for today.",
    ]


def _nothing(deck: Deck, is_linked: bool) -> list[str]:
    if deck.soonest:
        first = f"Nothing is due now. Your next drill comes back <t:{round(deck.soonest)}:R>."
        return [first, "New games bring new drills." if is_linked else _HOW_TO_GET_SOME]
    if is_linked:
        return ["Your last games hold no new mistake to drill. Play some more!", _GUESS_THE_ELO]
    return [_HOW_TO_GET_SOME, _GUESS_THE_ELO]
