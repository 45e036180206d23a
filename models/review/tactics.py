"""Names the tactic in a move, but only if the line that follows cashes it in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import chess

from models.review.material import VALUES, exchange, value_at

_SLIDERS = (chess.BISHOP, chess.ROOK, chess.QUEEN)


@dataclass(frozen=True, slots=True)
class Tactic:
    """`does` follows a move in a sentence: "forks the king and rook"."""

    name: Literal["fork", "pin", "skewer", "discovery"]
    does: str


def tactic_in(board: chess.Board, line: Sequence[chess.Move]) -> Tactic | None:
    """For the line's first move. The mover's next capture must be its fruit."""
    move, after = line[0], board.copy(stack=False)
    after.push(move)
    later, fruit = after.copy(stack=False), None
    for each in line[1:5]:
        if later.turn == board.turn and later.is_capture(each):
            fruit = each
            break
        later.push(each)
    if fruit is None or board.is_castling(move):
        return None
    if line[1].to_square == fruit.to_square == move.to_square:
        # The trapped piece sold itself for its attacker.
        trap = chess.Move(move.to_square, line[1].from_square)
        is_dearer = value_at(after, trap.to_square) > value_at(after, trap.from_square)
        return (_fork(after, move, trap) or _pin(after, move, trap)) if is_dearer else None
    # A victim that was not on its square all along was not caught by this move.
    victim = after.piece_at(fruit.to_square)
    if not victim or victim != later.piece_at(fruit.to_square) or victim.piece_type == chess.PAWN:
        return None
    for find in (_fork, _skewer, _discovery, _pin):
        if tactic := find(after, move, fruit):
            return tactic
    return None


def is_sacrifice(board: chess.Board, move: chess.Move) -> bool:
    """The moved piece can be taken for two pawns less than it is worth, or worse."""
    is_piece = board.piece_type_at(move.from_square) not in (chess.PAWN, chess.KING)
    is_attacked = board.is_attacked_by(not board.turn, move.to_square)
    return is_piece and is_attacked and exchange(board, move) <= -2


def name_at(board: chess.Board, square: chess.Square) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def placed(board: chess.Board, square: chess.Square) -> str:
    """Such as "knight on f6"."""
    return f"{name_at(board, square)} on {chess.square_name(square)}"


def _fork(board: chess.Board, move: chess.Move, fruit: chess.Move) -> Tactic | None:
    forker = min(value_at(board, move.to_square), VALUES[chess.QUEEN])
    targets = [
        square
        for square in board.attacks(move.to_square) & board.occupied_co[board.turn] & ~board.pawns
        if value_at(board, square) > forker or not board.is_attacked_by(board.turn, square)
    ]
    if len(targets) < 2 or fruit.from_square != move.to_square or fruit.to_square not in targets:
        return None
    targets.sort(key=lambda square: -value_at(board, square))
    pair = targets[:2] if fruit.to_square in targets[:2] else [targets[0], fruit.to_square]
    first, second = (name_at(board, square) for square in pair)
    return Tactic(
        "fork", f"forks two {first}s" if first == second else f"forks the {first} and {second}"
    )


def _skewer(board: chess.Board, move: chess.Move, fruit: chess.Move) -> Tactic | None:
    if fruit.from_square != move.to_square or board.piece_type_at(move.to_square) not in _SLIDERS:
        return None
    between = chess.SquareSet(chess.between(move.to_square, fruit.to_square) & board.occupied)
    if len(between) != 1 or board.color_at(front := between.pop()) != board.turn:
        return None
    if value_at(board, front) <= value_at(board, fruit.to_square):
        return None
    names = (name_at(board, front), name_at(board, fruit.to_square))
    return Tactic("skewer", "skewers the {} and {}".format(*names))


def _discovery(board: chess.Board, move: chess.Move, fruit: chess.Move) -> Tactic | None:
    def uncovers(attacker: chess.Square, target: chess.Square) -> bool:
        passes = chess.between(attacker, target) & chess.BB_SQUARES[move.from_square]
        is_another = attacker != move.to_square
        return bool(passes) and is_another and attacker in board.attackers(not board.turn, target)

    king = board.king(board.turn)
    if king is not None and any(uncovers(each, king) for each in board.checkers()):
        return Tactic("discovery", "gives a discovered check")
    if uncovers(fruit.from_square, fruit.to_square):
        return Tactic("discovery", f"uncovers an attack on the {name_at(board, fruit.to_square)}")
    return None


def _pin(board: chess.Board, move: chess.Move, fruit: chess.Move) -> Tactic | None:
    victim = fruit.to_square
    lifted = board.copy(stack=False)
    lifted.remove_piece_at(victim)
    for pinner in board.attackers(not board.turn, victim):
        uncovered = lifted.attacks(pinner) & ~board.attacks(pinner) & board.occupied_co[board.turn]
        for behind in uncovered:
            if value_at(board, behind) <= max(value_at(board, victim), value_at(board, pinner)):
                continue
            if pinner == move.to_square:
                does = f"pins the {name_at(board, victim)} to the {name_at(board, behind)}"
                return Tactic("pin", does)
            if victim in board.attacks(move.to_square):
                return Tactic("pin", f"attacks the pinned {placed(board, victim)}")
    return None
