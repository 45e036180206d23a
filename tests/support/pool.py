"""Stocks a database's pool as the filler would."""

from bot.rounds import pool
from tests.support.samples import rated_game


def stock(database, scorer, *games, count=0):
    games = [*games, *(rated_game(100 + each, rating=1100 + 170 * each) for each in range(count))]
    for game in games:
        entry = database.run_now(pool.add, game, "arena")
        database.run_now(pool.make_ready, entry, scorer.score(game, None, use_engine=False))
    return games
