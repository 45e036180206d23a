"""FIDE's floor, and the ratings from before it rose."""

from dataclasses import replace
from datetime import date

import chess

from bot.core import words
from bot.features.analysis.messages import card_wording
from bot.features.players.messages import profile_wording
from bot.features.players.service.profiles import Sample
from games.game import Player
from models.rating.profile import ProfileFit
from models.rating.ratings import Estimate
from tests.support.samples import rated_game
from workers.jobs import ScoreJob

OLD = rated_game(
    white=Player("Heron, Amber", 1500),
    black=Player("Otter, Slate", 2100),
    site=None,
    time_control=None,
    clocks=None,
    over_the_board=True,
    played_on=date(2024, 1, 20),
)


def scored(scorer, game):
    return scorer.score(ScoreJob(game=game, engine=False, card=False))


def test_an_old_rating_is_lifted_before_the_guess_is_held_against_it(scorer):
    report = scored(scorer, OLD)
    exact = replace(report, ratings=replace(report.ratings, white=Estimate(1700, 1500, 1900)))
    said = card_wording.real_ratings(exact)
    assert said.startswith(f"White 1500 (1700 in today's terms, {words.off_by(0)}), Black 2100 (")
    assert said.count("today") == 1
    today = replace(OLD, white=Player("Heron, Amber", 1700), played_on=date(2025, 5, 1))
    percentiles = (
        each.review(chess.WHITE).peer_percentile for each in (report, scored(scorer, today))
    )
    assert len(set(percentiles)) == 1


def test_a_profile_lifts_an_old_rating_too(scorer):
    sample = Sample("Heron, Amber", None, None, [(OLD, True)])
    result = scorer.run(sample.profile_job("fide"))
    assert "Listed rating: about 1700 on this scale" in profile_wording.profile(sample, result)[1]


def test_a_profile_stays_on_or_above_the_floor():
    fit = ProfileFit(2100, 300**2, 0.5, 60**2, 150**2)
    weak = [Estimate(1450, 1400, 1700)] * 20
    assert fit.combine(weak).guess < 1400
    assert fit.combine(weak, "fide") == Estimate(1400, 1400, 1400)


def test_the_floor_is_told_only_when_a_number_itself_is_at_it(scorer):
    report, clear = replace(scored(scorer, OLD), played_like=None), Estimate(1600, 1400, 1800)
    ratings = replace(report.ratings, white=clear, black=clear, average=clear)
    assert "at the floor" not in replace(report, ratings=ratings).notes
    ratings = replace(ratings, black=Estimate(1400, 1400, 1700))
    assert "at the floor" in replace(report, ratings=ratings).notes
