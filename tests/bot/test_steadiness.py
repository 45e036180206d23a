"""The bot's loops and its client, against a loopback Discord that fails on cue."""

import gzip
import json
import sqlite3
import time
from contextlib import closing
from datetime import time as time_of_day

import pytest

from bot.cli import doctor
from bot.core.settings import load_settings
from bot.core.storage.copies import upgrade_copies
from bot.core.storage.database import Database
from bot.features import load_features
from bot.features.analysis.service.cards import Cards
from bot.features.pool.service.report_refresher import ReportRefresher
from bot.features.pool.store import reports
from bot.features.rounds.service import rounds
from bot.features.seasons.service import boards
from bot.terminal.running import services
from tests.support import table
from tests.support.gateway import GUILD, OWNER, channel_of, nth_guild
from tests.support.pool import stock
from tests.support.processes import until
from tests.support.samples import FIXTURES, rated_game
from workers.jobs import DrawJob, ScoreJob

# Release 0.1.0 wrote it, and was killed at this moment with four rounds open.
RELEASED_DATABASE = FIXTURES / "releases" / "release-0.1.0.sqlite3.gz"
RELEASE_STOPPED = 1798270364
# The file's own ids are short ones.
RELEASED_GUILD = 100


@pytest.fixture
def released(tmp_path):
    path = tmp_path / "released.sqlite3"
    path.write_bytes(gzip.decompress(RELEASED_DATABASE.read_bytes()))
    with closing(Database(path, load_features())) as database:
        yield database


def refuse_posts(gateway, status):
    """Until `gateway.before` is reset. Returns the growing list of refused requests."""
    refused = []

    def before(method, path):
        if method == "POST" and path.endswith("/messages"):
            refused.append(path)
            return status
        return None

    gateway.before = before
    return refused


def recover(gateway):
    gateway.before = lambda *_: None


async def reply_to(gateway, interaction):
    return json.dumps(await until(lambda: gateway.callbacks.get(interaction)))


async def test_a_round_waits_out_an_outage_and_each_post_goes_once(bot, gateway, database, scorer):
    stock(database, scorer, rated_game(plies=30))
    async with bot.running(database):
        refused = refuse_posts(gateway, 503)
        await gateway.say("!round 30m", OWNER)
        await until(lambda: len(refused) >= 2)
        bot.skip(3000)
        await until(lambda: len(refused) >= 3)
        recover(gateway)
        await bot.owes_nothing()
        round_ = await bot.app.run(rounds.load, 1)
        assert round_.state == "open" and round_.deadline - round_.opened > 3000 + 1800
        refused = refuse_posts(gateway, 503)
        bot.skip(1800)
        await until(lambda: len(refused) >= 2)
        recover(gateway)
        await bot.owes_nothing()
    opening, reveal = gateway.posted()
    assert "This round is over" in opening["content"] and "was 1637" in reveal["content"]


async def test_an_answer_waits_out_an_outage(bot, gateway, database):
    async with bot.running(database):
        refused = refuse_posts(gateway, 503)
        asked = await gateway.say("!predict 1500 1600")
        await until(lambda: len(refused) >= 2)
        recover(gateway)
        await until(lambda: [each for each in gateway.answers_to(asked) if each["files"]])
        await bot.comes_to("SELECT count(*) FROM requests", [0])
    assert len(gateway.answers_to(asked)) == 1


async def test_a_round_that_cannot_be_posted_is_cancelled_not_revealed(
    bot, gateway, database, scorer
):
    stock(database, scorer, rated_game(plies=30))
    async with bot.running(database):
        refuse_posts(gateway, 403)
        await gateway.say("!round")
        await bot.comes_to("SELECT state FROM rounds", ["cancelled"])
        await bot.owes_nothing()
    assert not gateway.posted()


async def test_an_item_that_keeps_failing_is_set_aside_and_holds_up_no_other(
    bot, gateway, database, scorer, caplog
):
    stock(database, scorer, count=2)
    broken, _ = (
        table.start(database.run_now, guild, time.time() - 200) for guild in (nth_guild(7), GUILD)
    )
    spoil = f"UPDATE series SET options = '{{' WHERE id = {broken.series.id}"
    database.run_now(lambda db: db.execute(spoil))
    async with bot.running(database):
        await until(lambda: gateway.posted("the mean rating was"))
        await until(lambda: f"close round {broken.id}; it is set aside" in caplog.text)
        await bot.comes_to("SELECT subject FROM outbox WHERE due IS NULL", [broken.id])
    assert caplog.text.count(f"Could not close round {broken.id}") == 5


async def test_a_report_that_cannot_be_read_is_scored_again(bot, gateway, database, scorer):
    stock(database, scorer, rated_game(plies=30))
    table.start(database.run_now, GUILD, time.time() - 200)
    database.run_now(lambda db: db.execute("""UPDATE pool SET report = '{"game": 1}'"""))
    async with bot.running(database):
        (reveal,) = await until(lambda: gateway.posted("the mean rating was 1637"))
    assert len(reveal["files"]) == 1


async def test_a_daily_game_that_servers_share_is_drawn_once_on_the_workers(
    bot, gateway, database, scorer, monkeypatch
):
    stock(database, scorer, rated_game(1, 30), rated_game(2, 30))
    gateway.guilds = [nth_guild(each) for each in range(20)]
    for guild in gateway.guilds:
        daily = {"daily_time": time_of_day(12), "daily_channel": channel_of(guild)}
        table.configure(database.run_now, guild=guild, **daily)
    jobs = []

    async def run(job):
        jobs.append(job)
        return scorer.run(job)

    async with bot.running(database, table.NOW):
        monkeypatch.setattr(bot.app.jobs.workers, "run", run)
        bot.skip(86400)
        await until(lambda: len(gateway.posted()) >= 20)
        await bot.owes_nothing()
    channels = sorted(each["channel"] for each in gateway.posted("Daily game of"))
    assert channels == list(map(channel_of, gateway.guilds))
    assert [type(each) for each in jobs] == [DrawJob]


async def test_the_first_releases_database_plays_on(bot, gateway, released):
    gateway.guilds = [RELEASED_GUILD]
    async with bot.running(released, RELEASE_STOPPED):
        # The release had not got to post this one.
        await until(lambda: gateway.posted("Round #5: what is"))
        assert "1500" in await reply_to(gateway, await gateway.click("guess:3", 1))
        assert "You submitted" in await reply_to(gateway, await gateway.click("guess:3", 3))
        assert "is saved" in await reply_to(gateway, await gateway.submit("guessed:3", "1637", 2))
        for button, text in (("step:3:1:0:2", "[1. a4]"), ("browse:2", "1. a3")):
            pressed = await gateway.click(button)
            assert text in (await until(lambda at=pressed: gateway.originals.get(at)))["content"]
        practised = await gateway.submit("guessed:4", "1000", 2)
        assert "was 1100" in (await until(lambda: gateway.originals.get(practised)))["content"]
        bot.skip(1800)
        (reveal,) = await until(lambda: gateway.posted("game 1 of 2: the mean rating was 1637"))
        assert "The model said 732" in reveal["content"] and len(reveal["files"]) == 1
        board = await bot.app.run(boards.leaderboard, RELEASED_GUILD, "all", 0, bot.now())
        totals = {row.name: (row.rounds, row.points) for row in board.rows}
        assert (totals["member1"], totals["member2"]) == ((2, 1000 + 681), (2, 500 + 1000))
        bot.skip(86400)
        await until(lambda: gateway.posted("Daily game of 2026-12-27"))
        assert gateway.posted("round #2: the mean rating was 1270")


async def test_a_terminal_command_leaves_the_database_fit_for_the_release_still_running():
    path = load_settings().database
    path.parent.mkdir()
    path.write_bytes(gzip.decompress(RELEASED_DATABASE.read_bytes()))
    async with services() as (finder, _):
        await finder.cache.put("name", "Otter", 60)
        assert await finder.cache.get("name") is None  # It goes without a cache until the upgrade.
    assert "is sound" in doctor.CHECKS["database"](load_settings())
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)


def test_an_upgraded_report_converts_as_a_new_one_does(released, scorer):
    old = released.run_now(reports.load, 3)
    new = scorer.score(ScoreJob(game=old.game, engine=False))
    assert old.ratings.speed == new.ratings.speed == "blitz"
    assert old.actual_mean == 1440 and len(old.ratings.line) == len(old.game.moves)
    assert old.on("chesscom").actual_mean == new.on("chesscom").actual_mean != 1440


async def test_older_reports_are_renewed_except_in_open_rounds(bot, gateway, released):
    gateway.guilds = [RELEASED_GUILD]
    async with bot.running(released, RELEASE_STOPPED):
        await bot.app.run(lambda db: db.execute("DELETE FROM pool WHERE id IN (4, 5, 6)"))
        await ReportRefresher(released, bot.app.jobs).refresh_all()
        renewed = f"SELECT id FROM pool WHERE report_version = {reports.VERSION} ORDER BY id"
        assert await bot.column(renewed) == [3, 7]


async def test_a_bot_that_outgrows_its_shard_logs_in_again_with_more(processes, gateway):
    gateway.most_on_a_shard = 1
    bot = await processes.bot(gateway)
    gateway.guilds.append(nth_guild(1))
    await gateway.drop_gateway(4011)
    await bot.says("in 2 servers, on 2 shards")
    await gateway.say("!season", guild=nth_guild(1))
    (answer,) = await until(lambda: gateway.posted("Season 1"))
    assert answer["channel"] == channel_of(nth_guild(1))


async def test_the_second_releases_database_opens_whole_and_plays_on(bot, gateway, tmp_path):
    """Release 0.2.0 wrote it, with a round, a daily game, a duel and a streak under way."""
    path, guild = tmp_path / "released.sqlite3", 100
    path.write_bytes(
        gzip.decompress(RELEASED_DATABASE.with_name("release-0.2.0.sqlite3.gz").read_bytes())
    )
    gateway.guilds = [guild]
    with closing(Database(path, load_features())) as database:
        (copy,) = upgrade_copies(path)
        assert not rows_lost(copy, path)
        async with bot.running(database, table.NOW):
            await until(lambda: gateway.posted("Winter Cup"))
            await until(lambda: [each for each in gateway.answers_to(556) if each["files"]])
            assert "You submitted" in await reply_to(
                gateway, await gateway.click("guess:5", 3, guild)
            )
            assert "barred" in await reply_to(gateway, await gateway.click("guess:5", 4, guild))
            for member in (1, 2):
                await gateway.submit("guessed:6", str(1280 * member), member, guild)
            await until(lambda: gateway.posted("Annika takes this game"))
            streak = await gateway.submit("guessed:7", "2000", 3, guild)
            assert "was 2000" in (await until(lambda: gateway.originals.get(streak)))["content"]
            bot.skip(200)
            await until(lambda: gateway.posted("Round #5: the mean rating was 1637"))
            board = await bot.app.run(boards.leaderboard, guild, "all", 0, bot.now())
            totals = {row.name: (row.rounds, row.points) for row in board.rows}
            daily = await bot.app.run(boards.leaderboard, guild, "daily", 0, bot.now())
            assert (daily.rows[0].name, daily.rows[0].points) == ("Bobbin", 941)
            assert gateway.posted("The champion is **Annika**")
            assert totals["Bobbin"] == (3, 2741) and totals["Annika"][1] >= 1498
            assert (await bot.app.part(Cards).job(555)).game.white.name == "AmberHeron9"
            bot.skip(86400)
            await until(lambda: gateway.posted("Daily game of 2027-01-16"))


def rows_lost(before, after):
    """The rows that an upgrade dropped or changed, by the columns that they had."""
    with closing(sqlite3.connect(after)) as db:
        db.execute("ATTACH ? AS old", (str(before),))
        query = "SELECT name FROM old.sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sql*'"
        tables = db.execute(query).fetchall()
        lost = []
        for (name,) in tables:
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA old.table_info({name})"))
            lost += db.execute(f"SELECT * FROM old.{name} EXCEPT SELECT {columns} FROM main.{name}")
        return lost


async def test_a_restored_backup_deletes_only_the_servers_that_the_bot_is_out_of(
    bot, gateway, database
):
    for guild in (GUILD, nth_guild(1)):
        table.configure(database.run_now, guild=guild, prefix="?")
    database.run_now(lambda db: db.execute("UPDATE guilds SET left_at = 1 WHERE id != 0"))
    async with bot.running(database):
        await until(bot.app.housekeeping.roster)
        await bot.app.housekeeping.sweep()
        assert await bot.column("SELECT id FROM guilds WHERE left_at IS NULL") == [0, GUILD]
        assert await bot.column("SELECT id FROM guilds WHERE left_at IS NOT NULL") == []
    assert bot.app.housekeeping.roster() is None
