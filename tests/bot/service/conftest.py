import pytest

from bot.service import submissions
from tests.support.pool import stock
from tests.support.table import GUILD, NOW
from workers.jobs import ScoreJob


@pytest.fixture
def run(database, scorer):
    """Runs a use case on a database with eight games in its pool."""
    stock(database, scorer, count=8)
    return database.run_now


@pytest.fixture
def submit(database, scorer):
    def submit(member, game, guild=GUILD):
        report = scorer.score(ScoreJob(game=game, engine=False))
        return database.run_now(submissions.submit, guild, member, game, report, NOW)

    return submit
