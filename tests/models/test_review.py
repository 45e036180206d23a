"""Labels, moments and sentences in positions whose truth is plain."""

from dataclasses import replace

import chess
import pytest

from games.game import Eval, TimeControl
from games.pgn import read_game
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.phases import divide
from models.rating.ratings import TellingMove
from models.review.commentary import FAULTS, PRAISE
from models.review.reviewing import brief_review, full_review
from models.review.study import Advice, Study
from models.review.tactics import tactic_in
from tests.support.samples import EXAMPLE
from workers.jobs import ScoreJob

SHUFFLE = "1. a3 a6 2. h3 h6 3. b3 b6 4. g3 g6 5. c3 c6 6. d3 d6"


class Crowd:
    """Players who seldom find the move played, and all choose `usual` in its place."""

    def __init__(self, game, usual):
        self.game, self.rare = game, usual

    def played(self, ply):
        return 0.05 if ply in self.rare else 0.9

    def usual(self, ply):
        return self.rare.get(ply, self.game.moves[ply])

    def of(self, ply):
        return {self.usual(ply): 0.9} | {self.game.moves[ply]: self.played(ply)}


def with_evals(text, centipawns, **changes):
    evals = tuple(each if isinstance(each, Eval) else Eval(cp=each) for each in centipawns)
    return replace(read_game(text), evals=evals, **changes)


def reviewed(game, choices=None, adviser=None):
    return brief_review(Study(game, lichess_accuracy(game, divide(game)), choices), adviser)


def full(scorer, text):
    return scorer.score(ScoreJob(game=read_game(text), review=True)).commentary


def test_a_blunder_into_mate_is_the_turning_point_and_never_praised(scorer):
    review = full(scorer, "1. d4 c5 2. Bf4 cxd4 3. Qxd4 Nc6 4. Qa4 e5 5. Bg3 Qg5 6. Nf3 Qc1# 0-1")
    blunder, mate = review.moves[-2:]
    assert (blunder.label, blunder.cause, review.turning_point) == ("blunder", "allowed mate", 10)
    assert blunder.text.startswith("6. Nf3 allows mate in one with 6…Qc1#.")
    assert blunder.better not in (None, "g1f3") and not review.moment_at(10).good
    assert (mate.label, mate.text.split(". ")[0]) == ("best", "6…Qc1# is checkmate")
    assert review.moves[0].label == "book" and 3 <= len(review.moments) <= 5


def test_a_hung_queen_is_named_and_taking_it_is_not_great(scorer):
    review = full(scorer, "1. e4 e5 2. Nf3 Nc6 3. Bc4 Qg5 4. Nxg5 Nh6 5. d3 d6 6. O-O Be7 1-0")
    assert review.moves[5].text.startswith("3…Qg5 leaves the queen on g5 to be taken by 4. Nxg5.")
    assert review.moves[6].label == "best"
    assert review.moves[6].text.startswith("4. Nxg5 wins the queen.")


def test_the_faults_are_exactly_lichesss(scorer):
    report = scorer.score(ScoreJob(game=EXAMPLE, review=True))
    labels = [note.label for note in report.commentary.moves]
    assert [each if each in FAULTS else None for each in labels] == list(report.accuracy.judgments)
    assert all(labels)


@pytest.mark.parametrize("review", [False, True], ids=["card", "review"])
def test_a_short_search_that_misses_the_danger_does_not_name_the_better_move(scorer, review):
    """Short searches prefer 20…f6, which is mated too."""
    note = scorer.score(ScoreJob(game=EXAMPLE, review=review)).commentary.moves[39]
    assert note.text.startswith("20…Na6 allows mate in 3") and note.better == "c8a6"


def test_without_evals_what_people_play_still_comes(scorer):
    job = ScoreJob(game=replace(EXAMPLE, evals=None), scale="lichess", engine=False, review=True)
    review = scorer.score(job).commentary
    assert {note.label for note in review.moves} == {"book", "forced", "best", None}
    assert [each.text[:22] for each in review.moments] == ["23. Be7# is checkmate."]
    for (board, _), note in zip(EXAMPLE.replay(), review.moves, strict=True):
        assert 0 < note.chance <= 1 and board.is_legal(chess.Move.from_uci(note.usual))
        assert all(len(shares) == 9 for shares in note.by_rating.values())
    assert review.levels == tuple(range(800, 2401, 200))


@pytest.mark.parametrize(
    ("centipawns", "result", "turn"),
    [
        ([0, 0, 0, 0, -400, -400, -400, -400, -2000, -2000, -2000, -2000], "0-1", 4),
        ([0, 0, -400, -400, -400, 0, 0, 0, -400, -400, -400, -400], "0-1", 8),
        ([0, 0, 0, 400, 400, 400, 0, 0, 0, 0, 0, 0], "1/2-1/2", 6),
        ([0, 0, 0, 0, -400, -400, -400, -400, -400, -400, -400, -400], "1-0", None),
        ([0] * 12, "1-0", None),
    ],
    ids=["not when already lost", "after a reprieve", "a win drawn", "won on time", "no fault"],
)
def test_the_turning_point_is_where_the_result_changed_hands(centipawns, result, turn):
    assert reviewed(with_evals(f"{SHUFFLE} {result}", centipawns)).turning_point == turn


LEGAL = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 a6 5. h3 Bh5 6. Bxf7+ Bxf7 *"


@pytest.mark.parametrize(
    ("deep_choice", "usual_eval", "rare", "label"),
    [
        ("c4f7", -100, True, "brilliant"),
        ("d2d3", -100, True, "best"),
        ("c4f7", 90, True, "best"),
        ("c4f7", -100, False, "best"),
    ],
    ids=["confirmed", "a deeper look differs", "the usual move is as good", "most find it"],
)
def test_praise_needs_a_move_that_is_best_rare_and_needed(deep_choice, usual_eval, rare, label):
    game = with_evals(LEGAL, [15] * 9 + [100] * 3)

    def adviser(moves, effort):
        is_usual = moves[-1] == "d2d3"
        return Advice(
            Eval(cp=usual_eval if is_usual else 100), ("g8f6" if is_usual else deep_choice,)
        )

    crowd = Crowd(game, {10: "d2d3", 11: "e8e7"} if rare else {})
    labels = [note.label for note in reviewed(game, crowd, adviser).moves]
    assert labels[10] == label and labels[11] not in PRAISE


@pytest.mark.parametrize(
    ("fen", "line", "does"),
    [
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7+ Kd7 Nxa8", "forks the king and rook"),
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7+ Kd7 Nb5", None),
        ("8/8/8/q2k4/8/8/8/4K2R w", "Kf2 Qa4 Rh4", None),
        ("8/8/8/q2k4/8/8/5K2/7R w", "Rh5+ Kd4 Rxa5", "skewers the king and queen"),
        ("4k3/8/8/4q3/8/8/5K2/R7 w", "Re1 Qxe1+ Kxe1", "pins the queen to the king"),
        ("4k3/8/8/q7/4N3/8/8/4R1K1 w", "Nc5+ Kd8 Nb7+", None),
        ("4k3/8/q7/8/4N3/8/8/4R1K1 w", "Nc5+ Kd8 Nxa6", "gives a discovered check"),
    ],
)
def test_a_tactic_is_named_only_if_the_line_cashes_it_in(fen, line, does):
    board = chess.Board(f"{fen} - - 0 1")
    played = board.copy()
    tactic = tactic_in(board, [played.push_san(each) for each in line.split()])
    assert (tactic and tactic.does) == does


@pytest.mark.parametrize(
    ("had", "has", "changes", "words"),
    [
        (200, 199, {}, "3. b3, played in 1 second, "),
        (8, 5, {}, "3. b3, with 8 seconds left, "),
        (200, 170, {}, "3. b3 gives"),
        (200, 199, {"time_control": TimeControl(300, 20)}, "3. b3 gives"),
        (200, 199, {"over_the_board": True}, "3. b3 gives"),
    ],
)
def test_haste_and_time_trouble_are_told_only_as_the_clocks_show(had, has, changes, words):
    clocks = (300, 300, had, 300, has, *[300] * 7)
    game = with_evals(f"{SHUFFLE} 0-1", [0] * 4 + [-400] * 8, clocks=clocks)
    game = replace(game, **{"time_control": TimeControl(300)} | changes)
    assert reviewed(game).moment_at(4).text.startswith(words)


def test_no_slip_is_said_to_raise_a_guess_and_no_best_move_to_lower_one(scorer):
    report = scorer.score(ScoreJob(game=EXAMPLE, engine=False))
    blunder, mate = report.accuracy.judgments.index("blunder"), len(EXAMPLE.moves) - 1
    telling = tuple(TellingMove(ply, points) for ply in (blunder, mate) for points in (9, -9))
    report = replace(report, ratings=replace(report.ratings, telling=telling))
    assert report.telling_moves() == [TellingMove(blunder, -9), TellingMove(mate, 9)]


def test_a_gambit_is_told_as_theory_and_not_as_a_lost_pawn(scorer):
    note = scorer.score(ScoreJob(game=EXAMPLE, review=True)).commentary.moves[2]
    assert note.label == "inaccuracy" and note.text.startswith("2. f4 is known theory")


def test_theory_is_not_the_story_of_a_game_that_a_blunder_decided():
    text = "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 d5 exd5 Nxd5 Nxf7 Kxf7 Qf3+ Ke8 Bxd5 Qxd5 1-0"
    review = reviewed(with_evals(text, [0] * 9 + [130] * 4 + [210, 210, 500]))
    assert review.moves[9].label == "mistake" and not review.moment_at(9)
    assert review.turning_point == 15


def test_a_blunder_at_the_end_of_a_shallow_line_is_not_what_a_move_wins():
    text = "1. e4 e5 2. Nf3 Nf6 3. a3 Ng4 4. h3 a6 5. hxg4 h6 6. Nxe5 *"
    line = ("f3e5", "a6a5", "a3a4", "f8a3", "a1a3")
    game = with_evals(text, [600] * 11, lines=(*[None] * 10, line))
    review = full_review(Study(game, lichess_accuracy(game, divide(game)), None), None, None)
    assert "bishop" not in review.moves[10].text and review.moves[10].label == "best"
