"""Clocks and evals, as each program writes them."""

from dataclasses import replace

import pytest

from games.game import Eval, Game
from games.pgn import read_game
from games.pgn.writing import write_pgn
from tests.support.samples import EXAMPLE

MOVES = ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "d3", "Nf6"]


def annotated(form, values, tags=""):
    moves = (f"{move} {{{form.format(each)}}}" for move, each in zip(MOVES, values, strict=False))
    return read_game(f"{tags}\n1. {' '.join(moves)} 1-0")


@pytest.mark.parametrize(
    ("form", "values"),
    [
        ("[%clk {}]", ["0:04:58", "0:04:51", "0:04:57", "0:04:39"]),
        ("[%clk {}]", ["4:58", "4:51", "4:57", "4:39"]),
        ("[%clk {}]", [298, 291, 297, 279]),
        ("{}", ["0:04:58", "0:04:51", "0:04:57", "0:04:39"]),
        (" {} ", ["4:58", "4:51", "4:57", "4:39"]),
        ("({})", ["4:58", "4:51", "4:57", "4:39"]),
        ("{}", ["0:02", "0:09", "0:01", "0:12"]),
        ("[%emt {}]", ["0:00:02", "0:00:09", "0:00:01", "0:00:12"]),
        ("[%emt {}]", ["2.0", "9.0", "1.0", "12.0"]),
        ("[%timestamp {}]", [20, 90, 10, 120]),
    ],
)
def test_clocks(form, values):
    assert annotated(form, values, '[TimeControl "300+0"]').clocks == (298, 291, 297, 279)


@pytest.mark.parametrize(
    "tags", ['[TimeControl "5400+30"]', '[TimeControl "90+30"]', '[Site "Oslo"]']
)
def test_clocks_in_hours_and_minutes(tags):
    game = annotated("[%clk {}]", ["1:29", "1:28", "0:20", "1:01", "19:41", "0:59"], tags)
    assert game.clocks == (5340, 5280, 1200, 3660, 1181, 3540)
    assert game.speed in (None, "classical")


def test_a_time_of_day_in_one_comment_is_no_clock():
    assert annotated("{}", ["7:30 start", "", "", ""]).clocks is None


@pytest.mark.parametrize(
    "values",
    [
        ["0.20", "-0.05", "1.30"],
        ["+0.20/18", "-0.05/19", "+1.30/20"],
        ["0.20,18", "−0.05,19", "1.30,20"],
        ["20,18", "-5,19", "130,20"],
        ["0,20", "-0,05", "1,30"],
        ["20", "-5", "130"],
        ["0.2 d18", "-0.05 d18", "1.3 d18"],
    ],
)
def test_evals(values):
    assert annotated("[%eval {}]", values).evals == (Eval(20), Eval(-5), Eval(130))


def turned(evals, plies):
    return tuple(
        Eval(each.cp and -each.cp, each.mate and -each.mate) if each and ply in plies else each
        for ply, each in enumerate(evals)
    )


@pytest.mark.parametrize(
    "plies",
    [range(1, 99, 2), range(0, 99, 2), range(99)],
    ids=["the mover's", "the next mover's", "Black's"],
)
def test_evals_from_another_side_are_left_out_with_a_note(plies):
    game = read_game(write_pgn(replace(EXAMPLE, evals=turned(EXAMPLE.evals, plies))))
    assert game.evals is None and "not all from White's side" in game.notes[0]


def with_evals(values):
    evals = tuple(map(Eval, values))
    game = replace(EXAMPLE, moves=EXAMPLE.moves[: len(evals)], evals=evals)
    return read_game(write_pgn(game)).evals


def test_two_engines_that_both_like_their_own_game_at_first():
    assert with_evals([25, 15] * 15 + [150, -140, 300, -310, 420, -400, 700, -650]) is None


def test_blunders_traded_for_a_while_are_believed():
    assert with_evals([20, 30, 90, 100] + [300, 320] * 8 + [-450, 480] * 4 + [470, 500] * 2)


@pytest.mark.parametrize("first_ply", [0, 1], ids=["White starts", "Black starts"])
def test_blacks_evals_are_noticed_in_a_game_that_ends_without_mate(first_ply):
    whites = tuple(map(Eval, [20, 30, 25, 240, 230, 235, 90, 520, 510, 530][first_ply:]))
    start = EXAMPLE.board(first_ply).fen() if first_ply else None
    game = Game(EXAMPLE.moves[first_ply:10], result="1-0", start_fen=start)
    for evals, read in ((whites, whites), (turned(whites, range(10)), None)):
        assert read_game(write_pgn(replace(game, evals=evals))).evals == read
