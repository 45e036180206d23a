import json
import re
from dataclasses import replace

import chess.pgn
import pytest
from PIL import Image

from bot.features.analysis.messages.annotated_pgn import annotated_pgn
from bot.features.analysis.terminal.scoring import GuessRun, score_games
from games.errors import InputError
from games.game import Player
from games.pgn import read_game
from games.pgn.writing import write_pgn
from tests.support.samples import IMMORTAL_FILE, rated_game
from workers.jobs import Scored, ScoreJob


def test_the_review_as_json_is_on_fides_scale_over_the_board(processes):
    done = processes.run("guess", IMMORTAL_FILE, "--review", "--json", "--pgn", "review.pgn")
    found = json.loads(done.stdout)
    assert (found["scale"], found["over_the_board"], found["ending"]) == ("fide", True, "normal")
    assert isinstance(found["white"]["played_like"], int)
    assert len(found["review"]) == len(found["moves"]) and 3 <= len(found["moments"]) <= 5
    blunder = found["review"][35]
    assert (blunder["label"], blunder["better"]) == ("blunder", "b2a1")
    assert blunder["better_line"][0] == "b2a1" and len(blunder["refutation"]) > 1 and found["story"]
    assert list(blunder["by_rating"]) == ["800", "1200", "1600", "2000", "2400"]
    assert blunder["chance"] == float(f"{blunder['chance']:.3g}") > 0 and blunder["usual"]
    assert all(list(each) == ["ply", "good", "text"] for each in found["moments"])
    with (processes.folder / "review.pgn").open() as file:
        assert list(chess.pgn.read_game(file).mainline())[35].nags == {chess.pgn.NAG_BLUNDER}


def test_the_annotated_pgn_keeps_the_occasion_and_no_figure_depends_on_it(scorer):
    def scored(tags):
        game = read_game(tags + write_pgn(rated_game(plies=20)).partition("\n\n")[2])
        job = ScoreJob(game=game, engine=False, card=False)
        return Scored.model_validate_json(scorer.run(job).model_dump_json()).report

    tags = ['[Event "The \\"Heron\\" Open"]', '[Site "Zürich SUI"]', '[Round "4.2"]']
    report, other = scored("\n".join([*tags, "\n"])), scored('[Site "Oslo"]\n[Round "?"]\n\n')
    assert set(tags) <= set(annotated_pgn(report).splitlines())
    assert read_game(annotated_pgn(report)).occasion == report.game.occasion
    assert other.game.occasion == (("Site", "Oslo"),) and other == report


async def test_a_coach_annotates_a_file_of_games(tmp_path, monkeypatch):
    monkeypatch.setenv("GUESSELO_CORES", "1")
    games = (
        "Warm-up: 1. d4 d5 2. c4\n\n"
        '[White "Pupil, Anna"]\n[Black "Rival, Bo"]\n[ECO "C20"]\n\n'
        "1. e4 e5 2. Qh5 $6 {Too early.} (2. Nf3) Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n"
        '[White "Rival, Bo"]\n\n1. e4 e5 2. Ke3 {A slip of the pen.} *\n\nNow as Black.\n\n'
        '[White "Rival, Bo"]\n[Black "Pupil,Anna"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n'
    )
    file = tmp_path / "a.pgn"
    file.write_text(games)
    run = GuessRun(str(file), False, True, 1, None, True, None, "anna pupil", False, 1, False, file)
    with pytest.raises(InputError, match='It has "Pupil, Anna"'):
        await score_games(replace(run, user="Pupil, Ana"))
    with pytest.raises(InputError, match="Add --all"):
        await score_games(replace(run, every_game=False))
    await score_games(run)
    once = file.read_text()
    assert once.count("[White ") == 3 and (tmp_path / "a.pgn.bak").read_text() == games
    for kept in ('[ECO "C20"]', "Qh5 $6", "{Too early.}", "(2. Nf3)", "Ke3 {A slip of the pen.}"):
        assert kept in " ".join(once.split())
    assert once.startswith("Warm-up: 1. d4 d5 2. c4\n\n[") and "*\n\nNow as Black.\n\n[" in once
    assert "[guesselo ??: Blunder." in once and "{[guesselo: better]})" in once
    await score_games(run)
    assert file.read_text() == once
    assert len(list(tmp_path.glob("a*.pgn*"))) == 2


def test_the_review_in_a_terminal(processes):
    said = processes.run(
        "guess", IMMORTAL_FILE, "--review", "--scale", "fide", "--no-engine"
    ).stdout
    assert "FIDE (80% range" in said and "played like" in said and "Turning point: " in said
    assert "\n18…Bxg1??        blunder" in said
    refutation, *rows = said.partition("Turning point: ")[2].splitlines()[1:]
    levels, played = [row for row in rows if not row.startswith("  Better")][:2]
    assert refutation.startswith("  Refutation: ")
    assert levels.split() == ["FIDE", "players", *map(str, range(1400, 2401, 200))]
    assert re.fullmatch(r"  \S+ +played( +<?\d+%){6}", played) and len(played) == len(levels)
    assert 3 <= said.count("FIDE players") <= 5


def test_progress_from_a_file(processes):
    games = [rated_game(seed, 20, black=Player("Heron", 1500 + seed)) for seed in range(5)]
    theory = read_game("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5").moves
    games[3] = rated_game(3, 12, black=Player("Heron", 1503), moves=theory)
    (processes.folder / "a.pgn").write_text("".join(map(write_pgn, games)))
    options = ("--games", "a.pgn", "--last", 4, "--no-engine", "--json", "--card", "chart.png")
    found = json.loads(processes.run("progress", "heron", *options).stdout)
    assert (found["games"], found["scale"], found["trend"]) == (4, "lichess", None)
    assert [each["actual"] for each in found["by_game"]] == [1501, 1502, 1503, 1504]
    assert [each["played_like"] is None for each in found["by_game"]] == [False, False, True, False]
    assert Image.open(processes.folder / "chart.png").format == "PNG"
