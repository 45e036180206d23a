from dataclasses import replace

import pytest

from bot.features.duels.rules import THE_MODEL, Contest, Duel, Ending, Side
from bot.features.pool.rules.stock import MAX_PLIES, MIN_PLIES
from bot.features.rounds.rules.pace import length_for, milliseconds_a_ply
from bot.features.servers.rules.options import Options

ANN, BOB, ANSWER = 1, 2, 1500
# A game in one letter: the challenger is closer, the rival is, a draw, only one guesses, neither.
GAMES = {"c": (10, 50), "r": (50, -10), "d": (30, -30), "C": (900, None), "-": (None, None)}


def played(games, rival=None, contest=Contest.BEST_OF, best_of=3):
    rival = rival or Side(BOB, "Bob")
    duel = Duel(1, contest, 5, 6, Options(rounds=best_of), Side(ANN, "Ann"), rival, 0, series=1)
    for game in games:
        assert duel.ending is None
        misses = zip((ANN, rival.member), GAMES[game], strict=True)
        duel = duel.after_game({who: ANSWER + miss for who, miss in misses if miss}, ANSWER)
    return duel


@pytest.mark.parametrize(
    ("games", "ending", "winner"),
    [
        ("c", None, None),
        ("cr", None, None),
        ("cd", None, None),
        ("cc", Ending.PLAYED_OUT, ANN),
        ("crr", Ending.PLAYED_OUT, BOB),
        ("ddc", Ending.PLAYED_OUT, ANN),
        ("cdr", Ending.PLAYED_OUT, None),
        ("rCC", Ending.PLAYED_OUT, ANN),
        ("C", Ending.DESERTED, None),
        ("c-", Ending.DESERTED, None),
    ],
)
def test_a_best_of_three_ends_once_nobody_can_catch_up(games, ending, winner):
    duel = played(games)
    assert (duel.ending, duel.winner) == (ending, winner)


def test_a_streak_goes_on_until_the_model_has_won_three_games():
    duel = played("crdccrc", THE_MODEL, Contest.STREAK, best_of=1)
    assert (duel.challenger.wins, duel.lives, duel.ending) == (4, 1, None)
    assert duel.after_game({THE_MODEL.member: 3000}, ANSWER).ending is Ending.PLAYED_OUT


def test_whoever_resigns_loses_even_in_the_lead():
    duel = played("c")
    assert duel.resigned_by(ANN) == replace(duel, ending=Ending.RESIGNED, winner=BOB)


@pytest.mark.parametrize("seconds", [15, 60, 120, 3600])
def test_a_replay_ends_well_within_its_round(seconds):
    for plies in range(MIN_PLIES, MAX_PLIES + 1):
        assert plies * milliseconds_a_ply(plies, seconds) <= 670 * seconds
        stretched = length_for(plies, seconds)
        assert stretched >= seconds and 500 <= milliseconds_a_ply(plies, stretched) <= 1000
    assert length_for(160, 120) == 120 and length_for(300, 120) == 230
