import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from games.game import Game, TimeControl
from models.blind import blind
from models.rating.crowds import GRID
from models.training import tables
from models.training.corpus import Corpus, Example
from models.training.crowds import serving_crowds, thinned, training_crowd, training_crowds
from tests.support.samples import EXAMPLE, rated_game
from workers.jobs import ScoreJob

LICHESS = blind(rated_game(plies=10), None)
CHESSCOM = replace(LICHESS, site="chesscom")


def examples(game, ratings):
    return [Example(game, (each, each), (each, 0)) for each in ratings]


def corpus_of(folder, games):
    (folder / "0.pickle").write_bytes(pickle.dumps(games))
    return Corpus(folder, 1, len(games), {})


def share(logs, level):
    return np.exp(logs[abs(GRID - level).argmin()] - logs.max())


def test_a_hole_in_a_sites_games_is_known_to_training_and_not_to_serving():
    # Chess.com 900, 1800 and 2700 are about Lichess 1350, 1950 and 2550.
    games = examples(CHESSCOM, [900, 2700] * 300)
    assert share(training_crowd(training_crowds(games), CHESSCOM), 1950) < 0.01
    assert share(serving_crowds(games).of(CHESSCOM), 1950) > 0.5


def test_each_of_lichesss_pools_has_its_own_crowd_and_an_unknown_one_has_everyone():
    bullet = replace(LICHESS, time_control=TimeControl(60, 0))
    crowds = serving_crowds(examples(LICHESS, [1200] * 900) + examples(bullet, [2000] * 900))
    assert share(crowds.of(bullet), 1200) < 0.1 > share(crowds.of(LICHESS), 2000)
    anyone = crowds.of(replace(LICHESS, time_control=None))
    assert [share(anyone, each) for each in (1200, 2000)] == pytest.approx([1, 1], abs=0.05)


def test_thinning_keeps_more_of_the_rarer_levels(tmp_path):
    few = thinned(corpus_of(tmp_path, examples(LICHESS, [1500] * 900 + [2500] * 100)), 300)
    kept = Counter(each.ratings[0] for each in few.examples())
    assert few.games == kept.total() == pytest.approx(300, abs=40)
    assert kept[2500] / 100 > 2 * kept[1500] / 900


def test_an_owners_rating_is_not_learnt():
    assert Example(LICHESS, (1900, 1700), (1, 2), owner=0).labels == (1700, 1700)


def test_the_book_has_one_row_for_a_position_reached_at_two_plies(tmp_path):
    quick, slow = (
        blind(Game(tuple(each.split())), None) for each in ("e2e4 e7e5", "e2e3 e7e6 e3e4 e6e5")
    )
    games = corpus_of(tmp_path, examples(quick, [1500] * 30) + examples(slow, [1500] * 5))
    book = tables.book_without(tables.kept_book(games, lambda *_: None), None)
    assert sorted(book["book_counts"]) == [5, 5, 5, 30, 35]


def test_bare_moves_on_chesscoms_scale_are_guessed_as_a_game_played_there(scorer):
    def guess(game):
        job = ScoreJob(game=game, scale="chesscom", engine=False, card=False)
        return scorer.score(job).ratings

    bare = Game(EXAMPLE.moves)
    there = guess(replace(bare, site="chesscom"))
    assert guess(bare).average == there.average != guess(replace(bare, site="lichess")).average
    assert guess(bare).on("lichess").original is None


def test_the_fall_of_chesscoms_low_ratings_is_not_put_on_strong_players(scorer):
    def fall_since_2020(game):
        then, now = (replace(game, site="chesscom", year=year) for year in (2020, 2026))
        return scorer.model.predict(then).ratings[2, 0] - scorer.model.predict(now).ratings[2, 0]

    strong = replace(blind(EXAMPLE, None), over_the_board=False, time_control=TimeControl(180, 0))
    assert fall_since_2020(blind(rated_game(), None)) > 25
    # The beginners' drift would be 250 points at this game's level, about 1900.
    assert fall_since_2020(strong) < 150
