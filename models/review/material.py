"""Who wins what, in an exchange on one square or along a line of play."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import chess

VALUES = {
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 100,
}
# Plies after the key move: how far a line is followed, and how soon a gain must show.
_FOLLOWED, _SOON, _SOON_FOR_A_PAWN = 10, 7, 4
_LONGEST_TAIL = 4
_COUNTS = {2: "two", 3: "three"}


@dataclass(frozen=True, slots=True)
class Haul:
    """What one side took and gave in a line's first `plies`, less the even trades."""

    won: tuple[chess.PieceType, ...]
    lost: tuple[chess.PieceType, ...]
    promotions: int
    plies: int

    @property
    def net(self) -> int:
        return _worth(self.won) - _worth(self.lost) + 8 * self.promotions

    def __str__(self) -> str:
        if self.won == (chess.ROOK,) and len(self.lost) == 1 and VALUES[self.lost[0]] == 3:
            return "the exchange"
        kinds = len(set(self.won)) + len(set(self.lost))
        if self.promotions or kinds > 3 or max(len(self.won), len(self.lost)) > 3:
            return "material"
        return " for ".join(_named(each) for each in (self.won, self.lost) if each)


def captured(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if board.is_en_passant(move):
        return chess.PAWN
    return board.piece_type_at(move.to_square) if board.is_capture(move) else None


def exchange(board: chess.Board, move: chess.Move) -> int:
    """What the move nets, in pawns, if both sides go on taking on its square while that pays."""
    victim = captured(board, move)
    after = board.copy(stack=False)
    after.push(move)
    takers = list(after.generate_legal_captures(to_mask=chess.BB_SQUARES[move.to_square]))
    cheapest = min(takers, key=lambda each: value_at(after, each.from_square), default=None)
    return (VALUES[victim] if victim else 0) - (
        max(0, exchange(after, cheapest)) if cheapest else 0
    )


def value_at(board: chess.Board, square: chess.Square) -> int:
    piece = board.piece_type_at(square)
    return VALUES[piece] if piece else 0


def hauls(
    board: chess.Board, line: Sequence[chess.Move], key: int, side: chess.Color
) -> list[Haul]:
    """What `side` has gained at each quiet point after the move at index `key`."""
    board = board.copy(stack=False)
    taken: dict[bool, list[chess.PieceType]] = {True: [], False: []}
    found, promotions = [], 0
    for plies, move in enumerate(_played_out(board, line[: key + _FOLLOWED])):
        victim = captured(board, move) if move else None
        if plies > key and not (victim or (move and move.promotion) or board.is_check()):
            found.append(Haul(*_less_trades(taken[side], taken[not side]), promotions, plies))
        if move is None:
            break
        if victim:
            taken[board.turn].append(victim)
        if move.promotion:
            promotions += 1 if board.turn == side else -1
        board.push(move)
    return found


def lasting_gain(points: Sequence[Haul], key: int) -> Haul | None:
    """A gain that comes soon and is kept for the rest of the line. A piece goes before a pawn."""
    for least, soon in ((2, _SOON), (1, _SOON_FOR_A_PAWN)):
        for index, haul in enumerate(points):
            kept = min(each.net for each in points[index:]) >= max(1, haul.net - 1 - haul.net // 4)
            if kept and haul.net >= least and haul.plies - key <= soon:
                return haul
    return None


def _played_out(board: chess.Board, line: Sequence[chess.Move]) -> Iterator[chess.Move | None]:
    """The line, the captures pending where it stops, then None if all is quiet.

    The caller plays each move on `board`.
    """
    yield from line
    for _ in range(_LONGEST_TAIL):
        nets = {move: exchange(board, move) for move in islice(board.generate_legal_captures(), 8)}
        best = max(nets, key=nets.__getitem__, default=None)
        if best is None or nets[best] <= 0:
            yield None
            return
        yield best


def _worth(pieces: Sequence[chess.PieceType]) -> int:
    return sum(VALUES[each] for each in pieces)


def _less_trades(
    won: Sequence[chess.PieceType], lost: Sequence[chess.PieceType]
) -> tuple[tuple[chess.PieceType, ...], tuple[chess.PieceType, ...]]:
    ours, theirs = Counter(won) - Counter(lost), Counter(lost) - Counter(won)
    for mine, yours in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
        traded = min(ours[mine], theirs[yours])
        ours[mine] -= traded
        theirs[yours] -= traded
    first, second = (tuple(sorted(each.elements(), reverse=True)) for each in (ours, theirs))
    return first, second


def _named(pieces: Sequence[chess.PieceType]) -> str:
    names = [
        f"{_COUNTS[count]} {chess.piece_name(piece)}s"
        if count > 1
        else f"{'the' if piece == chess.QUEEN else 'a'} {chess.piece_name(piece)}"
        for piece, count in Counter(pieces).items()
    ]
    return " and ".join(names)
