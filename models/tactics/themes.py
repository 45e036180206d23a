"""One predicate for each theme, over a line that ends where it mates or has won something.

Each looks at one of the winner's moves, and holds only if the line goes on to cash it in.
"""

from collections.abc import Callable, Iterator

import chess

from models.tactics.facts import THEMES, Placed, Tactic, Theme
from models.tactics.gains import debt
from models.tactics.material import VALUES, at_stake, best_capture, exchange, played, value_at
from models.tactics.play import Play, king_of, placed

_SLIDERS = (chess.BISHOP, chess.ROOK, chess.QUEEN)
# In plies: take, take back, take again.
_PLAIN_EXCHANGE = 3
# A tactic after this ply only mops up, and so does one at it that follows another.
_LATEST = 4


def tactics_in(play: Play) -> tuple[Tactic, ...]:
    """Each theme once, the simplest first."""
    found: dict[Theme, Tactic] = {}
    for ply in play.own_plies:
        only_mops_up = ply > _LATEST or (ply == _LATEST and bool(found))
        for predicate in _FINISHES if only_mops_up else (*_MEANS, *_FINISHES):
            if tactic := predicate(play, ply):
                found.setdefault(tactic.theme, tactic)
    return tuple(found[each] for each in THEMES if each in found)


def hanging_piece(play: Play, ply: int) -> Tactic | None:
    victim = play.victim(ply)
    if ply or not victim or victim.piece == chess.PAWN:
        return None
    board, move = play.boards[0], play.moves[0]
    takes_back = play.pending and play.pending[-1][1].to_square == victim.square
    if exchange(board, move) - (debt(play) if takes_back else 0) < 2 or _pinned_defender(play, 0):
        return None
    is_defended = board.is_attacked_by(not play.side, victim.square)
    is_plain = len(play.moves) <= _PLAIN_EXCHANGE and not intermezzo(play, 0)
    if is_defended and (play.end.is_checkmate() or not is_plain):
        return None
    return Tactic("hangingPiece", 0, placed(board, move.from_square), (victim,))


def fork(play: Play, ply: int) -> Tactic | None:
    board, forker = play.boards[ply + 1], play.mover(ply)
    attacked = board.attacks(forker.square) & board.occupied_co[board.turn]
    targets = [placed(board, each) for each in attacked if _is_threat(board, forker, each)]
    if len(targets) < 2 or hanging_piece(play, ply):
        return None
    for prey in sorted(targets, key=_dearest):
        taken = play.falls(prey.square, ply + 1)
        if taken is None or taken > ply + 4 or not _is_fruit(play, taken):
            continue
        is_by_forker = play.moves[taken].from_square == forker.square
        sells_itself = play.moves[taken].to_square == forker.square and (
            VALUES[prey.piece] > VALUES[forker.piece]
        )
        other = min((each for each in targets if each != prey), key=_dearest)
        # Forking a pawn is worth naming only where the move itself has not just taken as much.
        is_new = prey.piece != chess.PAWN or not play.victim(ply)
        is_double = VALUES[other.piece] >= min(VALUES[prey.piece], VALUES[chess.KNIGHT])
        if (is_by_forker or sells_itself) and is_new and is_double:
            return Tactic("fork", ply, forker, tuple(sorted((prey, other), key=_dearest)))
    return None


def skewer(play: Play, ply: int) -> Tactic | None:
    board, piece, behind = play.boards[ply + 1], play.mover(ply), play.victim(ply + 2)
    if not behind or not _is_fruit(play, ply + 2) or play.end.is_checkmate():
        return None
    flight, blow = play.moves[ply + 1 : ply + 3]
    if blow.from_square != piece.square or flight.from_square not in _path(blow):
        return None
    front = placed(board, flight.from_square)
    if VALUES[front.piece] <= VALUES[behind.piece] or flight.to_square == behind.square:
        return None
    return Tactic("skewer", ply, piece, (front, behind))


def double_check(play: Play, ply: int) -> Tactic | None:
    board = play.boards[ply + 1]
    if len(board.checkers()) < 2:
        return None
    return Tactic("doubleCheck", ply, play.mover(ply), (king_of(board, board.turn),))


def discovered_attack(play: Play, ply: int) -> Tactic | None:
    board, move = play.boards[ply + 1], play.moves[ply]
    if play.boards[ply].is_castling(move) or len(board.checkers()) > 1:
        return None
    for slider in board.attackers(play.side, move.from_square):
        if slider == move.to_square:
            continue
        uncovered = board.attacks(slider) & ~play.boards[ply].attacks(slider)
        for square in uncovered & board.occupied_co[board.turn]:
            target, taken = placed(board, square), play.falls(square, ply + 1)
            is_won = (
                taken is not None
                and taken <= ply + 4
                and _is_fruit(play, taken)
                and slider in (play.moves[taken].from_square, play.moves[taken].to_square)
            )
            # Or the target has to move, and the piece that uncovered it takes its own prey.
            is_decoy = (
                _is_threat(board, placed(board, slider), square)
                and _is_fruit(play, ply + 2)
                and play.moves[ply + 1].from_square == square
                and play.moves[ply + 2].from_square == move.to_square
            )
            if target.piece == chess.KING or is_won or is_decoy:
                return Tactic("discoveredAttack", ply, placed(board, slider), (target,))
    return None


def pin(play: Play, ply: int) -> Tactic | None:
    if not play.end.is_checkmate():
        return _pinned_prey(play, ply) or _pinned_defender(play, ply)
    return None if ply else _pinned_defender(play, ply) or _pinned_shield(play, ply)


def trapped_piece(play: Play, ply: int) -> Tactic | None:
    board = play.boards[ply + 1]
    if board.is_check() or play.end.is_checkmate():
        return None
    for square in chess.SquareSet(board.occupied_co[board.turn] & ~board.pawns & ~board.kings):
        taken = play.falls(square, ply + 1)
        hunters = board.attackers(play.side, square)
        if taken is None or taken > ply + 4 or not hunters or not _is_fruit(play, taken):
            continue
        hunter = placed(board, min(hunters, key=lambda each: value_at(board, each)))
        is_pinned = any(front.square == square for _, front, _ in _pins(board, board.turn))
        if is_pinned or at_stake(played(board, chess.Move.null()), square) < 2:
            continue
        flights = board.generate_legal_moves(from_mask=chess.BB_SQUARES[square])
        if all(exchange(board, each) < 0 for each in flights):
            return Tactic("trappedPiece", ply, hunter, (placed(board, square),))
    return None


def capturing_defender(play: Play, ply: int) -> Tactic | None:
    board, defender = play.boards[ply], play.victim(ply)
    if not defender:
        return None
    if not play.takes_back(ply + 1):
        play = _if_taken_back(play, ply)
    if not _is_fruit(play, ply + 2):
        return None
    duty = play.moves[ply + 2].to_square
    if duty not in board.attacks(defender.square) or not _needed_it_gone(play, ply + 2):
        return None
    if play.moves[ply + 1].from_square in _path(play.moves[ply + 2]):
        return None
    targets = (defender, *_ward(play, ply))
    return Tactic("capturingDefender", ply, play.mover(ply), targets, duty)


def deflection(play: Play, ply: int) -> Tactic | None:
    if not _is_blow(play, ply + 2):
        return None
    if not play.victim(ply + 2) and (
        smothered_mate(play, ply + 2) or back_rank_mate(play, ply + 2)
    ):
        return None
    board, (reply, blow) = play.boards[ply + 1], play.moves[ply + 1 : ply + 3]
    defender, duty = placed(board, reply.from_square), blow.to_square
    is_forced = play.takes_back(ply + 1) or play.checks(ply)
    if defender.piece == chess.KING and not (play.victim(ply + 2) or blow.promotion):
        return None
    if not is_forced or duty == reply.to_square or reply.from_square in _path(blow):
        return None
    guarded = board.attacks(defender.square)
    # A rook behind a pawn guards its queening square through it.
    is_behind = (
        blow.promotion
        and blow.from_square in guarded
        and (
            defender.piece in _SLIDERS
            and blow.from_square in _path(chess.Move(defender.square, duty))
        )
    )
    still_guards = duty in play.boards[ply + 2].attacks(reply.to_square)
    if not (duty in guarded or is_behind) or still_guards or not _needed_it_gone(play, ply + 2):
        return None
    return Tactic("deflection", ply, play.mover(ply), (defender, *_ward(play, ply)), duty)


def attraction(play: Play, ply: int) -> Tactic | None:
    if ply + 2 >= len(play.moves) or not play.takes_back(ply + 1):
        return None
    lured, bait = play.mover(ply + 1), play.mover(ply)
    if lured.piece not in (chess.KING, chess.QUEEN, chess.ROOK) or play.takes_back(ply + 2):
        return None
    if lured.square not in play.boards[ply + 3].attacks(play.moves[ply + 2].to_square):
        return None
    if lured.piece != chess.KING and play.falls(lured.square, ply + 2) != ply + 4:
        return None
    stood = Placed(lured.piece, play.moves[ply + 1].from_square)
    return Tactic("attraction", ply, bait, (stood,), lured.square)


def intermezzo(play: Play, ply: int) -> Tactic | None:
    if ply + 2 >= len(play.moves) or not (play.checks(ply) or play.victim(ply)):
        return None
    if not (play.victim(ply - 1) if ply else play.pending):
        return None
    square = (play.moves[ply - 1] if ply else play.pending[-1][1]).to_square
    board, later = play.boards[ply], play.moves[ply + 2]
    if later.to_square != square or square in (
        each.to_square for each in play.moves[ply : ply + 2]
    ):
        return None
    if not play.victim(ply + 2) or not board.is_legal(later):
        return None
    return Tactic("intermezzo", ply, play.mover(ply), (placed(board, square),))


def promotion(play: Play, ply: int) -> Tactic | None:
    move = play.moves[ply]
    if not move.promotion:
        return None
    return Tactic("promotion", ply, Placed(chess.PAWN, move.from_square), (play.mover(ply),))


def back_rank_mate(play: Play, ply: int) -> Tactic | None:
    board = play.boards[ply + 1]
    if not board.is_checkmate():
        return None
    king, home = king_of(board, board.turn), chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
    checkers = board.checkers() & home & (board.rooks | board.queens)
    exits = board.attacks(king.square) & ~home
    if not checkers or king.square not in chess.SquareSet(home):
        return None
    if exits & ~board.occupied_co[board.turn]:
        return None
    return Tactic("backRankMate", ply, placed(board, checkers.pop()), (king,))


def smothered_mate(play: Play, ply: int) -> Tactic | None:
    board = play.boards[ply + 1]
    if not board.is_checkmate() or play.mover(ply).piece != chess.KNIGHT:
        return None
    king = king_of(board, board.turn)
    if board.attacks(king.square) & ~board.occupied_co[board.turn]:
        return None
    return Tactic("smotheredMate", ply, play.mover(ply), (king,))


def _pinned_prey(play: Play, ply: int) -> Tactic | None:
    """The move pins a piece or attacks a pinned one, which falls or takes another with it."""
    board, piece = play.boards[ply + 1], play.mover(ply)
    for pinner, front, behind in _pins(board, board.turn):
        if front.square not in board.attacks(piece.square) or (ply and front.piece == chess.PAWN):
            continue
        taken = play.falls(front.square, ply + 1)
        if taken is None or taken > ply + 6 or not _is_fruit(play, taken):
            continue
        if play.moves[taken].to_square not in (front.square, pinner.square):
            continue
        is_held = behind.piece == chess.KING or not play.takes_back(ply + 1)
        if is_held and not board.is_check():
            return Tactic("pin", ply, pinner, (front, behind))
    return None


def _pinned_defender(play: Play, ply: int) -> Tactic | None:
    """The move lands where a piece would gladly take it, if that piece were not pinned."""
    board, piece = play.boards[ply + 1], play.mover(ply)
    for pinner, front, behind in _pins(board, board.turn):
        if pinner == piece or piece.square not in board.attacks(front.square):
            continue
        if chess.ray(pinner.square, behind.square) & chess.BB_SQUARES[piece.square]:
            continue
        is_loose = not board.is_attacked_by(play.side, piece.square)
        if not is_loose and VALUES[front.piece] >= VALUES[piece.piece]:
            continue
        # A piece pinned to less than its king may take all the same, and that must cost.
        pays = play.victim(ply + 2) == behind or (
            play.victim(ply) and not play.takes_back(ply + 1) and len(play.moves) <= ply + 2
        )
        if behind.piece == chess.KING or (pays and front.piece != chess.PAWN):
            return Tactic("pin", ply, pinner, (front, behind), piece.square)
    return None


def _pinned_shield(play: Play, ply: int) -> Tactic | None:
    """In a mate, a piece would block the check if it were not pinned."""
    board, piece = play.boards[ply + 1], play.mover(ply)
    if list(board.checkers()) != [piece.square]:
        return None
    for pinner, front, behind in _pins(board, board.turn):
        if behind.piece != chess.KING or front.piece == chess.PAWN:
            continue
        if blocks := board.attacks(front.square) & chess.between(piece.square, behind.square):
            return Tactic("pin", ply, pinner, (front, behind), blocks.pop())
    return None


def _pins(board: chess.Board, side: chess.Color) -> Iterator[tuple[Placed, Placed, Placed]]:
    """The pinner, the pinned piece of `side`, and the dearer piece behind it."""
    sliders = board.occupied_co[not side] & (board.bishops | board.rooks | board.queens)
    for pinner in chess.SquareSet(sliders):
        seen = board.attacks(pinner)
        for front in seen & board.occupied_co[side] & ~board.kings:
            beyond = chess.SquareSet(chess.ray(pinner, front) & board.occupied_co[side]) - seen
            for behind in beyond:
                if chess.between(pinner, behind) & board.occupied != chess.BB_SQUARES[front]:
                    continue
                is_dear = value_at(board, behind) > value_at(board, pinner)
                is_loose = not board.is_attacked_by(side, behind)
                if value_at(board, behind) > value_at(board, front) and (is_dear or is_loose):
                    yield placed(board, pinner), placed(board, front), placed(board, behind)


def _is_threat(board: chess.Board, attacker: Placed, square: chess.Square) -> bool:
    """Whether the attacked piece is dearer than its attacker, or short of defenders."""
    if value_at(board, square) > VALUES[attacker.piece]:
        return True
    return len(board.attackers(board.turn, square)) < len(board.attackers(not board.turn, square))


def _is_fruit(play: Play, ply: int) -> bool:
    """Whether that ply takes a piece, or a pawn in a line that takes nothing dearer."""
    victim = play.victim(ply)
    if not victim or victim.piece != chess.PAWN:
        return bool(victim)
    return all(each.piece == chess.PAWN for each in filter(None, map(play.victim, play.own_plies)))


def _is_blow(play: Play, ply: int) -> bool:
    """Whether that ply wins something, promotes or mates."""
    if ply >= len(play.moves):
        return False
    is_mating = play.boards[ply + 1].is_checkmate()
    return _is_fruit(play, ply) or bool(play.moves[ply].promotion) or is_mating


def _needed_it_gone(play: Play, ply: int) -> bool:
    """Whether the blow at that ply would have won less a move earlier."""
    earlier, blow = play.boards[ply - 2], play.moves[ply]
    return not earlier.is_legal(blow) or exchange(earlier, blow) < exchange(play.boards[ply], blow)


def _if_taken_back(play: Play, ply: int) -> Play:
    """Why a first capture was not answered: the recapture, and the best capture after that."""
    play, square = play.cut(ply + 1), chess.BB_SQUARES[play.moves[ply].to_square]
    if ply or not (recapture := next(play.end.generate_legal_captures(to_mask=square), None)):
        return play
    play = play.then(recapture)
    return play.then(blow) if (blow := best_capture(play.end)) else play


def _ward(play: Play, ply: int) -> tuple[Placed, ...]:
    """The piece that the next blow takes, if it already stood there."""
    victim = play.victim(ply + 2)
    is_there = victim and play.boards[ply].piece_at(victim.square) == chess.Piece(
        victim.piece, not play.side
    )
    return (victim,) if victim and is_there else ()


def _path(move: chess.Move) -> chess.SquareSet:
    return chess.SquareSet(chess.between(move.from_square, move.to_square))


def _dearest(piece: Placed) -> int:
    return -VALUES[piece.piece]


_Predicate = Callable[[Play, int], Tactic | None]
_MEANS: tuple[_Predicate, ...] = (
    hanging_piece, fork, skewer, discovered_attack, pin, trapped_piece, capturing_defender,
    deflection, attraction, intermezzo,
)  # fmt: skip
_FINISHES: tuple[_Predicate, ...] = (double_check, promotion, back_rank_mate, smothered_mate)
