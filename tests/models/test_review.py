"""Labels, moments and sentences in positions whose truth is plain."""

import json
from dataclasses import replace

import chess
import pytest

from games.errors import InputError
from games.game import Eval, Player, TimeControl
from games.pgn import read_game
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.phases import divide
from models.draws import drawn_by_rule, within_reach
from models.rating.ratings import TellingMove
from models.report import Report
from models.review.analysed_game import AnalysedGame, MoveLines
from models.review.commentary import FAULTS
from models.review.praise import may_be_praised, praise_for
from models.review.reviewing import commentary_without_engine
from tests.support.samples import EXAMPLE, REAL_GAMES, real_file
from workers.jobs import ScoreJob, TryMoveJob
from workers.wording.review import move_text, story_text

SHUFFLE = "1. a3 a6 2. h3 h6 3. b3 b6 4. g3 g6 5. c3 c6 6. d3 d6"
IMMORTAL = (
    "e4 e5 f4 exf4 Bc4 Qh4+ Kf1 b5 Bxb5 Nf6 Nf3 Qh6 d3 Nh5 Nh4 Qg5 Nf5 c6 g4 Nf6 Rg1 cxb5 h4 Qg6 "
    "h5 Qg5 Qf3 Ng8 Bxf4 Qf6 Nc3 Bc5 Nd5 Qxb2 Bd6 Bxg1 e5 Qxa1+ Ke2 Na6 1-0"
)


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


def reviewed(game):
    commentary = commentary_without_engine(AnalysedGame(game), "every move")
    accuracy = lichess_accuracy(game, divide(game))
    return Report(game, None, accuracy, divide(game), commentary=commentary)


def full(scorer, text):
    return scorer.score(ScoreJob(game=read_game(text), review=True))


def from_position(fen, moves):
    return f'[FEN "{fen}"]\n{moves}'


@pytest.fixture(scope="module")
def example(scorer):
    return scorer.score(ScoreJob(game=EXAMPLE, review=True))


def test_a_blunder_into_mate_is_the_turning_point_and_the_mate_no_lesson(scorer):
    report = full(scorer, "1. d4 c5 2. Bf4 cxd4 3. Qxd4 Nc6 4. Qa4 e5 5. Bg3 Qg5 6. Nf3 Qc1# 0-1")
    review, (blunder, mate) = report.commentary, report.commentary.moves[-2:]
    assert (blunder.label, blunder.cause, review.turning_point) == ("blunder", "allowed mate", 10)
    assert move_text(report, 10).startswith("6. Nf3 ") and blunder.refutation == ("g5c1",)
    assert blunder.better not in (None, "g1f3") and not review.moment_at(10).good
    assert mate.label == "best" and not review.moment_at(11) and review.moves[0].label == "book"
    assert story_text(report).startswith("Black won by checkmate.")
    assert story_text(report).endswith("until 6. Nf3 allowed mate.")


def test_a_hung_queen_is_named_and_taking_it_is_not_great(scorer):
    report = full(scorer, "1. e4 e5 2. Nf3 Nc6 3. Bc4 Qg5 4. Nxg5 Nh6 5. d3 d6 6. O-O Be7 1-0")
    hung, taken = report.commentary.moves[5:7]
    assert (hung.cause, hung.themes, hung.refutation[0]) == (
        "hung piece",
        ("hangingPiece",),
        "f3g5",
    )
    assert not hung.is_only_move and " find" not in move_text(report, 5)
    assert taken.label == "best" and move_text(report, 6).startswith("4. Nxg5 wins the queen.")


def test_the_faults_are_exactly_lichesss(example):
    labels = [note.label for note in example.commentary.moves]
    assert [each if each in FAULTS else None for each in labels] == list(example.accuracy.judgments)
    assert all(labels)


def test_a_short_search_that_misses_the_danger_does_not_name_the_better_move(scorer):
    """Short searches prefer 20…f6, which is mated too."""
    game = read_game(IMMORTAL)
    evals = (*[Eval(cp=0)] * 38, Eval(cp=330), Eval(mate=3))
    note = scorer.score(ScoreJob(game=replace(game, evals=evals))).commentary.moves[39]
    assert note.cause == "allowed mate" and note.better == "c8a6"


@pytest.mark.parametrize("evals", [EXAMPLE.evals, None], ids=["analysed", "not analysed"])
def test_a_card_and_its_review_never_disagree(scorer, example, evals):
    game = replace(EXAMPLE, evals=evals)
    card = scorer.score(ScoreJob(game=game))
    whole = example if evals else scorer.score(ScoreJob(game=game, review=True))
    assert replace(card, commentary=None) == replace(whole, commentary=None)
    assert story_text(card) == story_text(whole)
    shown = {card.commentary.worst, card.commentary.highlight} - {None}
    assert shown and shown == {whole.commentary.worst, whole.commentary.highlight} - {None}
    assert all(move_text(card, ply) == move_text(whole, ply) for ply in shown)


def test_without_evals_what_people_play_still_comes(scorer):
    job = ScoreJob(game=replace(EXAMPLE, evals=None), scale="lichess", engine=False, review=True)
    review = scorer.score(job).commentary
    assert (
        {"book", None} <= {note.label for note in review.moves} <= {"book", "forced", "best", None}
    )
    assert not review.moments
    for (board, _), note in zip(EXAMPLE.replay(), review.moves, strict=True):
        assert 0 < note.chance <= 1 and board.is_legal(chess.Move.from_uci(note.usual))
        assert all(len(shares) == 9 for shares in note.by_rating.values())
        assert len(note.chance_by_rating) == 5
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
    assert reviewed(with_evals(f"{SHUFFLE} {result}", centipawns)).commentary.turning_point == turn


FLAT, WON, LOST = [0] * 4, [400] * 4, [-400] * 4
THINK = {"clocks": (60, 60, 59, 59, 20, 58, *[10, 50] * 3), "time_control": TimeControl(60)}


@pytest.mark.parametrize(
    ("centipawns", "result", "changes", "story"),
    [
        (
            [0, *WON * 3][:12],
            "0-1",
            {"ending": "time"},
            "White was winning on the board, but lost on time.",
        ),
        (
            [0, *WON * 3][:12],
            "0-1",
            {"ending": "time", **THINK},
            "lost on time, after spending 39 seconds on 3. b3.",
        ),
        (FLAT * 3, "0-1", {"ending": "time"}, "White lost on time in a level position."),
        (FLAT + LOST * 2, "0-1", {}, "Black won. The position was level until 3. b3."),
        (
            [0, *WON, 400, *FLAT, 0, 0],
            "1/2-1/2",
            {},
            "The game was drawn. White was winning until 4. g3.",
        ),
        ([0, *WON * 3][:12], "1/2-1/2", {}, "White was winning, and did not convert it."),
        (
            [0, *WON[:3], *FLAT, *LOST],
            "0-1",
            {},
            "White let a win slip with 3. b3, and the position was level until 5. c3.",
        ),
        (FLAT * 3, "1/2-1/2", {}, "The game was drawn. Neither side ever had a winning position."),
        (WON * 3, "0-1", {"ending": "abandoned"}, "White left the game, though at the end White"),
        ([-35 * ply for ply in range(12)], "0-1", {}, "White was outplayed step by step"),
    ],
)
def test_the_story_says_how_the_game_was_won_or_lost(centipawns, result, changes, story):
    assert story in story_text(reviewed(with_evals(f"{SHUFFLE} {result}", centipawns, **changes)))


def test_a_side_that_resigns_a_won_game_has_let_nothing_slip():
    told = story_text(reviewed(with_evals(f"{SHUFFLE} 0-1", [0, *WON * 3][:12])))
    assert told == "Black won, though at the end White was winning."


def test_a_flag_against_a_bare_king_says_whose_it_was():
    text = from_position("8/8/3k4/8/8/8/3K4/Q7 w - - 0 1", "1. Qa2 Kd7 1/2-1/2")
    told = story_text(reviewed(with_evals(text, [900, 900], ending="time")))
    assert told.startswith("White ran out of time, but Black had too little left to mate")


PERPETUAL = from_position(
    "6k1/6p1/8/7Q/8/8/rq4PP/7K w - - 0 1",
    "1. Qe8+ Kh7 2. Qh5+ Kg8 3. Qe8+ Kh7 4. Qh5+ Kg8 5. Qe8+ 1/2-1/2",
)


def test_the_move_that_saves_a_draw_is_no_fault_whatever_eval_came_with_it():
    report = reviewed(with_evals(PERPETUAL, [0] * 8 + [-650]))
    assert report.commentary.moves[-1].label == "best" and not report.accuracy.white.blunders
    assert "winning," not in story_text(report) and "repetition" in move_text(report, 8)


def test_a_win_let_go_by_a_repetition_that_the_evals_missed_is_a_slip():
    shuffle = "1. Rb2 Kh7 2. Rb1 Kh8 3. Rb2 Kh7 4. Rb1 Kh8 5. Rb2 1/2-1/2"
    report = reviewed(with_evals(from_position("7k/8/8/8/8/8/8/KR6 w - - 0 1", shuffle), [900] * 9))
    assert report.commentary.moves[-1].label == "miss"
    assert "a draw by repetition" in move_text(report, 8)


def test_no_eval_makes_a_fault_of_a_move_in_a_dead_position():
    text = from_position("8/8/3k4/8/8/8/3K4/N7 w - - 0 1", "1. Nb3 Ke6 2. Nc5+ 1/2-1/2")
    report = reviewed(with_evals(text, [300, 300, 0]))
    assert not report.commentary.moments and "winning" not in story_text(report)


@pytest.mark.parametrize(
    ("fen", "move", "words"),
    [
        ("6rk/6pp/7N/8/8/8/1Q6/6K1 b - - 0 1", "1... Rf8 2. Qb3 Ra8 3. Qg8+ Rxg8", "only legal"),
        ("7k/8/6K1/8/8/8/8/R7 b - - 0 1", "1... Kg8", "White then has mate in one: 2. Ra8#."),
    ],
)
def test_a_last_move_that_was_no_slip_is_followed_by_what_was_coming(scorer, fen, move, words):
    report = full(scorer, from_position(fen, move))
    last = report.commentary.moves[-1]
    assert words in move_text(report, len(report.game.moves) - 1)
    assert last.label == "forced" and len(last.refutation) == 1


def test_a_sacrifice_for_stalemate_says_so(scorer):
    report = full(scorer, from_position("7k/7p/7P/8/8/8/1r3q2/K5R1 w - - 0 1", "1. Rg8+"))
    assert "stalemate" in move_text(report, 0)


def test_without_a_turning_point_the_card_shows_the_costliest_slip():
    game = with_evals(f"{SHUFFLE} 0-1", [0, 0, -200, -200, -200, *[600] * 7], ending="time")
    commentary = reviewed(game).commentary
    assert (commentary.turning_point, commentary.worst) == (None, 5)


def test_the_moments_of_the_side_that_asked_come_first():
    report = reviewed(with_evals(f"{SHUFFLE} 1-0", [0, 0, *LOST[:3], *FLAT, *WON[:3]]))
    order = [
        [each.ply for each in report.commentary.moments_for(report.game, side)]
        for side in (None, True, False)
    ]
    assert order == [[2, 5, 9], [2, 5, 9], [5, 9, 2]]


LEGAL = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 a6 5. h3 Bh5 6. Bxf7+ Bxf7 *"


@pytest.mark.parametrize(
    ("confirmed", "usual_eval", "rare", "label"),
    [
        (100, -100, True, "brilliant"),
        (None, -100, True, None),
        (100, 90, True, None),
        (100, -100, False, None),
    ],
    ids=["confirmed", "a deeper look differs", "the usual move is as good", "most find it"],
)
def test_praise_needs_a_move_that_is_best_rare_and_needed(confirmed, usual_eval, rare, label):
    game = with_evals(LEGAL, [15] * 9 + [100] * 3)
    game = AnalysedGame(game, Crowd(game, {10: "d2d3", 11: "e8e7"} if rare else {}))
    lines = MoveLines(confirmed=confirmed and Eval(cp=confirmed), rivals=(Eval(cp=usual_eval),))
    assert (praise_for(game, 10, lines) if may_be_praised(game, 10) else None) == label
    assert not may_be_praised(game, 11)


@pytest.mark.parametrize(
    ("text", "book"),
    [
        ("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3", range(13)),
        ("Nc3 Nc6 Nb1 Nb8 d4 d5 c4 e6", [0, 4, 5, 6, 7]),
        ("e4 e5 Be2 Be7 Bc4 Bc5 c3", [0, 1, 6]),
        ("e4 e5 Ke2 Ke7 Ke1 Ke8 Ke2", [0, 1, 2]),
    ],
    ids=["a chased bishop", "going home", "two moves for one", "there and back"],
)
def test_a_detour_that_transposes_is_no_theory(text, book):
    assert AnalysedGame(read_game(f"{text} *")).book == set(book)


@pytest.mark.parametrize(
    ("fen", "is_dead", "can_win"),
    [
        ("8/8/4k3/1p1p1p1p/1P1P1P1P/8/4K3/8 w", True, True),
        ("8/8/4k3/1p1p4/1P1P4/8/4K3/8 w", False, True),
        ("8/8/4k3/8/8/8/8/1N2K1N1 w", False, False),
        ("8/8/4k3/7p/8/8/8/2B1K3 w", False, False),
        ("8/8/4k3/8/8/8/8/1NB1K3 w", False, True),
    ],
)
def test_dead_positions_and_pieces_that_cannot_mate_are_no_advantage(fen, is_dead, can_win):
    board = chess.Board(f"{fen} - - 0 1")
    assert (drawn_by_rule(board) == "dead position") == is_dead
    assert within_reach(Eval(cp=300), board) == Eval(cp=300 * can_win)


def test_a_single_move_from_a_set_up_position_is_reviewed_like_any_other(scorer):
    report = full(scorer, from_position("2r3k1/5ppp/8/8/8/7P/5PP1/3R2K1 b - - 0 20", "20... Rc2 *"))
    (note,) = report.commentary.moves
    assert (note.label, note.refutation, note.themes) == ("blunder", ("d1d8",), ("backRankMate",))
    assert note.better_line[0] == note.better and "back rank" in move_text(report, 0)


def test_without_a_guess_the_level_is_the_members_own_else_as_listed_else_1500(scorer):
    game = read_game(from_position("2r3k1/5ppp/8/8/8/7P/5PP1/3R2K1 b - - 0 20", "20... h6 *"))
    listed = replace(game, black=Player(rating=2400))

    def note(game, level=None):
        job = ScoreJob(game=game, engine=False, review=True, level=level)
        return scorer.score(job).commentary.moves[0]

    by_rating = note(game).chance_by_rating
    assert (note(listed, 800).chance, note(listed).chance) == (by_rating[0], by_rating[-1])
    assert note(game).chance == note(game, 1500).chance != by_rating[0]


def test_stalemate_ends_on_a_level_eval_and_is_named(scorer):
    report = full(scorer, from_position("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "1. Qg6 1/2-1/2"))
    assert report.game.evals == (Eval(cp=0),) and report.commentary.moves[0].cause == "stalemate"
    assert story_text(report).startswith("The game ended in stalemate.")


def test_another_move_is_answered_as_the_review_would(scorer):
    game = read_game("1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 *")

    def tried(move, **changes):
        return scorer.run(TryMoveJob(game=game, ply=5, move=move, **changes)).note

    bad, good = tried("g8f6", better="g7g6"), tried("d8e7", better="d8e7")
    assert (bad.label, bad.refutation, bad.better_line[0]) == ("blunder", ("h5f7",), "g7g6")
    assert good.label == "best" and good.gain.line[0] == "d8e7"
    for illegal in ("e8e6", "0000", "nonsense"):
        with pytest.raises(InputError, match="not legal"):
            tried(illegal)


def test_the_games_that_a_review_must_get_right(scorer):
    rows, reports = json.loads(real_file("reviews/expected.json").read_text()), {}
    for row in rows:
        if row["file"] not in reports:
            reports[row["file"]] = full(scorer, (REAL_GAMES / "reviews" / row["file"]).read_text())
        report = reports[row["file"]]
        plies = [row["ply"]] if "ply" in row else range(len(report.game.moves))
        labels = {report.commentary.moves[ply].label for ply in plies}
        text = " ".join(
            [*(move_text(report, ply) for ply in plies), story_text(report) * ("ply" not in row)]
        )
        assert labels <= set(row.get("label_in", labels)), row
        assert not labels & {*row.get("label_not_in", ()), *row.get("no_label", ())}, row
        assert any(each in text for each in row.get("text_has", [""])), (row, text)
        assert not any(each in text for each in row.get("text_lacks", ())), (row, text)
        played = {
            chess.COLOR_NAMES[each]: report.on("lichess").played(each) for each in chess.COLORS
        }
        for side, wanted in row.get("played_like", {}).items():
            assert wanted[0] <= played[side] <= wanted[1] if wanted else played[side] is None, row
        assert "higher" not in row or played[row["higher"]] > min(played.values()), row


@pytest.mark.parametrize(
    ("had", "has", "changes", "words"),
    [
        (200, 199, {}, "in 1 second"),
        (8, 5, {}, "8 seconds left"),
        (200, 170, {}, None),
        (200, 198, {}, None),
        (200, 199, {"time_control": TimeControl(300, 20)}, None),
        (200, 199, {"over_the_board": True}, None),
    ],
)
def test_haste_and_time_trouble_are_told_only_as_the_clocks_show(had, has, changes, words):
    clocks = (300, 300, had, 300, has, *[300] * 7)
    game = with_evals(f"{SHUFFLE} 0-1", [0] * 4 + [-400] * 8, clocks=clocks)
    game = replace(game, **{"time_control": TimeControl(300)} | changes)
    for text in (move_text(reviewed(game), 4), story_text(reviewed(game))):
        assert words in text if words else "second" not in text


def test_no_slip_is_said_to_raise_a_guess_and_no_best_move_to_lower_one(scorer):
    report = scorer.score(ScoreJob(game=EXAMPLE, engine=False))
    blunder, mate = report.accuracy.judgments.index("blunder"), len(EXAMPLE.moves) - 1
    telling = tuple(TellingMove(ply, points) for ply in (blunder, mate) for points in (9, -9))
    report = replace(report, ratings=replace(report.ratings, telling=telling))
    assert report.telling_moves() == [TellingMove(blunder, -9), TellingMove(mate, 9)]


def test_a_gambit_is_told_as_theory_and_not_as_a_lost_pawn():
    report = reviewed(with_evals("1. e4 e5 2. f4 exf4 3. Bc4 *", [30, 30, -40, -40, -60]))
    assert report.commentary.moves[2].label == "inaccuracy"
    assert move_text(report, 2).startswith("2. f4 is known theory")


def test_theory_is_not_the_story_of_a_game_that_a_blunder_decided():
    text = "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 d5 exd5 Nxd5 Nxf7 Kxf7 Qf3+ Ke8 Bxd5 Qxd5 1-0"
    review = reviewed(with_evals(text, [0] * 9 + [130] * 4 + [210, 210, 500])).commentary
    assert review.moves[9].label == "mistake" and not review.moment_at(9)
    assert review.turning_point == 15


def test_a_blunder_at_the_end_of_a_shallow_line_is_not_what_a_move_wins():
    text = "1. e4 e5 2. Nf3 Nf6 3. a3 Ng4 4. h3 a6 5. hxg4 h6 6. Nxe5 *"
    line = ("f3e5", "a6a5", "a3a4", "f8a3", "a1a3")
    game = with_evals(text, [600] * 11, lines=(*[None] * 10, line))
    report = reviewed(game)
    assert "bishop" not in move_text(report, 10) and report.commentary.moves[10].label == "best"
