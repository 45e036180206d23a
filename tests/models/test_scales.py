from dataclasses import replace
from datetime import date
from itertools import pairwise, permutations

import pytest

from models.rating.ratings import Estimate, Ratings
from models.scales import FIDE_FLOOR, SCALE_NAMES, convert, on_todays_scale
from tests.support.samples import rated_game

SPEEDS = ("bullet", "blitz", "rapid", "classical", None)
# ChessGoals, July 2026: Chess.com blitz, bullet and rapid; Lichess's four speeds; FIDE.
SAME_PEOPLE = [
    (500, 550, 815, 1060, 1090, 1290, 1505, None),
    (700, 685, 995, 1180, 1225, 1425, 1575, None),
    (900, 840, 1170, 1305, 1360, 1555, 1650, None),
    (1100, 1010, 1340, 1445, 1490, 1680, 1730, None),
    (1300, 1195, 1500, 1585, 1620, 1795, 1815, 1685),
    (1500, 1385, 1655, 1735, 1755, 1905, 1900, 1740),
    (1700, 1590, 1800, 1890, 1885, 2015, 1990, 1820),
    (1900, 1795, 1935, 2050, 2015, 2115, 2080, 1915),
    (2100, 2005, 2055, 2215, 2145, 2215, 2165, 2020),
    (2300, 2215, 2165, 2380, 2275, 2310, 2245, 2135),
    (2500, 2425, 2260, 2550, 2410, 2400, 2320, 2245),
    (2700, 2630, 2340, 2715, 2540, 2490, 2385, 2350),
    (3000, 2915, 2430, 2970, 2745, 2615, 2465, 2485),
]


@pytest.mark.parametrize(
    ("speed", "chesscom", "lichess"), [("blitz", 0, 4), ("bullet", 1, 3), ("rapid", 2, 5)]
)
def test_the_sites_convert_as_people_with_both_accounts_are_rated(speed, chesscom, lichess):
    for row in SAME_PEOPLE:
        there, here = row[chesscom], row[lichess]
        assert convert(here, "lichess", "chesscom", speed) == pytest.approx(there, abs=60)
        assert convert(there, "chesscom", "lichess", speed) == pytest.approx(here, abs=60)


def test_fide_above_its_flat_foot():
    for row in SAME_PEOPLE[4:]:
        assert convert(row[0], "chesscom", "fide", "blitz") == pytest.approx(row[7], abs=60)
        assert convert(row[6], "lichess", "fide", "classical") == pytest.approx(row[7], abs=60)


@pytest.mark.parametrize(("lichess", "chesscom"), [(1400, 920), (1800, 1565), (2200, 2210)])
def test_blitz_agrees_with_an_independent_study(lichess, chesscom):
    assert convert(lichess, "lichess", "chesscom", "blitz") == pytest.approx(chesscom, abs=60)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize(("source", "target"), list(permutations(SCALE_NAMES, 2)))
def test_a_higher_rating_converts_higher_until_the_floor(source, target, speed):
    converted = [convert(rating, source, target, speed) for rating in range(400, 3001, 25)]
    assert converted[0] >= 100
    assert all(low < high or high == FIDE_FLOOR for low, high in pairwise(converted))


def test_a_converted_range_takes_in_how_people_differ_and_only_once():
    exact = Estimate(1750, 1750, 1750)
    ratings = Ratings("lichess", exact, exact, exact, speed="blitz")
    converted = ratings.on("chesscom")
    assert converted.white.high - converted.white.low == pytest.approx(2 * 1.2816 * 187, abs=2)
    assert converted.on("fide").on("lichess") == ratings
    assert converted.on("fide") == ratings.on("fide")


@pytest.mark.parametrize(
    ("day", "listed", "today"),
    [
        (date(2024, 2, 29), 1500, 1700),
        (date(2024, 3, 1), 1500, 1500),
        (date(2020, 1, 1), 2100, 2100),
    ],
)
def test_fide_ratings_from_before_march_2024_are_lifted(day, listed, today):
    game = rated_game(plies=2, site=None, over_the_board=True, played_on=day)
    assert on_todays_scale(listed, game) == today
    assert on_todays_scale(listed, replace(game, over_the_board=False)) == listed
