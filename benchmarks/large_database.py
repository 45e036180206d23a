"""A database of 2,000 servers and 3.9 million guesses, and what is slow on it."""

import asyncio
import sqlite3
import statistics
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import time as time_of_day
from functools import partial
from pathlib import Path

from benchmarks.measuring import median_ms, stand_ins
from bot.core import dispatcher
from bot.core.storage import deletion, departures
from bot.core.storage.database import Connection, Database, open_to_serve
from bot.features import load_features
from bot.features.pool.service import pool
from bot.features.rounds.rules.modes import BANDED
from bot.features.rounds.service import rounds
from bot.features.servers.rules.options import Options
from tests.support import table
from tests.support.gateway import GUILD, nth_guild
from tests.support.pool import stock
from tests.support.processes import Processes, until
from tests.support.samples import rated_game
from workers.config import ScorerConfig
from workers.scoring import Scorer

_SERVERS, _PLAYED_GAMES, _FRESH_GAMES = 2000, 24_000, 6000
_ROUNDS_EACH, _GUESSERS = 100, 15
_LARGE, _LARGE_ROUNDS, _LARGE_GUESSERS, _LARGE_MEMBERS = nth_guild(_SERVERS - 1), 1800, 500, 20_000
_MEMBER = 10**18
_NO_SUCH_GAME = Options(band=(2900, 3300))
_DAY = 86400


def _numbers(count: int) -> str:
    return f"""(WITH RECURSIVE numbers(n) AS (
        SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {count})
        SELECT n FROM numbers)"""


def _filling(now: float) -> str:
    """Each pool game is a copy of the first, under another fingerprint and rating."""
    rating, guild = "800 + n * 7919 % 1800", f"{GUILD} + (n % {_SERVERS} << 22)"
    ordinary = _SERVERS * _ROUNDS_EACH
    return f"""
    INSERT INTO guilds (id, welcomed) SELECT {guild}, 1 FROM {_numbers(_SERVERS)};
    CREATE TEMP TABLE first_game AS SELECT * FROM pool;
    INSERT INTO pool (guild, fingerprint, source, speed, rating, lichess_rating, chesscom_rating,
        used, ready, added, drawn, report_version, scale, game, report)
    SELECT 0, hex(randomblob(32)), source, speed, {rating}, {rating}, {rating} - 200,
        iif(n < {_PLAYED_GAMES}, 'ranked', NULL), 1, {now},
        iif(n < {_PLAYED_GAMES}, {now} - n * 100, NULL), report_version, scale, game, report
    FROM first_game CROSS JOIN {_numbers(_PLAYED_GAMES + _FRESH_GAMES)};
    INSERT INTO series (guild, channel, mode, options, live)
    SELECT iif(n < {ordinary}, {guild}, {_LARGE}), 1, 'casual', '{{}}', 0
    FROM {_numbers(ordinary + _LARGE_ROUNDS)};
    INSERT INTO rounds (series, guild, position, game, fingerprint, scale, answer, model, state,
        opened, seen, periods)
    SELECT series.id, series.guild, 1, pool.id, fingerprint, 'lichess', rating, 1500, 'revealed',
        {now} - series.id * 20, {now} - series.id * 20,
        'week-' || (series.id % 9) || ' season-1 all'
    FROM series CROSS JOIN pool ON pool.id = 2 + series.id % {_PLAYED_GAMES - 1};
    INSERT INTO guesses (round, crowd, member, name, guess, points)
    SELECT id, 'discord',
        {_MEMBER + _LARGE_MEMBERS} + id % {_SERVERS} * 100 + (id / {_SERVERS} + n) % 40,
        'Member', 1000 + n * 50, 500
    FROM rounds CROSS JOIN {_numbers(_GUESSERS)} WHERE id <= {ordinary};
    INSERT INTO guesses (round, crowd, member, name, guess, points)
    SELECT id, 'discord', {_MEMBER} + (id * 37 + n * 39) % {_LARGE_MEMBERS}, 'Member', 1000 + n, 500
    FROM rounds CROSS JOIN {_numbers(_LARGE_GUESSERS)} WHERE id > {ordinary} ORDER BY 1, 3;
    INSERT INTO standings (guild, period, crowd, member, name, rounds, points, error, wins, losses)
    SELECT guild, 'all', crowd, member, 'Member', count(*), sum(points), 0, 0, 0
    FROM rounds CROSS JOIN guesses ON round = rounds.id GROUP BY guild, member;
    INSERT INTO memberships SELECT member, guild FROM standings;
    INSERT INTO standings (guild, period, crowd, member, name, rounds, points, error, wins, losses)
    SELECT guild, iif(n = 9, 'season-1', 'week-' || n), crowd, member, name, rounds, points, 0, 0, 0
    FROM standings, {_numbers(10)} ORDER BY 1, 2, member;
    """


def build(path: Path) -> None:
    with closing(Database(path, load_features())) as database:
        stock(database, Scorer(ScorerConfig()), rated_game(plies=80))
    with closing(sqlite3.connect(path)) as db:
        quickly = "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-500000;"
        # An index is built far quicker from all its rows than kept up row by row.
        query = "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL"
        indexes = dict(db.execute(query).fetchall())
        dropping = "".join(f"DROP INDEX {name};" for name in indexes)
        creating = ";".join(indexes.values())
        db.executescript(f"{quickly} BEGIN; {dropping} {_filling(time.time())} {creating}; COMMIT")


def _ms(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def _find_no_game(database: Database) -> None:
    with suppress(pool.NoGameError):
        database.run_now(rounds.start, BANDED, GUILD, 1, _MEMBER, _NO_SUCH_GAME, time.time())
        raise AssertionError("the pool has such a game")


def _has_server(db: Connection, guild: int) -> bool:
    return bool(db.execute("SELECT 1 FROM guilds WHERE id = ?", (guild,)).fetchone())


async def _presses_beside_searches(processes: Processes) -> float:
    """The slowest acknowledgement, in ms, while a member asks ten times a second for no game."""
    async with stand_ins(processes) as (discord, _):
        discord.guilds = [nth_guild(each) for each in range(_SERVERS)]
        bot, sent = await processes.bot(discord), {}
        for _ in range(50):
            await discord.say("!round 2900-3300")
            now = time.monotonic()
            sent[await discord.click("guess:1", guild=nth_guild(1))] = now
            await asyncio.sleep(0.1)
        await until(lambda: len(discord.callbacks) == len(sent))
        bot.kill()
    return 1000 * max(float(discord.callbacks[each]["at"]) - at for each, at in sent.items())


async def large_database(processes: Processes) -> str:
    path = processes.folder / "data" / "guesselo.sqlite3"
    build(path)
    size, slowest = path.stat().st_size, await _presses_beside_searches(processes)
    began = time.perf_counter()
    with open_to_serve(path, load_features()):
        opening = 1000 * (time.perf_counter() - began)
    with closing(Database(path, load_features())) as database:
        run = database.run_now
        (guesses,) = table.column(run, "SELECT count(*) FROM guesses")
        search = median_ms(partial(_find_no_game, database))
        forgetting, bites = _ms(partial(run, deletion.forget_member, _MEMBER)), []
        while run(_has_server, _LARGE):
            bites.append(_ms(partial(run, departures.delete_a_bite, _LARGE)))
    return (
        f"{guesses:,} guesses in {size / 1e9:.2f} GB, opened in {opening:.0f} ms; a band with no "
        f"game refused in {search:.1f} ms, others' presses acknowledged within {slowest:.0f} ms; "
        f"a member forgotten in {forgetting:.0f} ms; a server with 900,000 guesses deleted in "
        f"{len(bites)} transactions, the median {statistics.median(bites):.1f} ms, the 99th "
        f"percentile {statistics.quantiles(bites, n=100)[98]:.0f} ms and the longest "
        f"{max(bites):.0f} ms"
    )


async def daily_cost(processes: Processes) -> str:
    scorer = Scorer(ScorerConfig())
    costs = [
        f"{_daily_ms(processes.folder / f'{servers}.sqlite3', scorer, servers):.2f} ms at {servers}"
        for servers in (200, 2000, 20_000)
    ]
    return f"CPU to begin a server's daily game: {', '.join(costs)} servers"


def _daily_ms(path: Path, scorer: Scorer, servers: int, timed: int = 190) -> float:
    """For the last servers, when all the others have the game open."""
    tomorrow, daily = table.NOW + _DAY, {"daily_time": time_of_day(7), "daily_channel": 1}
    with closing(Database(path, load_features())) as database:
        run = database.run_now
        stock(database, scorer, rated_game(1), rated_game(2))
        table.configure(run, guild=1, **daily)
        table.advance(run, tomorrow)
        for statement in (
            f"""INSERT INTO guilds (id, settings, next_daily)
            SELECT n + 2, settings, iif(n < {timed}, {tomorrow}, next_daily)
            FROM {_numbers(servers - 1)}, (SELECT * FROM guilds WHERE id = 1)""",
            f"""INSERT INTO series (id, guild, channel, mode, options)
            SELECT id, id, 1, 'daily', '{{}}' FROM guilds WHERE id > {timed + 1}""",
            """INSERT INTO rounds (series, guild, position, game, fingerprint, scale, answer, model,
                opened, deadline, day)
            SELECT series.id, series.guild, 1, game, fingerprint, scale, answer, model, opened,
                deadline, day FROM series, (SELECT * FROM rounds) WHERE series.id > 1""",
        ):
            run(Connection.execute, statement)
        began = time.process_time()
        while batch := run(dispatcher.due_items, tomorrow):
            for item in batch:
                run(dispatcher.perform, item, tomorrow)
        seconds = time.process_time() - began
        assert table.column(run, "SELECT count(*) FROM rounds GROUP BY game") == [servers]
    return 1000 * seconds / timed
