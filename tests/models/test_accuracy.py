import json

import pytest

from games.game import Eval, Game
from games.lichess_json import game_from_json
from games.pgn import read_game
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.phases import Phases, divide
from tests.support.samples import real_file

MOVES = ("e2e4", "e7e5", "g1f3", "b8c6")


def scored(*evals, **changes):
    game = Game(
        MOVES,
        evals=tuple(Eval(cp=each) if isinstance(each, int) else each for each in evals),
        **changes,
    )
    return lichess_accuracy(game, Phases(None, None))


def test_every_figure_equals_lichess():
    lines = real_file("lichess-api/accuracy-check.ndjson").read_text().splitlines()
    assert len(lines) == 124
    for data in map(json.loads, lines):
        game = game_from_json(data)
        phases = divide(game)
        accuracy = lichess_accuracy(game, phases)
        if "division" in data:
            assert phases == Phases(data["division"].get("middle"), data["division"].get("end"))
        for name, side in (("white", accuracy.white), ("black", accuracy.black)):
            theirs = data["players"][name]["analysis"]
            ours = side.accuracy, side.acpl, side.inaccuracies, side.mistakes, side.blunders
            assert ours == tuple(
                theirs[key] for key in ("accuracy", "acpl", "inaccuracy", "mistake", "blunder")
            )


def test_black_hangs_a_piece():
    accuracy = scored(15, 15, 15, 416)
    assert (accuracy.white.accuracy, accuracy.white.acpl) == (100, 0)
    assert accuracy.black.acpl == 201  # 200.5, rounded half up.
    assert accuracy.judgments == (None, None, None, "blunder")


def test_the_engines_first_choice_is_never_a_blunder():
    assert scored(15, 15, 15, 416, best_moves=MOVES).black.blunders == 0


@pytest.mark.parametrize(
    ("before", "after", "judgment"),
    [
        (0, Eval(mate=-3), "blunder"),
        (-800, Eval(mate=-3), "mistake"),
        (-1200, Eval(mate=-3), "inaccuracy"),
        (Eval(mate=2), 1200, "inaccuracy"),
        (Eval(mate=2), Eval(mate=-1), "blunder"),
        (Eval(mate=2), Eval(mate=9), None),
        (Eval(mate=-5), Eval(mate=-1), None),
    ],
)
def test_white_allows_or_misses_mate(before, after, judgment):
    assert scored(15, before, after, after).judgments[2] == judgment


@pytest.mark.parametrize("last", ["", "{[%eval #0]}", "{[%eval #-1]}"])
def test_the_mating_move_is_not_scored_however_it_is_annotated(last):
    game = read_game(
        f"1. f3 {{[%eval -0.6]}} e5 {{[%eval -0.4]}} 2. g4 {{[%eval #-1]}} Qh4# {last} 0-1"
    )
    assert lichess_accuracy(game, divide(game)).black.acpl == 20


def test_no_figure_unless_both_sides_have_one():
    assert scored(15, None, None, None) is None
