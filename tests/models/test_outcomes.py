import random
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.odds import SPEEDS, Contender, Form, shipped_odds
from models.training.outcomes import thesis
from models.training.outcomes.odds_fit import Pairing, fit_odds, with_form
from models.training.outcomes.thesis_features import clean, honest_features, leaky_features

RATINGS = st.integers(100, 3500)


@given(RATINGS, RATINGS, st.integers(1, 500), st.sampled_from(SPEEDS))
def test_the_odds_add_up_and_more_rating_never_hurts(white, black, more, speed):
    before, after = (
        shipped_odds().odds(Contender(rating), Contender(black), speed)
        for rating in (white, white + more)
    )
    assert sum(astuple(before)) == pytest.approx(1) and sum(before.percents()) == 100
    assert min(before.percents()) > 0
    assert after.white - after.black > before.white - before.black - 0.001


def test_150_points_more_scores_less_than_elo_says():
    odds = shipped_odds().odds(Contender(1725), Contender(1575), "blitz")
    assert 0.62 < odds.white + odds.draw / 2 < 0.69


def pairing(white, black, outcome):
    return Pairing(Contender(1500, white), Contender(1500, black), "blitz", outcome)


def test_form_holds_no_game_between_the_same_two():
    games = [pairing("a", "b", 0), pairing("a", "b", 0), pairing("a", "c", 1), pairing("d", "b", 2)]
    first = with_form(games)[0]
    assert (first.white.form, first.black.form) == (Form(1, 0, 1), Form(1, 1, 0))


def test_form_is_used_where_it_helps():
    rng = random.Random(0)
    games = [
        pairing(f"w{n % 40}", f"b{n}", rng.choices(range(3), (1 + 7 * (n % 2), 1, 4))[0])
        for n in range(3000)
    ]
    model = fit_odds(games[:2000], games[2000:])
    hot, cold = (
        model.odds(Contender(1500, form=Form(30, wins)), Contender(1500), "blitz").white
        for wins in (20, 5)
    )
    assert hot > cold + 0.2


def header(white="A", result="1-0", day=1, rating="2400"):
    return {
        "white": white,
        "black": "B",
        "opening": "Sicilian",
        "result": result,
        "date": f"2015.01.{day:02}",
        "whiteelo": rating,
        "blackelo": "2400",
    }


def test_the_thesis_cleaning():
    bad = [header("?"), header(result="1-0 ff"), header(rating="2951"), header(rating="24000")]
    results = clean([header(), header(rating="2950"), *bad])
    assert (len(results.outcomes), results.dropped) == (2, 4)


def test_a_games_own_result_reaches_only_the_thesis_features():
    won, lost = (
        clean([header(), header(day=2, result=result), header(day=2), header(day=3)])
        for result in ("1-0", "0-1")
    )
    in_train = np.zeros(4, bool)
    assert (leaky_features(won, in_train)[1, 2], leaky_features(lost, in_train)[1, 2]) == (1, 0.75)
    changed = (honest_features(won) != honest_features(lost)).any(axis=1)
    assert changed.tolist() == [False, False, False, True]


def test_on_coin_tosses_only_the_leak_predicts(tmp_path, monkeypatch):
    rng = random.Random(0)
    games = (
        header(f"P{n % 300}", rng.choice(["1-0", "0-1", "1/2-1/2"]), 1 + n % 28, str(2000 + n % 99))
        | {"blackelo": str(2000 + n % 97), "black": f"Q{n % 7}"}
        for n in range(1500)
    )
    text = "".join(
        "".join(f'[{name} "{value}"]\n' for name, value in game.items()) + "\n*\n\n"
        for game in games
    )
    (tmp_path / "results.pgn").write_text(text)
    quick = {name: thesis._CLASSIFIERS[name] for name in ("Naive Bayes", "decision tree")}
    monkeypatch.setattr(thesis, "_CLASSIFIERS", quick)
    tables = thesis.reproduce(tmp_path / "results.pgn", None, lambda *_: None)
    row = next(line for line in tables.splitlines() if "Naive Bayes | and players'" in line)
    leaky, honest = (float(cell.strip(" %")) for cell in row.split("|")[3:5])
    assert leaky > 70 and honest < 42
    assert "White's win rate, Black's draw rate" in tables
