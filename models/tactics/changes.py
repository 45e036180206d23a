"""What a line changes when it wins nothing yet: one predicate for each kind, the gravest first.

Each looks at the first few moves only, since an engine's line is a guess after that.
"""

from collections.abc import Callable, Iterator

import chess

from models.tactics.facts import Change, Placed
from models.tactics.gains import debt
from models.tactics.material import VALUES, at_stake, exchange, lead, officers, played
from models.tactics.play import Play, king_of, placed

_FOLLOWED = 7
# The worth of one side's pieces, without pawns: at most this is an ending, at least this an attack.
_ENDING, _ATTACK = 8, 12


def changes_in(play: Play) -> Iterator[Change]:
    play = play.cut(_FOLLOWED)
    for predicate in _PREDICATES if play.moves else ():
        if change := predicate(play):
            yield change


def concessions(board: chess.Board, move: chess.Move) -> Iterator[Change]:
    """What a move gives up by itself."""
    after, side = played(board, move), board.turn
    king, piece = king_of(after, side), board.piece_type_at(move.from_square)
    is_thinner = _shelter(after, king, side) < _shelter(board, king, side)
    if is_thinner and _is_on_wing(king) and _can_attack(after, not side):
        yield Change("king opened", 0, king)
    loses_right = piece == chess.KING and board.has_castling_rights(side)
    if loses_right and not board.is_castling(move) and _can_attack(after, not side):
        yield Change("castling lost", 0, king)
    if piece == chess.PAWN and board.is_capture(move) and _is_broken(after, move.to_square, side):
        yield Change("pawns broken", 0, Placed(chess.PAWN, move.to_square))


def mate_in_one(board: chess.Board) -> chess.Move | None:
    checks = (move for move in board.legal_moves if board.gives_check(move))
    return next((move for move in checks if played(board, move).is_checkmate()), None)


def mate_threat(play: Play) -> Change | None:
    """`piece` is the one that would mate, on its mating square."""
    # A move out of check only renews what was threatened before.
    if play.checks(0) or play.boards[0].is_check():
        return None
    passed = played(play.boards[1], chess.Move.null())
    if not (mate := mate_in_one(passed)):
        return None
    return Change("mate threat", 1, placed(played(passed, mate), mate.to_square))


def passed_pawn(play: Play) -> Change | None:
    """A pawn moves, is passed, survives, and has run twice or stands past the middle."""
    found, pushes = None, 0
    for ply in play.own_plies:
        piece, board = play.mover(ply), play.boards[ply + 1]
        if piece.piece != chess.PAWN or not _is_passed(board, piece.square, play.side):
            continue
        if play.victim(ply) and not pushes:  # It has taken, and not yet run.
            continue
        pushes += 1
        rank = _rank(piece.square, play.side)
        is_far = rank >= 6 or (rank >= 4 and (pushes > 1 or _is_ending(board)))
        if is_far and play.falls(piece.square, ply + 1) is None and (found or ply <= 4):
            found = Change("passed pawn", ply + 1, piece)
    return found


def traded_down(play: Play) -> Change | None:
    """The queens or the last pieces come off at once. `piece` is the dearest that goes."""
    ply = 0 if play.victim(0) else 2
    victim = play.victim(ply)
    if not victim or victim.piece == chess.PAWN:
        return None
    if ply + 1 < len(play.moves) and play.takes_back(ply + 1):
        start, plies = play.boards[ply], ply + 2
    elif ply == 0 and play.pending:
        start, plies = play.pending[-1][0], 1
    else:
        return None
    end = play.boards[plies]
    if abs(lead(end, play.side) - lead(start, play.side)) > 1 or end.queens:
        return None
    is_last = victim.piece == chess.QUEEN or min(officers(end, each) for each in chess.COLORS) == 0
    if is_last and _is_ending(end):
        return Change("traded down", plies, victim)
    return Change("queens traded", plies, victim) if victim.piece == chess.QUEEN else None


def taken_back(play: Play) -> Change | None:
    """The first move makes up for what was just taken, on another square."""
    victim = play.victim(0)
    if not victim or not debt(play) or victim.square == play.pending[-1][1].to_square:
        return None
    is_free = exchange(play.boards[0], play.moves[0]) > 0 and not play.takes_back(1)
    return Change("taken back", 1, victim) if is_free else None


def king_opened(play: Play) -> Change | None:
    """A pawn in front of the king is taken or drawn away, with the attacker's queen still on."""
    king = king_of(play.boards[0], not play.side)
    # In the centre, pawns come off in any opening. Only a blow beside the king opens it.
    victim = play.victim(0)
    if not (
        _is_on_wing(king) or (victim and chess.square_distance(victim.square, king.square) == 1)
    ):
        return None
    for plies in range(1, min(len(play.moves), 4) + 1):
        is_capture = play.victim(plies - 1) is not None
        before, after = (_shelter(play.boards[each], king, not play.side) for each in (0, plies))
        is_open = _shelter(play.end, king, not play.side) < before
        if is_capture and after < before and is_open and _can_attack(play.end, play.side):
            return Change("king opened", plies, king)
    return None


def king_attacked(play: Play) -> Change | None:
    """Two checks or more, the first of them soon. `piece` is the king where it ends up."""
    checks = [ply for ply in play.own_plies if play.checks(ply) and not _is_a_trade(play, ply)]
    if len(checks) < 2 or checks[0] > 2 or not _can_attack(play.end, play.side):
        return None
    plies = checks[-1] + 1
    return Change("king attacked", plies, king_of(play.boards[plies], not play.side))


def opposition(play: Play) -> Change | None:
    board = play.boards[1]
    ours, theirs = (king_of(board, each).square for each in (play.side, not play.side))
    if board.occupied != board.kings | board.pawns or play.mover(0).piece != chess.KING:
        return None
    faces = abs(ours - theirs) in (2, 16) and chess.square_distance(ours, theirs) == 2
    return Change("opposition", 1, play.mover(0)) if faces and not play.victim(0) else None


def king_enters(play: Play) -> Change | None:
    """In an ending the king walks up to a pawn, or into the other half."""
    steps = [ply for ply in play.own_plies if play.mover(ply).piece == chess.KING]
    if not steps or steps[0] > 0 or not _is_ending(play.boards[0]):
        return None
    start, board = king_of(play.boards[0], play.side), play.boards[steps[-1] + 1]
    king = king_of(board, play.side)
    pawns = board.pieces(chess.PAWN, not play.side)
    reaches = (board.attacks(king.square) - play.boards[0].attacks(start.square)) & pawns
    is_in = _rank(king.square, play.side) > max(4, _rank(start.square, play.side))
    if chess.square_distance(start.square, king.square) < 2 or not (reaches or is_in):
        return None
    return Change("king enters", steps[-1] + 1, king)


def castling_lost(play: Play) -> Change | None:
    loser = not play.side
    for ply in range(1, min(len(play.moves), 4), 2):
        board, piece = play.boards[ply], play.mover(ply)
        is_driven = piece.piece == chess.KING and (board.is_check() or play.takes_back(ply))
        if is_driven and board.has_castling_rights(loser):
            return Change("castling lost", ply + 1, piece)
    return None


def pawns_broken(play: Play) -> Change | None:
    """A pawn has to take back, and ends up doubled and isolated."""
    for ply in range(1, min(len(play.moves), 4), 2):
        piece = play.mover(ply)
        is_recapture = piece.piece == chess.PAWN and play.takes_back(ply)
        if is_recapture and _is_broken(play.end, piece.square, not play.side):
            return Change("pawns broken", ply + 1, piece)
    return None


def piece_chased(play: Play) -> Change | None:
    """The first move attacks a piece with a cheaper one, and it has to go back."""
    if len(play.moves) < 2 or play.checks(0) or play.victim(0) or play.victim(1):
        return None
    board, hunter, flight = play.boards[1], play.mover(0), play.moves[1]
    prey = placed(board, flight.from_square)
    if (
        prey.square not in board.attacks(hunter.square)
        or VALUES[prey.piece] <= VALUES[hunter.piece]
    ):
        return None
    is_back = _rank(flight.to_square, board.turn) <= _rank(prey.square, board.turn)
    return Change("piece chased", 2, prey) if is_back else None


def piece_enters(play: Play) -> Change | None:
    """In one move or two, a piece lands deep in the other camp."""
    is_followed_up = len(play.moves) > 2 and play.moves[2].from_square == play.moves[0].to_square
    ply = next((each for each in (0, 2)[: 1 + is_followed_up] if _enters(play, each)), None)
    return None if ply is None else Change("piece enters", ply + 1, play.mover(ply))


def bishop_pair(play: Play) -> Change | None:
    """A knight takes one of two bishops at once, and the side keeps both of its own."""
    victim = play.victim(0)
    if not victim or (play.mover(0).piece, victim.piece) != (chess.KNIGHT, chess.BISHOP):
        return None
    had, has = (
        play.boards[0].pieces(chess.BISHOP, not play.side),
        play.end.pieces(chess.BISHOP, play.side),
    )
    return Change("bishop pair", 1, victim) if len(had) == len(has) == 2 else None


def pawn_break(play: Play) -> Change | None:
    """The first move pushes a pawn against one of the other side's. `piece` is that one."""
    pawn, board = play.mover(0), play.boards[1]
    if pawn.piece != chess.PAWN or play.victim(0) or _rank(pawn.square, play.side) < 4:
        return None
    met = board.attacks(pawn.square) & board.pieces(chess.PAWN, not play.side)
    return Change("pawn break", 1, Placed(chess.PAWN, met.pop())) if met else None


def _enters(play: Play, ply: int) -> bool:
    """Where it is safe, and stays."""
    piece, board = play.mover(ply), play.boards[ply + 1]
    depth = {chess.KNIGHT: 5, chess.BISHOP: 6, chess.ROOK: 7, chess.QUEEN: 6}.get(piece.piece, 9)
    if not _rank(play.moves[ply].from_square, play.side) < depth <= _rank(piece.square, play.side):
        return False
    if play.victim(ply) or play.falls(piece.square, ply + 1) is not None:
        return False
    takers = board.generate_legal_captures(to_mask=chess.BB_SQUARES[piece.square])
    return not (at_stake(board, piece.square) or any(exchange(board, each) >= 0 for each in takers))


def _is_a_trade(play: Play, ply: int) -> bool:
    piece, victim = play.mover(ply), play.victim(ply)
    is_even = victim is not None and VALUES[victim.piece] == VALUES[piece.piece]
    return is_even and any(play.boards[ply + 1].generate_legal_captures(to_mask=1 << piece.square))


def _rank(square: chess.Square, side: chess.Color) -> int:
    """From 1 to 8, as that side sees it."""
    return chess.square_rank(square) + 1 if side else 8 - chess.square_rank(square)


def _files_around(square: chess.Square) -> chess.Bitboard:
    file = chess.BB_FILES[chess.square_file(square)]
    return file | chess.shift_left(file) | chess.shift_right(file)


def _is_passed(board: chess.Board, square: chess.Square, side: chess.Color) -> bool:
    rivals = board.pieces(chess.PAWN, not side) & _files_around(square)
    return all(_rank(each, side) <= _rank(square, side) for each in rivals)


def _is_broken(board: chess.Board, square: chess.Square, side: chess.Color) -> bool:
    pawns, file = board.pieces(chess.PAWN, side), chess.BB_FILES[chess.square_file(square)]
    return len(pawns & file) == len(pawns & _files_around(square)) > 1


def _is_on_wing(king: Placed) -> bool:
    return chess.square_file(king.square) not in (3, 4)


def _shelter(board: chess.Board, king: Placed, side: chess.Color) -> int:
    """How many of the files at and beside the king have a pawn close in front of it."""
    pawns = board.pieces(chess.PAWN, side) & _files_around(king.square)
    close = (each for each in pawns if 0 < _rank(each, side) - _rank(king.square, side) <= 2)
    return len(set(map(chess.square_file, close)))


def _is_ending(board: chess.Board) -> bool:
    return max(officers(board, each) for each in chess.COLORS) <= _ENDING + 2 * (not board.queens)


def _can_attack(board: chess.Board, side: chess.Color) -> bool:
    return officers(board, side) >= _ATTACK and bool(board.pieces(chess.QUEEN, side))


_PREDICATES: tuple[Callable[[Play], Change | None], ...] = (
    mate_threat, traded_down, passed_pawn, king_opened, king_attacked, taken_back, opposition,
    king_enters, castling_lost, pawns_broken, piece_chased, piece_enters, bishop_pair,
    pawn_break,
)  # fmt: skip
