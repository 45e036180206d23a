"""What follows from the engine's looks, with verdicts that are given."""

from dataclasses import replace

import pytest

from games.game import Eval, Game, TimeControl
from models.accuracy.lichess import judged_moves
from tests.support.samples import rated_game
from workers.config import Budget
from workers.search.engine_pass import analyse
from workers.search.looks import Look, Looks
from workers.uci import Verdict

GAME = Game(("e2e4", "e7e5", "g1f3"))


def settled(before, after, *, choice="d7d5", alternative=None, depth=1):
    """Around 1…e5: its judgment, and the eval before it."""
    looks = Looks(GAME)
    looks.add(1, Verdict(before, (choice,)), 1)
    looks.add(2, Verdict(after, ("g1f3",)), depth)
    if alternative:
        looks.alternatives[1] = Look(Verdict(alternative, ("d7d5",)), 2)
    game = looks.filled(looks.settled())
    return judged_moves(game)[1], game.evals[0]


def test_a_move_that_gains_was_unforeseen_if_a_deeper_look_says_so():
    assert settled(Eval(cp=0), Eval(cp=-300)) == (None, Eval(cp=-300))
    assert settled(Eval(cp=0), Eval(cp=-300), depth=0) == (None, Eval(cp=0))


@pytest.mark.parametrize(
    ("alternative", "found"), [(20, ("blunder", Eval(cp=20))), (280, (None, Eval(cp=300)))]
)
def test_the_engines_own_choice_is_a_fault_only_if_another_move_does_better(alternative, found):
    other = Eval(cp=alternative)
    assert settled(Eval(cp=0), Eval(cp=300), choice="e7e5", alternative=other) == found


@pytest.mark.parametrize(
    ("cp", "mate", "judgment"), [(1200, 9, None), (850, 1, None), (600, 1, "blunder")]
)
def test_a_mate_beside_a_crushing_eval_is_no_fault(cp, mate, judgment):
    assert settled(Eval(cp=cp), Eval(mate=mate))[0] == judgment


def test_with_few_men_left_a_smaller_lead_is_crushing():
    looks = Looks(Game(("h8g8", "a1a8"), start_fen="7k/8/6K1/8/8/8/8/R7 b - - 0 1"))
    looks.add(0, Verdict(Eval(cp=600), ("h8g8",)), 1)
    looks.add(1, Verdict(Eval(mate=1), ("a1a8",)), 1)
    assert looks.is_past_the_horizon(0, looks.found)


def test_an_eval_from_hindsight_knows_where_it_was_taken():
    looks = Looks(GAME)
    for plies, cp in ((1, 0), (2, 0), (3, -300)):
        looks.add(plies, Verdict(Eval(cp=cp), GAME.moves[plies : plies + 1]), 2)
    looks.alternatives[2] = Look(Verdict(Eval(cp=-320), ("b1c3",)), 2)
    assert [looks.settled()[plies].ahead for plies in (1, 2, 3)] == [2, 1, 0]


class Scripted:
    """A searcher that sees a mistake at each of `MISTAKES`, however long it looks."""

    MISTAKES = (20, 35, 50, 65)
    budget, trouble = Budget(), None

    def __init__(self):
        self.nodes = {}

    def ask(self, chunks):
        asked = [query for chunk in chunks for query in chunk]
        self.nodes |= {len(query.moves): query.nodes for query in asked}
        made = {query: sum(ply < len(query.moves) for ply in self.MISTAKES) for query in asked}
        return {query: Verdict(Eval(cp=-220 * (made[query] % 2))) for query in asked}


@pytest.mark.parametrize(("minutes", "all_deepest"), [(90, True), (3, False)])
def test_every_moment_of_a_slow_and_careful_game_gets_the_deepest_looks(minutes, all_deepest):
    game = replace(rated_game(1, 80, evals=False), time_control=TimeControl(60 * minutes, 0))
    searcher = Scripted()
    judgments = judged_moves(analyse(game, searcher))
    assert tuple(ply for ply, each in enumerate(judgments) if each) == Scripted.MISTAKES
    least = min(searcher.nodes[ply + side] for ply in Scripted.MISTAKES for side in (0, 1))
    assert (least == 125 * searcher.budget.nodes) == all_deepest
