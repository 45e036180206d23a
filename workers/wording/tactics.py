"""The facts of `models.tactics` in a coach's words. `board` is the position before the move."""

from collections import Counter
from collections.abc import Sequence

import chess

from models.tactics.facts import Change, Draw, Explanation, Fault, Material, Placed, Tactic, Theme
from models.tactics.material import VALUES, captured, exchange, played, worth

THEME_NAMES: dict[Theme, str] = {
    "hangingPiece": "hanging piece",
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered attack",
    "doubleCheck": "double check",
    "trappedPiece": "trapped piece",
    "capturingDefender": "capture of the defender",
    "deflection": "deflection",
    "attraction": "attraction",
    "intermezzo": "in-between move",
    "promotion": "promotion",
    "backRankMate": "back-rank mate",
    "smotheredMate": "smothered mate",
}
_DRAWS: dict[Draw, str] = {
    "stalemate": "stalemate",
    "repetition": "a draw by repetition",
    "fifty moves": "a draw by the fifty-move rule",
    "dead position": "a dead draw",
    "perpetual check": "a draw by perpetual check",
}
_DRAWN: dict[Draw, str] = {
    "stalemate": "is stalemate",
    "repetition": "repeats the position a third time, which is a draw by repetition",
    "fifty moves": "lets the game be drawn by the fifty-move rule",
    "dead position": "leaves too little on the board to mate",
    "perpetual check": "draws by perpetual check",
}
_COUNTS = {2: "two", 3: "three", 4: "four"}
# A short search proves a mate, but its count of a long one is often too high.
_COUNTED_MATE = 5
_MOST_KINDS = 2
# In plies. Nobody follows a longer line in a sentence; the board shows all of it.
_LONGEST_WRITTEN = 7


def written_line(board: chess.Board, line: Sequence[str]) -> str:
    """Such as "23…Rd8 24. Qxd8+ Rxd8"."""
    return board.variation_san(map(chess.Move.from_uci, line)).replace("... ", "…")


def fault_sentence(board: chess.Board, move: chess.Move, fault: Fault) -> str:
    """It names no label, and no better move unless the fault is to have missed that."""
    written = written_line(board, [move.uci()])
    if fault.is_missed:
        return f"{written} {_missed(board, fault)}."
    return f"{written} {_allowed(board, move, fault)}."


def sequel_sentence(board: chess.Board, found: Explanation) -> str:
    """What the side to move has coming, in a game that stops here."""
    side = chess.COLOR_NAMES[board.turn].title()
    if found.mate:
        return f"{side} then has {_mate_with_line(board, found)}."
    return (
        f"{side} then has {written_line(board, found.line[:1])}, which {achievement(board, found)}."
    )


def achievement(board: chess.Board, found: Explanation) -> str | None:
    """Follows the line's first move: "forks the king and the rook on a8, and wins a rook"."""
    rest = written_line(_after(board, found.line[:1]), found.line[1:])
    if found.mate == 1:
        return f"is {_mate_name(found)}" if _is_named_mate(found) else "is checkmate"
    if found.mate:
        return f"forces {_mate(found).removeprefix('a forced ')}" + (
            f": {rest}" if _ends_in_mate(found) else ""
        )
    if found.draw:
        return f"forces {_DRAWS[found.draw]}: {rest}" if rest else _DRAWN[found.draw]
    if found.material:
        does = _point(board, found, within=1)
        gain = f"{does}, and {_gain(found.material)}" if does else _gain(found.material)
        is_shown = 2 < len(found.line) <= _LONGEST_WRITTEN and not does
        return f"{gain} after {rest}" if is_shown else gain
    if found.change and found.change.plies == 1:
        return _change_clause(board, found.change)
    return None


def tactic_clause(board: chess.Board, line: Sequence[str], tactic: Tactic) -> str:
    """Follows the move at `tactic.ply` of a line that starts on `board`."""
    first, last = tactic.targets[0], tactic.targets[-1]
    duty = "" if tactic.square is None else chess.square_name(tactic.square)
    ward = _the(last) if len(tactic.targets) > 1 else duty
    match tactic.theme:
        case "hangingPiece":
            return f"takes {_the(first)}"
        case "fork":
            return f"forks {_the(first)} and {_the(last)}"
        case "pin":
            return _pin_clause(chess.Move.from_uci(line[tactic.ply]), tactic)
        case "skewer":
            return f"skewers {_the(first)} and {_the(last)} behind it"
        case "discoveredAttack" if first.piece == chess.KING:
            return f"uncovers a check from {_the(tactic.by)}"
        case "discoveredAttack":
            return f"uncovers the {_name(tactic.by)}'s attack on {_the(first)}"
        case "doubleCheck":
            return "gives double check"
        case "trappedPiece":
            return f"leaves {_the(first)} no safe square"
        case "capturingDefender":
            return f"removes the {_name(first)} that guards {ward}"
        case "deflection":
            return f"forces {_the(first)} away from guarding {ward}"
        case "attraction":
            return f"lures the {_name(first)} to {duty}"
        case "intermezzo":
            kind = "check" if _after(board, line[: tactic.ply + 1]).is_check() else "capture"
            return f"slips in a {kind} before taking back on {chess.square_name(first.square)}"
        case "promotion":
            return f"promotes to a {_name(first)}"
        case "backRankMate":
            return "mates on the back rank"
        case "smotheredMate":
            return "gives smothered mate"


def material_name(material: Material) -> str:
    """Such as "the exchange" or "a rook for two pawns"."""
    won, lost = material.won, material.lost
    pieces = tuple(each for each in won if each != chess.PAWN)
    # Beside a piece won and something given, the extra pawns only lengthen the sentence.
    won = pieces if lost and worth(pieces) - worth(lost) >= 3 else won
    if won[:1] == (chess.ROOK,) and [VALUES[each] for each in lost[:1]] == [3]:
        more, less = won[1:], lost[1:]
        if set(more) <= {chess.PAWN} and set(less) <= {chess.PAWN}:
            extra = f" and {_pieces(more)}" if more else f" for {_pieces(less)}" if less else ""
            return f"the exchange{extra}"
    if not won or max(len(set(won)), len(set(lost))) > _MOST_KINDS:
        return "material"
    return " for ".join(_pieces(each) for each in (won, lost) if each)


def _allowed(board: chess.Board, move: chess.Move, fault: Fault) -> str:
    after, found = played(board, move), fault.refutation
    line = written_line(after, found.line)
    if found.draw and fault.cause == found.draw:
        return f"allows {_DRAWS[found.draw]}: {line}" if line else _DRAWN[found.draw]
    if fault.cause == "allowed mate":
        if "backRankMate" in found.themes:
            return f"leaves the back rank too weak: {line} is mate"
        return f"allows {_mate_with_line(after, found)}"
    if fault.cause == "hung piece" and found.material and not found.material.promoted:
        return _hangs(board, move, found, found.material)
    if found.material:
        if told := _told(after, found, _gain(found.material)):
            return f"allows {told}"
        if found.material.promoted:
            return _lets_promote(after, found)
        return _loses(after, found, found.material)
    if found.tactics and (told := _told(after, found, "wins material back")):
        return f"allows {told}"
    if fault.cause and found.change:
        return _allowed_change(after, found, found.change)
    if len(found.line) > _LONGEST_WRITTEN:
        return f"is met by a line that starts {written_line(after, found.line[:3])}"
    return f"is met by {line}" if line else "is not the best"


def _lets_promote(board: chess.Board, found: Explanation) -> str:
    if len(found.line) <= _LONGEST_WRITTEN:
        return f"lets a pawn promote: {written_line(board, found.line)}"
    promotion = next(each for each in found.tactics if each.theme == "promotion")
    square = chess.square_name(promotion.targets[0].square)
    return (
        f"lets a pawn get through to {square}, starting with {written_line(board, found.line[:1])}"
    )


def _loses(board: chess.Board, found: Explanation, lost: Material) -> str:
    if len(found.line) <= _LONGEST_WRITTEN:
        return f"loses {material_name(lost)} to {written_line(board, found.line)}"
    return f"loses {material_name(lost)} to best play from {written_line(board, found.line[:1])}"


def _hangs(board: chess.Board, move: chess.Move, found: Explanation, lost: Material) -> str:
    after, taking = played(board, move), chess.Move.from_uci(found.line[0])
    victim = next(each for each in found.tactics if each.theme == "hangingPiece").targets[0]
    line = written_line(after, found.line[:1])
    is_trade = captured(board, move) and move.to_square == victim.square
    # A piece taken for nothing is the story, even if a pawn then comes back elsewhere.
    is_free = exchange(after, taking) >= VALUES[victim.piece] and lost.won == (victim.piece,)
    if is_trade or not (len(found.line) == 1 or (is_free and worth(lost.lost) <= 1)):
        return _loses(after, found, lost)
    if move.to_square == victim.square:
        return f"puts the {_name(victim)} where {line} takes it"
    guards = board.attackers(board.turn, victim.square)
    if move.from_square in guards and not after.is_attacked_by(board.turn, victim.square):
        return f"stops guarding {_the(victim)}, and {line} takes it"
    if taking.from_square not in board.attackers(after.turn, victim.square):
        return f"exposes {_the(victim)}, and {line} takes it"
    return f"leaves {_the(victim)} hanging: {line} takes it"


def _missed(board: chess.Board, fault: Fault) -> str:
    found = fault.better
    line = written_line(board, found.line)
    if fault.cause == "missed mate":
        return f"misses {_mate_with_line(board, found)}"
    if fault.cause == "missed recapture":
        square = chess.Move.from_uci(found.line[0]).to_square
        piece = Placed(board.piece_type_at(square) or chess.PAWN, square)
        return f"does not take back {_the(piece)} with {written_line(board, found.line[:1])}"
    if found.draw:
        return f"misses {_DRAWS[found.draw]}: {line}"
    if found.material:
        if told := _told(board, found, _gain(found.material)):
            return f"misses {told}"
        if len(found.line) <= _LONGEST_WRITTEN:
            return f"misses {line}, which {_gain(found.material)}"
        start = written_line(board, found.line[:1])
        return f"misses {start}, which {_gain(found.material)} with best play"
    assert found.change
    start = written_line(board, found.line[: found.change.plies])
    if found.change.kind == "pawn break":
        return f"misses the pawn break {start}"
    return f"misses {start}, which {_change_clause(board, found.change)}"


def _told(board: chess.Board, found: Explanation, gain: str) -> str | None:
    """The line up to its point, what that does, and what comes of it."""
    tactic = _main(found)
    plies = tactic.ply + 1 if tactic else 1
    if not (does := _point(board, found, within=plies)):
        return None
    start = written_line(board, found.line[:plies])
    rest = written_line(_after(board, found.line[:plies]), found.line[plies:])
    if rest and len(found.line) <= _LONGEST_WRITTEN:
        return f"{start}, which {does}: {rest} {gain}"
    return f"{start}, which {does}, and {gain}"


def _point(board: chess.Board, found: Explanation, within: int) -> str | None:
    if (tactic := _main(found)) and tactic.ply < within:
        return tactic_clause(board, found.line, tactic)
    is_threat = found.change and len(found.line) > 2 and "hangingPiece" not in found.themes
    return _change_clause(board, found.change) if found.change and is_threat else None


def _main(found: Explanation) -> Tactic | None:
    """The tactic worth a clause. Taking a loose piece, promoting and mating need none."""
    plain = ("promotion", "backRankMate", "smotheredMate", "hangingPiece")
    if "hangingPiece" in found.themes:
        return None
    # What a mating check attacks besides the king is beside the point.
    aside = (*plain, "fork") if _ends_in_mate(found) else plain
    return next((each for each in found.tactics if each.theme not in aside), None)


def _gain(material: Material) -> str:
    wins = f"wins {material_name(material)}"
    if not material.promoted:
        return wins
    crowns = f"makes a new {chess.piece_name(material.promoted[0])}"
    return f"{wins} and {crowns}" if worth(material.won) - worth(material.lost) >= 2 else crowns


def _mate_with_line(board: chess.Board, found: Explanation) -> str:
    if not found.line:
        return _mate(found)
    if not _ends_in_mate(found):
        return f"{_mate(found)}, starting with {written_line(board, found.line[:1])}"
    whole = f"{_mate(found)}: {written_line(board, found.line)}"
    tactic = _main(found)
    if tactic is None or _is_beside_the_mate(tactic):
        return whole
    does = tactic_clause(board, found.line, tactic)
    if found.mate == 1:
        return f"{whole} {does}"
    key = written_line(_after(board, found.line[: tactic.ply]), [found.line[tactic.ply]])
    return f"{whole}, where {key} {does}"


def _is_beside_the_mate(tactic: Tactic) -> bool:
    is_king = tactic.targets[0].piece == chess.KING
    return tactic.theme == ("deflection" if is_king else "discoveredAttack")


def _mate(found: Explanation) -> str:
    assert found.mate
    if found.mate > _COUNTED_MATE:
        return "a forced mate"
    return f"{_mate_name(found)} in {'one' if found.mate == 1 else found.mate}"


def _mate_name(found: Explanation) -> str:
    return f"a {THEME_NAMES[found.themes[0]]}" if _is_named_mate(found) else "mate"


def _is_named_mate(found: Explanation) -> bool:
    return found.themes[:1] in (("backRankMate",), ("smotheredMate",))


def _ends_in_mate(found: Explanation) -> bool:
    return found.mate is not None and len(found.line) == 2 * found.mate - 1


def _pin_clause(move: chess.Move, tactic: Tactic) -> str:
    front, behind = tactic.targets
    if tactic.square is not None:
        return f"works because {_the(front)} is pinned to the {_name(behind)}"
    if move.to_square == tactic.by.square:
        return f"pins {_the(front)} to the {_name(behind)}"
    return f"attacks {_the(front)} while it is pinned to the {_name(behind)}"


def _allowed_change(board: chess.Board, found: Explanation, change: Change) -> str:
    line, piece = written_line(board, found.line[: change.plies]), change.piece
    square = chess.square_name(piece.square)
    match change.kind:
        case "king opened" if not change.plies:
            return f"leaves the king on {square} with less pawn cover"
        case "castling lost" if not change.plies:
            return "gives up the right to castle"
        case "pawns broken" if not change.plies:
            return f"leaves doubled, isolated pawns on the {square[0]}-file"
        case "queens traded":
            return f"lets the queens come off with {line}"
        case "taken back":
            return f"gives up {_the(piece)} in return: {line}"
        case "passed pawn":
            return f"lets a passed pawn run to {square}: {line}"
        case "traded down":
            gone = "the queens" if piece.piece == chess.QUEEN else "pieces"
            return f"lets {gone} be traded into a worse ending: {line}"
        case "king attacked":
            return f"leaves the king open to checks: {line}"
        case "king enters":
            return f"lets the other king in to {square}: {line}"
        case "piece chased":
            chase = written_line(board, found.line[:1])
            return f"lets {chase} drive the {_name(piece)} back from {square}"
        case "piece enters":
            return f"lets the {_name(piece)} in to {square} with {line}"
        case "pawn break":
            return f"allows the pawn break {line}"
        case _:
            return f"allows {line}, which {_change_clause(board, change)}"


def _change_clause(board: chess.Board, change: Change) -> str:
    piece, square = change.piece, chess.square_name(change.piece.square)
    rival = chess.COLOR_NAMES[not board.turn].title()
    match change.kind:
        case "mate threat":
            return f"threatens mate on {square}"
        case "passed pawn":
            return f"gets a passed pawn to {square}"
        case "traded down":
            gone = "queens" if piece.piece == chess.QUEEN else "pieces"
            return f"trades {gone} into a winning ending"
        case "queens traded":
            return "trades queens"
        case "taken back":
            return f"takes {_the(piece)} in return"
        case "king opened":
            return f"breaks up the pawns in front of {rival}'s king"
        case "king attacked":
            return f"hunts {rival}'s king with checks"
        case "king enters":
            return f"brings the king in to {square}"
        case "opposition":
            return "takes the opposition"
        case "castling lost":
            return f"costs {rival} the right to castle"
        case "pawns broken":
            return f"leaves {rival} with doubled, isolated pawns on the {square[0]}-file"
        case "piece chased":
            return f"drives the {_name(piece)} from {square}"
        case "piece enters":
            return f"brings the {_name(piece)} in to {square}"
        case "bishop pair":
            return "gets the bishop pair"
        case "pawn break":
            return f"is a pawn break against {square}"


def _after(board: chess.Board, line: Sequence[str]) -> chess.Board:
    for move in line:
        board = played(board, chess.Move.from_uci(move))
    return board


def _name(piece: Placed) -> str:
    return chess.piece_name(piece.piece)


def _the(piece: Placed) -> str:
    if piece.piece == chess.KING:
        return "the king"
    return f"the {_name(piece)} on {chess.square_name(piece.square)}"


def _pieces(pieces: Sequence[chess.PieceType]) -> str:
    names = [
        f"{_COUNTS.get(count, count)} {chess.piece_name(piece)}s"
        if count > 1
        else f"{'the' if piece == chess.QUEEN else 'a'} {chess.piece_name(piece)}"
        for piece, count in Counter(pieces).items()
    ]
    return " and ".join(names)
