"""Which habits stand out, and which mistakes make drills."""

import random
from dataclasses import replace

import chess
import pytest

from games.game import Eval
from models.practice.drills import Searched, drill_from, may_teach, popular_moves
from models.practice.findings import compare
from models.practice.habits import ALLOWED, HABITS, Count, Lapse, Position
from models.practice.progress import advise, trend
from models.practice.showing import Showing
from models.practice.yardstick import shipped_yardstick
from workers.wording.habits import habit_figures, strength_text, weakness_text

YARDSTICK = shipped_yardstick()
FORK = Position("r2k4/7p/8/3N4/8/8/7P/4K3 b - - 0 1", "d8e8")
MISSED = Lapse(1, FORK, "h2h3", 80, 25, stronger_shares={"d5c7": 0.7}, shares={"d5c7": 0.5})
WINS = Searched(Eval(cp=400), ("d5c7", "e8d7", "c7a8", "h7h6", "h2h3"))
OTHERS = [Searched(Eval(cp=-250), (each, "a8a2")) for each in ("h2h4", "e1e2", "e1d2")]
PLAYED = Searched(Eval(cp=-300), ("h2h3", "a8a3"))


def twenty(**seen):
    """Games with 30 moves each, in which the level allows each tactic 4 times in all."""
    games = [{habit: Count(30, 0, 0.2) for habit in ALLOWED.values()} for _ in range(20)]
    for habit in ALLOWED.values():
        for game in games[: seen.get(habit.split()[1], 4)]:
            game[habit] = Count(30, 1, 0.2)
    lapses = (
        tuple(replace(MISSED, habits=(habit,)) for habit, count in game.items() if count.seen)
        for game in games
    )
    return [Showing(counts=game, lapses=own) for game, own in zip(games, lapses, strict=True)]


def test_the_yardstick_knows_every_habit():
    assert set(YARDSTICK) == set(HABITS)


def test_a_habit_that_stands_out_comes_with_its_evidence_and_examples():
    (finding,) = advise(twenty(fork=13), YARDSTICK).work_on
    assert len(finding.examples) == 13
    assert weakness_text(finding, 20, None) == (
        "You allowed forks three times as often as players of your level: 13 times in 20 games, "
        "against their 4."
    )


def test_where_nothing_stands_out_the_costliest_is_a_plain_count():
    advice = advise(twenty(pin=7, skewer=1), YARDSTICK)
    assert weakness_text(advice.work_on[0], 20, "Ann") == "Ann allowed pins 7 times in 20 games."
    assert strength_text(advice.strength, 20, "Ann") == "Ann allowed skewers only once in 20 games."


def test_a_player_who_is_behind_in_everything_still_has_a_strength():
    seen = {habit.split()[1]: 6 for habit in ALLOWED.values()} | {"skewer": 5}
    assert advise(twenty(**seen), YARDSTICK).strength.habit == "allowed skewer"


def test_one_terrible_game_is_no_habit():
    games = [each.counts for each in twenty(fork=5)]
    games[0]["allowed fork"] = Count(30, 15, 0.2)
    assert not any(each.stands_out for each in compare(games, YARDSTICK))


def test_a_rare_tactic_is_not_what_cost_the_most():
    slips = (replace(MISSED, habits=("middlegame",)),) * 3
    counts = {"middlegame": Count(30, 3, 3)}
    games = [
        replace(each, counts=each.counts | counts, lapses=each.lapses + slips) for each in twenty()
    ]
    assert advise(games, YARDSTICK).work_on[0].habit == "middlegame"


def test_two_findings_lead_with_different_positions():
    both = replace(MISSED, habits=("allowed fork", "allowed pin"))
    games = [replace(each, lapses=(both,)) for each in twenty(fork=15, pin=15)]
    one, other = advise(games, YARDSTICK).work_on
    assert one.examples[0] != other.examples[0]


def test_a_run_of_losses_with_both_colours_is_about_neither():
    def told(black_losses):
        games = [{"as White": Count(1, 1, 0.45)}] * 15
        games += [{"as Black": Count(1, index < black_losses, 0.5)} for index in range(15)]
        return [each.habit for each in compare(games, YARDSTICK) if each.stands_out]

    assert (told(7), told(14)) == (["as White"], [])


def test_an_ordinary_player_is_seldom_told_of_anything():
    dice = random.Random(22)

    def game():
        return {habit: Count(1, dice.random() < 0.3, 0.3) for habit in HABITS}

    told = [compare([game() for _ in range(20)], YARDSTICK) for _ in range(100)]
    assert 0 < sum(any(each.stands_out for each in one) for one in told) / 100 < 0.15


@pytest.mark.parametrize("habit", HABITS)
def test_every_habit_has_its_words(habit):
    games = [Showing(counts={habit: Count(1, 1, 0.2)})] * 12
    (weak,) = advise(games, YARDSTICK).work_on if "as " not in habit else [None]
    strong = advise([Showing(counts={habit: Count(1, 0, 0.6)})] * 12, YARDSTICK).strength
    said = [strength_text(strong, 12, None)]
    said += [weakness_text(weak, 12, None), habit_figures(weak)] if weak else []
    assert all("12" in each and "{" not in each for each in said)


def test_noise_is_seldom_called_a_trend():
    dice = random.Random(22)
    runs = [trend([round(dice.gauss(1500, 200)) for _ in range(20)]) for _ in range(400)]
    assert 0.02 < sum(each is not None for each in runs) / 400 < 0.08


def test_a_trend_must_stand_out_from_the_ups_and_downs():
    noise = [1400, 1700, 1350, 1650, 1500, 1300, 1750, 1450, 1600, 1550]
    assert trend(noise) is None
    assert trend([level + 100 * index for index, level in enumerate(noise)]) > 800


def test_a_missed_fork_is_a_drill_that_is_played_out_to_the_rook():
    drill = drill_from(MISSED, [WINS, *OTHERS], PLAYED)
    assert (drill.answers, drill.themes, drill.share) == (("d5c7",), ("fork",), 0.5)
    assert drill.line_after("d5c7") == ("d5c7", "e8d7", "c7a8")
    assert drill.position.board().turn == chess.WHITE


@pytest.mark.parametrize(
    ("lapse", "best"),
    [
        (replace(MISSED, stronger_shares={"d5c7": 0.01, "h2h3": 0.9}), [WINS, *OTHERS]),
        (MISSED, [replace(each, eval=Eval(cp=0)) for each in (WINS, *OTHERS)]),
    ],
    ids=["only an engine finds it", "any move would do"],
)
def test_what_teaches_nothing_is_a_drill_only_for_who_asks(lapse, best):
    assert drill_from(lapse, best, PLAYED) is None
    assert drill_from(lapse, best, PLAYED, insist=True)


def test_a_trap_that_others_fall_into_is_a_drill_though_many_moves_avoid_it():
    before = Position("r2k4/7p/8/3N4/8/8/7P/4K3 b - - 0 1")
    safe = [Searched(Eval(cp=-200), (each, "h2h3")) for each in ("a8a2", "a8a3", "a8a4", "a8a5")]
    played = Searched(WINS.eval, ("d8e8", *WINS.line))

    def drill(tempted):
        shares = {"d8e8": tempted, "h7h6": 0.9 - tempted, "a8a2": 0.1}
        lapse = Lapse(0, before, "d8e8", 70, 20, shares=shares, stronger_shares=shares)
        assert popular_moves(lapse, safe) == ["h7h6"]
        return drill_from(lapse, safe, played, [Searched(Eval(cp=-190), ("h7h6",))])

    assert drill(0.3).share == pytest.approx(0.7) and drill(0.01) is None


def test_a_lost_position_and_a_fault_that_a_deep_search_denies_are_no_drills():
    assert may_teach(MISSED) and not may_teach(replace(MISSED, before=20, after=2))
    as_good = replace(PLAYED, eval=Eval(cp=390))
    assert drill_from(MISSED, [WINS, *OTHERS], as_good, insist=True) is None
