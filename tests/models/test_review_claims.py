"""Reads the review's sentences back, and checks each kind of claim on the board of real games."""

import re
from collections import Counter
from contextlib import closing

import chess
import pytest

from bot.cli.studies import spread_sample
from models.accuracy.lichess import lichess_accuracy, scored_evals, win_percent
from models.accuracy.phases import divide
from models.review.commentary import FAULTS, PRAISE, SLIPS
from models.review.reviewing import full_review
from models.review.study import Study
from tests.support.samples import EXAMPLE, REAL_GAMES, needs_real_games
from workers.engine import find_stockfish
from workers.jobs import ScoreJob
from workers.uci import UciEngine

MOVE = r"(\d+(?:\. |…)(?:O-O(?:-O)?|[KQRBNa-h][a-h1-8x]*(?:=[QRBN])?)[+#]?)"
PIECE = "(king|queen|rook|bishop|knight)"


def after(board, written):
    """Fails unless the move is legal, numbered rightly, and checks or mates as it is marked."""
    number, dots, san = re.fullmatch(r"(\d+)(\. |…)(.+)", written).groups()
    assert (int(number), dots == ". ") == (board.fullmove_number, board.turn)
    board = board.copy()
    assert board.san_and_push(board.parse_san(san)) == san
    return board


def names_on(board, squares, color):
    return Counter(
        chess.piece_name(piece.piece_type)
        for square in squares
        if (piece := board.piece_at(square)) and piece.color == color
    )


def attacked_by_last_move(board):
    return names_on(board, board.attacks(board.peek().to_square), board.turn)


def behind(board, front):
    """What the last move's piece would attack if a piece of that name were lifted."""
    source, found = board.peek().to_square, Counter()
    for square in board.attacks(source):
        if names_on(board, [square], board.turn)[front]:
            lifted = board.copy()
            lifted.remove_piece_at(square)
            found += names_on(lifted, lifted.attacks(source) - board.attacks(source), board.turn)
    return found


def check(game, ply, note, seen):
    """`seen` counts the kinds of claim that were checked."""
    board, now, text = game.board(ply), game.board(ply + 1), note.text
    sign = 1 if board.turn else -1
    had, has = [*scored_evals(game), None, None][ply : ply + 2]

    def claim(kind, pattern):
        if found := re.search(pattern, text):
            seen[kind] += 1
        return found

    assert after(board, re.search(MOVE, text)[1]) == now
    # The position after the move that does the deed.
    deed = now
    if found := re.search(rf"(allows|misses) {MOVE}, which", text):
        deed = after(now if found[1] == "allows" else board, found[2])
    if found := claim("hung", rf"leaves the {PIECE} on (\w\d) to be taken by {MOVE}"):
        square = chess.parse_square(found[2])
        assert names_on(now, [square], board.turn)[found[1]]
        assert after(now, found[3]).peek().to_square == square
    if found := claim("loses", rf"loses (?:the|a) {PIECE}[a-z ]* to {MOVE}"):
        assert names_on(now, [after(now, found[2]).peek().to_square], board.turn)[found[1]]
    if found := claim("mate in one", rf"(allows|misses) mate in one with {MOVE}"):
        assert after(now if found[1] == "allows" else board, found[2]).is_checkmate()
    if claim("allows mate", r"allows (a forced )?mate"):
        assert has.mate * sign < 0
    if claim("misses mate", r"misses (a forced )?mate"):
        assert had.mate * sign > 0
    if found := claim("forces mate", r"forces mate in (\d)"):
        assert has.mate * sign == int(found[1]) - 1
    if found := claim("offer", rf"offers the {PIECE}"):
        square = now.peek().to_square
        assert names_on(now, [square], board.turn)[found[1]]
        assert any(each.to_square == square for each in now.legal_moves)
    if claim("checkmate", "is checkmate"):
        assert now.is_checkmate()
    if claim("forced", "only legal move"):
        assert board.legal_moves.count() == 1
    if found := claim("fork", rf"forks (?:the {PIECE} and {PIECE}|two {PIECE}s)"):
        pair = [found[3]] * 2 if found[3] else found.groups()[:2]
        assert Counter(pair) <= attacked_by_last_move(deed)
    if found := claim("pin or skewer", rf"(?:pins|skewers) the {PIECE} (?:to the|and) {PIECE}"):
        assert behind(deed, found[1])[found[2]]
    if claim("discovery", "gives a discovered check"):
        assert deed.checkers() - {deed.peek().to_square}
    if found := claim("chances", r"chances from (\d+)% to (\d+)%"):
        assert found.groups() == tuple(
            f"{win_percent(e.centipawns(9999) * sign):.0f}" for e in (had, has)
        )
    if claim("winning", "(throws away|turns|lets) a winning position"):
        assert had.centipawns(1000) * sign > 298 >= has.centipawns(1000) * sign
    if found := claim("better", rf"[Bb]etter was {MOVE}"):
        assert after(board, found[1]).peek().uci() == note.better != game.moves[ply]
    if found := claim("time trouble", r"with (\d+) seconds? left"):
        assert round(game.clocks[ply - 2]) == int(found[1])
    if found := claim("haste", r"played in (\d) second"):
        spent = game.clocks[ply - 2] - game.clocks[ply]
        assert int(found[1]) in (round(spent), round(spent + game.time_control.increment))
    if note.label in PRAISE:
        is_recapture = ply and game.board(ply - 1).is_capture(board.peek())
        assert not (is_recapture and board.peek().to_square == now.peek().to_square)
        assert note.chance <= 0.15 and note.usual != game.moves[ply]


def check_all(game, review, seen):
    for ply, note in enumerate(review.moves):
        try:
            check(game, ply, note, seen)
        except (AssertionError, ValueError) as error:
            raise AssertionError(f"{note.text} in {game.board(ply).fen()}") from error
    assert 3 <= len(review.moments) <= 5
    for moment in review.moments:
        assert moment.good == (review.moves[moment.ply].label not in SLIPS)


@pytest.fixture(scope="module")
def real_games():
    games = spread_sample(REAL_GAMES / "games" / "lichess-dump" / "test.pgn.zst", 90)
    return [game for game in games if 20 <= len(game.moves) <= 100]


@needs_real_games
def test_claims_that_rest_on_a_games_own_evals(real_games):
    seen = Counter()
    for game in real_games:
        study = Study(game, lichess_accuracy(game, divide(game)), None)
        check_all(game, full_review(study, None, None), seen)
    assert set(seen) >= {
        *("hung", "loses", "mate in one", "allows mate", "misses mate", "forces mate", "checkmate"),
        *("forced", "fork", "pin or skewer", "chances", "winning", "time trouble", "haste"),
    }


@needs_real_games
def test_material_said_to_be_won_is_won_against_an_engine(scorer, real_games):
    seen, kept = Counter(), []
    with closing(UciEngine(find_stockfish(None), 60)) as engine:
        for game in real_games[:3]:
            review = scorer.score(ScoreJob(game=game, review=True)).commentary
            check_all(game, review, seen)
            for ply, note in enumerate(review.moves):
                if note.cause in ("hung piece", "allowed tactic", "lost material"):
                    kept.append(material_lost(engine, game, ply) > 0)
    assert seen["better"] > 10 and len(kept) >= 5 and sum(kept) >= 0.8 * len(kept)


def material_lost(engine, game, ply):
    """By the mover, from before the move to the worse of two points where the engine plays on."""

    def balance(board):
        values = zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 0), strict=True)
        own = game.mover(ply)
        return sum(
            v * (len(board.pieces(p, own)) - len(board.pieces(p, not own))) for p, v in values
        )

    engine.clear_hash(game)
    board, balances = game.board(ply + 1), []
    for move in engine.search(game, ply + 1, 30_000).line[:8]:
        board.push_uci(move)
        if board.turn != game.mover(ply):
            balances.append(balance(board))
    return balance(game.board(ply)) - min(balances or [balance(board)])


def test_the_claims_about_the_example(scorer):
    seen, review = Counter(), scorer.score(ScoreJob(game=EXAMPLE, review=True)).commentary
    check_all(EXAMPLE, review, seen)
    assert seen["better"] and seen["checkmate"] and seen["allows mate"]
    assert review.moves[42].text.startswith("22. Qf6+ offers the queen and forces mate in 2.")
    assert review.moves[review.turning_point].label in FAULTS
