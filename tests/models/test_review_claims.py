"""Reads the review's sentences back, and checks each kind of claim on the board of real games."""

import re
from collections import Counter
from contextlib import closing, suppress

import chess
import pytest

from bot.cli.studies import spread_sample
from games.pgn import read_game
from models.accuracy.lichess import scored_evals
from models.review.commentary import FAULTS, PRAISE, SLIPS
from tests.support.samples import EXAMPLE, REAL_GAMES, rated_game
from workers.engine import find_stockfish
from workers.jobs import ScoreJob
from workers.uci import Query, UciEngine
from workers.wording.review import move_text, story_text

_SAN = r"(?:O-O(?:-O)?|[KQRBNa-h][a-h1-8x]*[1-8](?:=[QRBN])?)[+#]?"
MOVE, SAN = rf"(\d+(?:\. |…){_SAN})", f"({_SAN})"
PIECE = "(king|queen|rook|bishop|knight|pawn)"


def after(board, written):
    """Fails unless the move is legal, numbered rightly, and checks or mates as it is marked."""
    number, dots, san = re.fullmatch(r"(\d+)(\. |…)(.+)", written).groups()
    assert (int(number), dots == ". ") == (board.fullmove_number, board.turn)
    board = board.copy()
    assert board.san_and_push(board.parse_san(san)) == san
    return board


def lines_in(text, boards):
    """Each move that is written, played on the latest of the boards so far that it fits."""
    for written in re.finditer(rf"{MOVE}(?: {SAN})?", text):
        number, dots = re.match(r"(\d+)(\. |…)", written[1]).groups()
        fitting = [
            each
            for each in boards
            if (each.fullmove_number, each.turn) == (int(number), dots == ". ")
        ]
        for board in reversed(fitting):
            with suppress(ValueError, AssertionError):
                reached = [after(board, written[1])]
                if written[2]:
                    reached.append(after(reached[0], f"{number}…{written[2]}"))
                boards += reached
                break
        else:
            raise AssertionError(f"{written[0]} cannot be played")
    return boards


def check(report, ply, seen):
    """`seen` counts the kinds of claim that were checked."""
    game, note, text = report.game, report.commentary.moves[ply], move_text(report, ply)
    board, now = game.board(ply), game.board(ply + 1)
    sign = 1 if board.turn else -1
    had, has = [*scored_evals(game), None, None][ply : ply + 2]
    boards = lines_in(text, [board])

    def claim(kind, pattern):
        if found := re.search(pattern, text):
            seen[kind] += 1
        return found

    assert after(board, re.search(MOVE, text)[1]) == now
    for start, line in ((now, note.refutation), (board, note.better_line)):
        start.variation_san(map(chess.Move.from_uci, line))
    assert note.better_line[:1] == ((note.better,) if note.better else ())
    assert note.better != game.moves[ply]
    for piece, square in re.findall(rf"the {PIECE} on (\w\d)", text):
        seen["placed"] += 1
        kinds = {each.piece_type_at(chess.parse_square(square)) for each in boards}
        assert chess.PIECE_NAMES.index(piece) in kinds
    if claim("mate in one", "mate in one"):
        assert any(each.is_checkmate() and len(each.move_stack) <= ply + 2 for each in boards)
    if note.cause == "allowed mate" and claim("allows mate", "mate"):
        assert has.mate * sign < 0
    if note.cause == "missed mate" and claim("misses mate", "misses .*mate"):
        assert had.mate * sign > 0
    if claim("forces mate", "forces .*mate"):
        assert has.mate * sign > 0
    if found := claim("offer", rf"offers the {PIECE}"):
        taken = {now.piece_type_at(each.to_square) for each in now.generate_legal_captures()}
        assert chess.PIECE_NAMES.index(found[1]) in taken
    if claim("checkmate", "is checkmate"):
        assert now.is_checkmate()
    if claim("forced", "only legal move"):
        assert board.legal_moves.count() == 1
    if found := claim("winning", "(White|Black) is (?:then |now )?winning"):
        assert has.centipawns(1000) * (1 if found[1] == "White" else -1) > 298
    if found := claim("better", rf"(?:[Bb]etter was|misses|level finds?) {MOVE}"):
        assert after(board, found[1]).peek().uci() == note.better
    if claim("only move", r"this level finds? "):
        assert note.is_only_move
    if found := claim("time trouble", r"had (\d+) seconds? left"):
        assert round(game.clocks[ply - 2]) == int(found[1])
    if found := claim("haste", r"moved in (\d) second"):
        spent = game.clocks[ply - 2] - game.clocks[ply]
        assert int(found[1]) in (round(spent), round(spent + game.time_control.increment))
    if note.label in PRAISE:
        is_recapture = ply and game.board(ply - 1).is_capture(board.peek())
        assert not (is_recapture and board.peek().to_square == now.peek().to_square)
        assert note.chance <= 0.15 and note.usual != game.moves[ply]


def check_all(report, seen):
    review = report.commentary
    for ply in range(len(review.moves)):
        try:
            check(report, ply, seen)
        except (AssertionError, ValueError) as error:
            fen = report.game.board(ply).fen()
            raise AssertionError(f"{move_text(report, ply)} in {fen}") from error
    assert len(review.moments) <= 5 and story_text(report).endswith(".")
    for moment in review.moments:
        assert moment.good == (review.moves[moment.ply].label not in SLIPS)


DUMP = REAL_GAMES / "games" / "lichess-dump" / "test.pgn.zst"


@pytest.fixture(scope="module")
def games():
    """Real ones where there are any, else generated ones for the engine to analyse."""
    if not DUMP.exists():
        return [rated_game(seed, 30, evals=False) for seed in (1, 2)]
    return [game for game in spread_sample(DUMP, 40) if 20 <= len(game.moves) <= 100]


def test_claims_that_rest_on_a_games_own_evals(scorer, games):
    seen = Counter()
    for game in games if DUMP.exists() else [EXAMPLE]:
        check_all(scorer.score(ScoreJob(game=game, engine=False, review=True)), seen)
    real = {"mate in one", "allows mate", "misses mate", "forces mate", "checkmate", "forced"}
    real |= {"placed", "time trouble", "haste"}
    assert set(seen) >= {"winning", *(real if DUMP.exists() else ())}


def test_material_said_to_be_lost_is_lost_against_an_engine(scorer, games):
    seen, kept = Counter(), []
    with closing(UciEngine(find_stockfish(None), 60)) as engine:
        for game in games[:3]:
            report = scorer.score(ScoreJob(game=game, review=True))
            check_all(report, seen)
            for ply, note in enumerate(report.commentary.moves):
                if note.label in ("mistake", "blunder"):
                    assert note.refutation and note.better_line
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
    for move in engine.search(game, Query(game.moves[: ply + 1], 30_000)).line[:8]:
        board.push_uci(move)
        if board.turn != game.mover(ply):
            balances.append(balance(board))
    return balance(game.board(ply)) - min(balances or [balance(board)])


def test_the_claims_about_a_queen_sacrifice(scorer):
    game = read_game(
        "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0"
    )
    seen, report = Counter(), scorer.score(ScoreJob(game=game, review=True))
    check_all(report, seen)
    assert seen["better"] and seen["checkmate"] and seen["allows mate"] and seen["forced"]
    assert move_text(report, 8).startswith("5. Nxe5 offers the queen on d1")
    assert report.commentary.moves[report.commentary.turning_point].label in FAULTS
