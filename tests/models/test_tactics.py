"""Each theme and cause on a position that shows it, and the sentence that a player then reads."""

import random

import chess
import pytest
from pydantic import TypeAdapter

from games.game import Eval
from models.tactics.changes import changes_in
from models.tactics.facts import THEMES, Fault, Material
from models.tactics.faults import explain_fault
from models.tactics.lines import bare, explain_line
from models.tactics.play import Play
from workers.wording.tactics import achievement, fault_sentence, material_name


def position(start):
    """A FEN, or moves from the start, or a FEN and moves after a bar."""
    fen, _, moves = start.rpartition("|") if "|" in start or "/" not in start else (start, "", "")
    board = chess.Board(fen or chess.STARTING_FEN)
    for each in moves.split():
        board.push_san(each)
    return board


def moves_of(board, line):
    board = board.copy()
    return [board.push_san(each) for each in line.split()]


def explained(start, line, verdict=None):
    board = position(start)
    return explain_line(board, moves_of(board, line), verdict)


def judged(start, played, better, before, after):
    """Evals are the mover's: centipawns, or "#3"."""
    board = position(start)
    sign = 1 if board.turn else -1
    evals = [
        Eval(mate=sign * int(each[1:])) if isinstance(each, str) else Eval(cp=sign * each)
        for each in (before, after)
    ]
    move, *refutation = moves_of(board, played)
    fault = explain_fault(board, move, refutation, moves_of(board, better), *evals)
    return fault, fault_sentence(board, move, fault)


NAMED = {
    "a bishop left where the queen sees it": (
        "hangingPiece", "e4 e6 d4 d6 Bg5", "Qxg5 Nf3 Qe7"),
    "the knight on c7": (
        "fork", "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1", "Nc7+ Kd7 Nxa8 h6 h3"),
    "the queen in front of her king": (
        "pin", "4k3/3q3p/8/8/P7/8/7P/5BK1 w - - 0 1", "Bb5 Qxb5 axb5 Kd7"),
    "a knight that only seems to guard": (
        "pin", "4k3/p3n2p/8/3b4/8/8/P6P/3QR1K1 w - - 0 1", "Qxd5 a6 a3"),
    "the rook check along the seventh rank": (
        "skewer", "R7/1k5r/8/8/8/8/8/R3K3 w - - 0 1", "R1a7+ Kb6 Rxh7 Kc5"),
    "the trap in the French Advance": (
        "discoveredAttack",
        "e4 e6 d4 d5 e5 c5 c3 Nc6 Nf3 Qb6 Bd3 cxd4 cxd4 Nxd4 Nxd4 Qxd4",
        "Bb5+ Bd7 Bxd7+ Kxd7 Qxd4 Ne7"),
    "Réti against Tartakower": (
        "doubleCheck",
        "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nf6 Qd3 e5 dxe5 Qa5+ Bd2 Qxe5 O-O-O Nxe4",
        "Qd8+ Kxd8 Bg5+ Kc7 Bd8#"),
    "Noah's Ark": (
        "trappedPiece", "7k/8/p7/1pp5/8/1B6/PPP5/6K1 b - - 0 1", "c4 Bxc4 bxc4 Kf2 Kg7"),
    "the knight that guards the bishop goes first": (
        "capturingDefender", "6k1/5ppp/5n2/3b2B1/8/7P/5PP1/3R2K1 w - - 0 1", "Bxf6 gxf6 Rxd5 Kg7"),
    "the king is drawn from his queen": (
        "deflection", "e4 c5 d4 cxd4 c3 dxc3 Nxc3 d6 Bc4 Nf6 e5 dxe5", "Bxf7+ Kxf7 Qxd8 Nc6"),
    "Petrosian's queen on h8": (
        "attraction", "6k1/5p2/3q4/6N1/8/8/1Q6/6K1 w - - 0 1", "Qh8+ Kxh8 Nxf7+ Kg7 Nxd6 Kf6"),
    "a check before taking the queen back": (
        "intermezzo", "q5k1/4bppp/8/3N4/8/8/5PPP/Q4RK1 b - - 0 1|Qxa1",
        "Nxe7+ Kh8 Rxa1 g6"),
    "a pawn outside the king's square": (
        "promotion", "7k/8/P7/8/8/8/8/K7 w - - 0 1", "a7 Kg7 a8=Q Kf6"),
    "three unmoved pawns": (
        "backRankMate", "6k1/5ppp/8/8/8/8/8/4R1K1 w - - 0 1", "Re8#"),
    "Philidor's legacy": (
        "smotheredMate", "r6k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1", "Qg8+ Rxg8 Nf7#"),
}  # fmt: skip


@pytest.mark.parametrize("name", NAMED)
def test_the_theme_is_named(name):
    theme, start, line = NAMED[name]
    assert theme in explained(start, line).themes


def test_every_theme_has_a_position():
    assert {theme for theme, _, _ in NAMED.values()} == set(THEMES)


def test_a_piece_that_simply_hangs_is_not_a_fork():
    found = explained("r3k3/2b4p/8/3N4/8/8/7P/4K3 w - - 0 1", "Nxc7+ Kd7 Nxa8 h6 h3")
    assert found.themes == ("hangingPiece",)


def test_a_fork_that_wins_nothing_is_not_named():
    found = explained("r3k3/7p/3b4/3N4/8/8/7P/4K3 w - - 0 1", "Nc7+ Bxc7 h3 h6")
    assert not found.tactics and not found.material


def test_taking_back_wins_nothing():
    assert explained("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "dxc6 O-O f6").material is None


def test_the_line_stops_once_the_exchanges_end():
    found = explained("r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1", "Nc7+ Kd7 Nxa8 h6 h3 h5 h4")
    assert found.line == ("d5c7", "e8d7", "c7a8")
    assert found.material == Material(won=(chess.ROOK,))


def test_a_capture_at_the_end_of_a_line_is_not_trusted():
    assert explained("e4 e5 Qh5 Nc6", "Qxe5+").material is None


def test_nothing_is_won_in_a_line_that_goes_on_to_lose():
    start, line = "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1", "Nc7+ Kd7 Nxa8 h6 h3"
    assert explained(start, line, Eval(cp=400)).material
    assert explained(start, line, Eval(mate=-6)).material is None


def test_an_underpromotion_is_no_queen():
    start = "8/2q1P1k1/8/8/8/8/6PP/7K w - - 0 1"
    said = achievement(position(start), explained(start, "e8=N+ Kf7 Nxc7 Ke7"))
    assert said == "forks the king and the queen on c7, and wins the queen and makes a new knight"


@pytest.mark.parametrize(
    ("won", "lost", "name"),
    [
        ("R", "N", "the exchange"),
        ("RP", "B", "the exchange and a pawn"),
        ("Q", "RP", "the queen for a rook and a pawn"),
        ("PP", "", "two pawns"),
    ],
)
def test_material_is_named_as_players_do(won, lost, name):
    sides = (
        tuple(chess.Piece.from_symbol(each).piece_type for each in side) for side in (won, lost)
    )
    assert material_name(Material(*sides)) == name


FAULTS = [
    ("allowed mate", "3r2k1/5ppp/8/8/8/7P/4RPP1/6K1 b - - 0 1", "Rd2 Re8#", "h6", 0, "#-1",
     "1…Rd2 leaves the back rank too weak: 2. Re8# is mate."),
    ("missed mate", "e4 e5 Bc4 Nc6 Qh5 Nf6", "Qf3 Nd4", "Qxf7#", "#1", -50,
     "4. Qf3 misses mate in one: 4. Qxf7#."),
    ("hung piece", "e4 e6 d4 d6", "Bg5 Qxg5 Nf3 Qe7", "Nf3 Nf6 Bd3", 50, -400,
     "3. Bg5 puts the bishop where 3…Qxg5 takes it."),
    ("allowed tactic", "r2k4/7p/8/3N4/8/8/7P/4K3 b - - 0 1", "Ke8 Nc7+ Kd7 Nxa8 h6 h3",
     "Ra2 h4 Rh2", 200, -200,
     "1…Ke8 allows 2. Nc7+, which forks the king and the rook on a8: 2…Kd7 3. Nxa8 wins a rook."),
    ("hung piece", "e4 e5 Nf3 Nc6 Bc4 Bc5", "Nxe5 Nxe5 Bb3 d6", "c3 Nf6 d3", 30, -300,
     "4. Nxe5 loses a knight for a pawn to 4…Nxe5."),
    ("lost pawn", "e4 e5 Nf3", "a6 Nxe5 d6 Nf3", "Nc6 Bb5 a6", -30, -150,
     "2…a6 loses a pawn to 3. Nxe5."),
    ("missed material", "e4 e6 d4 d6 Bg5", "Be7 Be3 Nf6", "Qxg5 Nf3 Qe7", 400, -20,
     "3…Be7 misses 3…Qxg5, which wins a bishop."),
    ("missed recapture", "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "Nf6 Ba4 Bc5 d3", "dxc6 O-O f6", 0, -400,
     "4…Nf6 does not take back the bishop on c6 with 4…dxc6."),
    ("stalemate", "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", "Qg7#", "#1", 0,
     "1. Qg6 is stalemate."),
    ("repetition", "7k/8/8/8/8/8/8/KR6 b - - 0 1|Kh7 Rb2 Kh8 Rb1 Kh7 Rb2 Kh8", "Rb1", "Rg2", 900, 0,
     "5. Rb1 repeats the position a third time, which is a draw by repetition."),
    ("fifty moves", "7k/8/8/8/8/8/P7/KR6 w - - 99 80", "Rb2", "a4", 900, 0,
     "80. Rb2 lets the game be drawn by the fifty-move rule."),
    ("perpetual check", "8/6pk/7p/8/RQ6/8/4q1P1/6K1 w - - 0 1",
     "Qb7 Qe1+ Kh2 Qe5+ Kg1 Qe1+", "Qb1+ g6 Ra1", 600, 0,
     "1. Qb7 allows a draw by perpetual check: 1…Qe1+ 2. Kh2 Qe5+ 3. Kg1 Qe1+."),
    ("passed pawn", "8/8/8/P2k4/8/8/7p/7K b - - 0 1", "Ke5 a6 Kd6 a7", "Kc5 Kxh2 Kb5", 0, -900,
     "1…Ke5 lets a passed pawn run to a7: 2. a6 Kd6 3. a7."),
    ("traded down", "3rk3/8/8/8/8/8/P7/2R1K3 w - - 0 1", "Rd1 Rxd1+ Kxd1 Kd7", "Ke2 Kd7 a4", 200, 0,
     "1. Rd1 lets pieces be traded into a worse ending: 1…Rxd1+ 2. Kxd1."),
    ("opposition", "8/4k3/8/8/4K3/8/4P3/8 w - - 0 1", "e3 Ke6 Kd4 Kd6", "Ke5 Kd7 Kf6", 900, 0,
     "1. e3 allows 1…Ke6, which takes the opposition."),
    ("king opened", "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 d3 d6", "g4 h6 h3 a6", "c3 a6 a4", 20, -200,
     "6. g4 leaves the king on g1 with less pawn cover."),
    ("castling lost", "e4 e5", "Ke2 Nf6 d3", "Nf3 Nc6 Bb5", 30, -110,
     "2. Ke2 gives up the right to castle."),
    ("allowed tactic", "8/8/4p1K1/p7/5P2/1k4P1/7P/8 w - - 0 43",
     "Kf6 a4 Kxe6 a3 f5 a2 f6 a1=Q f7 Qh8", "f5 exf5 Kxf5 a4", 0, -500,
     "43. Kf6 lets a pawn promote: 43…a4 44. Kxe6 a3 45. f5 a2 46. f6 a1=Q."),
    ("allowed tactic", "r2q1rk1/p1p1bppp/3p1n2/2p1P3/5Qb1/2N1BN2/PPP2PPP/2KR3R b - - 1 11",
     "Bxf3 exf6 Bxd1 fxe7 Qxe7 Rxd1 Qe6 b3", "dxe5 Rxd8 exf4 Rxa8 Rxa8 Bxf4 Bd6", -30, -330,
     "11…Bxf3 allows 12. exf6 Bxd1 13. fxe7, which slips in a capture before taking back on d1: "
     "13…Qxe7 14. Rxd1 wins material back."),
    ("missed material", "r1b2rk1/p1q1nppp/1p6/2p5/3bP3/5N2/PP2BPPP/R1BQ1RK1 w - - 2 14",
     "Rb1 Bf6 Qc2 Nc6 b4 cxb4 Bb2 Rd8", "Nxd4 cxd4 Qxd4 Rd8 Qb4 Ng6", 186, -60,
     "14. Rb1 misses 14. Nxd4 cxd4 15. Qxd4, which wins a pawn."),
    ("pawn break", "r1bqk2r/p2n1ppp/2p1p3/3pP3/1b3P2/2NB4/PPP3PP/R1BQ1RK1 b kq - 2 10",
     "c5 f5 Bxc3 bxc3 exf5 Bxf5", "Ba6 Be3 Bxc3 Bxa6 Bxb2", 20, -100,
     "10…c5 allows the pawn break 11. f5."),
    ("bishop pair", "r3k2r/ppp1qppp/2n1bn2/2bp2N1/4pP2/1PN1P1P1/PBPP2BP/R2QK2R b KQkq - 1 9",
     "h6 Nxe6 Qxe6 Qe2 O-O-O", "Bf5 Na4 Bd6", 130, 10,
     "9…h6 allows 10. Nxe6, which gets the bishop pair."),
    ("piece enters", "5r1k/p5pp/1b6/5p2/8/2Pn4/PP1N1PKP/R1B5 w - - 5 23",
     "f3 Re8 Nb3 Re2+ Kg3 h6", "Nc4 Bc5 Bg5", 30, -330,
     "23. f3 lets the rook in to e2 with 23…Re8 24. Nb3 Re2+."),
    (None, "e4 e5", "Nh3 d6 d3", "Nf3 Nc6 Bb5", 30, -90, "2. Nh3 is met by 2…d6 3. d3."),
]  # fmt: skip


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: str(case[0]))
def test_a_fault_gets_its_cause_and_sentence(case):
    cause, *position_and_lines, sentence = case
    fault, said = judged(*position_and_lines)
    assert (fault.cause, said) == (cause, sentence)
    stored = TypeAdapter(Fault)
    assert stored.validate_json(stored.dump_json(fault)) == fault


def test_a_line_without_a_claim_does_not_stop_amid_its_captures():
    start = "r2q1rk1/p1p1bppp/3p1n2/2p1P3/5Q2/2N1Bb2/PPP2PPP/2KR3R w - - 0 12"
    board = position(start)
    assert len(bare(board, moves_of(board, "exf6 Bxd1 fxe7 Qxe7 Rxd1 Qe6 b3")).line) == 5


def test_checks_that_only_trade_pieces_hunt_no_king():
    start = "3rr1k1/2p2ppb/p2P3p/5P2/1P4P1/P6q/B2R1Q2/5RK1 b - - 0 28"
    board = position(start)
    play = Play.of(board, moves_of(board, "Re4 Qf3 Rxg4+ Rg2 Rxg2+ Qxg2 Qxg2+ Kxg2"))
    assert "king attacked" not in {each.kind for each in changes_in(play)}


def test_a_piece_that_was_lost_anyway_is_not_the_cause():
    trapped = "7k/8/p7/1p6/2p5/1B6/PPP5/6K1 w - - 0 1"
    fault, _ = judged(trapped, "Kh1 cxb3 axb3 Kg7", "Kf2 cxb3 axb3 Kg7", 0, -150)
    assert fault.refutation.material is None


def test_any_legal_lines_give_a_sentence_and_legal_lines_back():
    dice = random.Random(21)

    def walk(board, plies):
        board, start = board.copy(), len(board.move_stack)
        while len(board.move_stack) < start + plies and (moves := list(board.legal_moves)):
            forcing = [each for each in moves if board.is_capture(each) or board.gives_check(each)]
            board.push(dice.choice(forcing if forcing and dice.random() < 0.5 else moves))
        return board

    for _ in range(25):
        board = walk(chess.Board(), dice.randrange(8, 70))
        for _ in range(0 if board.is_game_over() else 4):
            lines = [walk(board, dice.randint(1, 10)).move_stack[board.ply() :] for _ in range(2)]
            evals = [dice.choice([None, Eval(cp=0), Eval(cp=500), Eval(mate=-7)]) for _ in range(2)]
            fault = explain_fault(board, lines[0][0], lines[0][1:], lines[1], *evals)
            # Writing a line raises if a move in it is illegal.
            assert fault_sentence(board, lines[0][0], fault).endswith(".")
            achievement(board, fault.better)
