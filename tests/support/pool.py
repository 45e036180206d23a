"""Stocks a database's pool as the stocker would."""

import time

from bot.features.pool.service.pool import accept_report
from bot.features.pool.store import pool
from tests.support.samples import rated_game
from workers.jobs import ScoreJob


def stock(database, scorer, *games, count=0):
    games = [*games, *(rated_game(100 + each, rating=1100 + 170 * each) for each in range(count))]
    for game in games:
        entry = database.run_now(pool.add, game, "arena", time.time())
        database.run_now(accept_report, entry, scorer.score(ScoreJob(game=game, engine=False)))
    return games
