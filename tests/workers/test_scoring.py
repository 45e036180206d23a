import io
import json
from contextlib import closing
from dataclasses import replace
from datetime import date

import chess
import pytest
from PIL import Image, ImageChops

from games.errors import ServiceError
from games.game import Eval, Player, TimeControl
from games.pgn import read_game
from models.accuracy.lichess import judged_moves
from models.blind import blind
from models.eval_scale import as_lichess
from tests.support.samples import EXAMPLE, rated_game
from workers.config import Budget, ScorerConfig
from workers.drawing import fonts
from workers.drawing.card import draw_card
from workers.drawing.parts import move_picture
from workers.engine import Engines, find_stockfish
from workers.jobs import JOBS, RELEASE, ScoreJob, read_job
from workers.scoring import Scorer
from workers.search.engine_pass import analyse
from workers.search.searcher import Searcher
from workers.wording.notes import notes_text

BARE = replace(EXAMPLE, evals=None)
QUICK = Budget(nodes=500)


def analysed(game, engines):
    searcher = Searcher(game, engines, QUICK)
    return analyse(game, searcher), searcher.trouble


def test_the_engine_finds_the_blunder_and_leaves_the_mate_unscored(scorer):
    game = read_game("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0")
    report = scorer.score(ScoreJob(game=game, engine=True))
    assert report.game.evals[-2:] == (Eval(mate=1), None)
    assert report.label(report.commentary.turning_point) == "3... Nf6"
    assert report.accuracy.black.blunders == 1 and report.evals_by.startswith("Stockfish")
    assert report.ratings is None and "at least 5 moves" in notes_text(report)[0]


def test_the_same_game_gets_the_same_evals_from_any_number_of_engines():
    found = []
    for size in (1, 2):
        with closing(Engines(find_stockfish(None), size)) as engines:
            found += [analysed(BARE, engines) for _ in range(2)]
    assert len(set(found)) == 1


def test_every_fault_gets_a_deeper_look_and_forced_moves_none(monkeypatch):
    game = read_game("1. e4 f5 2. Qh5+ g6 3. Qxg6+ hxg6 4. d3 d6 5. Nf3 Nf6 6. Be2 Bg7 *")
    with closing(Engines(find_stockfish(None), 1)) as engines:
        looks, search = [], engines.search

        def spy(game, chunks, deadline):
            looks.append({len(query.moves) for chunk in chunks for query in chunk})
            return search(game, chunks, deadline)

        monkeypatch.setattr(engines, "search", spy)
        game, _ = analysed(game, engines)
    assert looks[0] == set(range(13)) - {3, 5} and {4, 6} <= looks[1] <= set(range(9))
    assert game.evals[2] == game.evals[3] and game.evals[4] == game.evals[5] and all(game.evals)
    faults = [ply for ply, judgment in enumerate(judged_moves(game)) if judgment]
    assert 4 in faults and all(game.lines[ply] and game.lines[ply + 1] for ply in faults)


def test_the_engines_evals_are_sized_as_lichesss_and_more_so_in_an_endgame():
    ending = chess.Board("4k3/pppp4/8/8/8/8/PPPPPP2/R3K3 w - - 0 1")
    assert as_lichess(Eval(cp=-200), chess.Board()) == Eval(cp=-236)
    assert as_lichess(Eval(cp=10), chess.Board()) == Eval(cp=0)
    assert as_lichess(Eval(cp=200), ending) == Eval(cp=279)
    assert as_lichess(Eval(mate=3), ending) == Eval(mate=3)


def test_a_study_made_before_the_evals_gives_the_same_guess(scorer):
    game = rated_game(clocks=None)
    view, early = blind(game, game.evals), scorer.model.forecast(blind(game, None))
    assert (
        scorer.model.predict(view, forecast=early).ratings == scorer.model.predict(view).ratings
    ).all()


def test_a_forced_move_on_the_way_to_mate_keeps_the_count(scorer):
    evals = scorer.score(ScoreJob(game=BARE)).game.evals
    assert [each and each.mate for each in evals[-5:]] == [2, 2, 1, 1, None]


def test_only_missing_evals_are_filled_in(scorer):
    game = replace(EXAMPLE, evals=(Eval(cp=777), None, *EXAMPLE.evals[2:]))
    report = scorer.score(ScoreJob(game=game, engine=True))
    assert report.game.evals[0] == Eval(cp=777) and report.game.evals[1]
    assert report.evals_by.startswith("the PGN and Stockfish")


def test_old_evals_are_rescaled_except_for_lichess_accuracy(scorer):
    untimed = rated_game(site=None, clocks=None, time_control=TimeControl(600))
    today = replace(untimed, evals=tuple(Eval(cp=20 * (ply % 7)) for ply in range(40)))
    inflated = replace(today, evals=tuple(Eval(cp=each.cp * 3 // 2) for each in today.evals))
    old = replace(inflated, played_on=date(2022, 7, 1))
    today, inflated, old = (
        scorer.score(ScoreJob(game=game, engine=False)) for game in (today, inflated, old)
    )
    assert old.ratings == today.ratings != inflated.ratings
    assert old.played_like == today.played_like
    assert old.reviews == today.reviews != inflated.reviews
    assert old.accuracy == inflated.accuracy != today.accuracy


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 9"] 9... Kd7 10. e4 Ke6 11. Ke2 Ke5 *',
            "set-up position",
        ),
        (
            '[Variant "Chess960"] [FEN "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w KQkq - 0 1"]'
            " 1. e4 e5 2. Be2 Be7 3. f3 f6 4. Bf2 Bf7 5. O-O-O O-O-O *",
            "Chess960",
        ),
    ],
    ids=["set-up", "chess960"],
)
def test_other_starts_get_accuracy_and_a_card_but_no_rating(scorer, text, cause):
    scored = scorer.run(ScoreJob(game=read_game(text)))
    assert scored.report.accuracy and scored.card and not scored.report.ratings
    assert cause in notes_text(scored.report)[0]


@pytest.mark.parametrize(
    ("changes", "note"),
    [
        ({"time_control": TimeControl(15)}, "ultrabullet"),
        ({"time_control": TimeControl(86400, daily=True)}, "correspondence"),
        ({"site": None, "over_the_board": True}, "only classical"),
    ],
)
def test_games_unlike_the_training_set_say_so(scorer, changes, note):
    assert note in notes_text(scorer.score(ScoreJob(game=rated_game(**changes), engine=False)))[0]


def test_without_stockfish_the_rating_still_comes():
    with closing(Scorer(ScorerConfig(stockfish="/no/such/engine"))) as scorer:
        report = scorer.score(ScoreJob(game=BARE, engine=True))
    assert report.ratings and not report.accuracy and "no evals" in report.notes


def test_a_result_cut_short_by_the_deadline_is_marked():
    with closing(Scorer(ScorerConfig(budget=Budget(seconds=-1)))) as scorer:
        report = scorer.score(ScoreJob(game=BARE, engine=True))
    assert not report.complete and "ran out of time" in " ".join(notes_text(report))


@pytest.mark.parametrize(("cue", "fails"), [("crash-once", False), ("crash", True), ("wait", True)])
def test_a_crashing_or_hanging_engine_is_replaced_and_reaped(engine, cue, fails):
    game = replace(BARE, moves=BARE.moves[:8], result="*")
    engine.cue(cue)
    engine.cue("stubborn")
    with closing(Engines(engine.path, 1, patience=3)) as engines:
        assert (analysed(game, engines)[1] == "engine failed") == fails
        if fails:
            engine.cue(cue, on=False)
        assert all(analysed(game, engines)[0].evals)
    assert engine.pids and not engine.is_running()


def test_messages_survive_json(scorer):
    job = ScoreJob(game=EXAMPLE, scale="chesscom")
    scored = scorer.run(JOBS.validate_json(job.model_dump_json()))
    assert job.outcome_from(scored.model_dump_json()) == scored


def card(scorer, **changes):
    return Image.open(
        io.BytesIO(draw_card(scorer.score(ScoreJob(game=rated_game(**changes), engine=False))))
    )


def test_the_real_ratings_are_not_on_the_card(scorer):
    low, high = (scorer.score(ScoreJob(game=rated_game(rating=each))) for each in (800, 2800))
    assert low.reviews != high.reviews and draw_card(low) == draw_card(high)


@pytest.mark.parametrize(
    "name", ["W" * 500, "Ян Непомнящий " * 9, "丁立人" * 30, "Z" + "\u0301" * 99, "<svg onload=x>&"]
)
def test_a_name_changes_only_its_own_line(scorer, name):
    left, top, right, bottom = ImageChops.difference(
        card(scorer), card(scorer, white=Player(name, 1613))
    ).getbbox()
    assert left >= 90 and right <= 455 and top >= 80 and bottom <= 142


def test_a_name_that_no_font_can_draw_becomes_the_side(monkeypatch):
    monkeypatch.setattr(fonts, "system_fonts", lambda text: [])
    assert fonts.font_for("侯逸凡", "White", 30, fonts.BOLD)[0] == "White"
    assert fonts.font_for("\u202eÆrø 🦄", "White", 30, fonts.BOLD)[0] == "Ærø"


def test_a_job_of_another_release_is_refused_by_name_and_a_stored_one_is_renewed():
    message = json.loads(ScoreJob(game=EXAMPLE).model_dump_json())
    for version, named in ((1, "0.2.0 or older"), ("9.1.0", "9.1.0")):
        sent = json.dumps(message | {"version": version})
        with pytest.raises(ServiceError, match=rf"\({RELEASE}\) than the bot \({named}\)"):
            read_job(sent)
        assert read_job(ScoreJob.model_validate_json(sent).model_dump_json()).game == EXAMPLE


def test_the_turning_point_shows_the_better_move_from_either_side(scorer):
    report = scorer.score(ScoreJob(game=EXAMPLE))
    ply = report.commentary.turning_point
    better = chess.Move.from_uci(report.commentary.moves[ply].better)
    for flipped in (False, True):
        square = 63 - better.to_square if flipped else better.to_square
        left, top = 50 * chess.square_file(square), 50 * (7 - chess.square_rank(square))
        picture = move_picture(report, ply, 50, flipped=flipped)
        colours = picture.crop((left, top, left + 50, top + 50)).getcolors(2500)
        assert any(green > red + 40 for _, (red, green, _) in colours)
