"""After `/forget-me`, the data folder's bytes hold neither the member's id nor their names."""

from contextlib import closing
from dataclasses import replace

import pytest

from bot.core.storage import copies
from bot.core.storage.database import MIGRATIONS, Database
from bot.core.storage.deletion import deletions
from bot.features.servers.store import has_flag
from games.game import Player
from games.pgn.writing import write_pgn
from tests.support.pool import stock
from tests.support.samples import rated_game

SHOWN, LINKED = "Quillfeather", "MarbleStoat"


@pytest.fixture
def quill(club):
    return club.guild.add_member(club.env.create_user(SHOWN))


def traces(club, member):
    wanted = [str(member.id).encode(), member.id.to_bytes(8), SHOWN.encode(), LINKED.encode()]
    files = [each for each in club.app.database.path.parent.rglob("*") if each.is_file()]
    # The index of the WAL holds no rows, and closing it here would drop SQLite's locks.
    held = {each.name: each.read_bytes().lower() for each in files if each.name[-4:] != "-shm"}
    return [(name, each) for name, data in held.items() for each in wanted if each.lower() in data]


async def forget(club, member):
    await member.click(await club.ask(member, "!forget-me"), label="Delete my data")
    assert club.said("Your data is deleted")


def own_game(seed):
    return rated_game(seed, 30, white=Player(LINKED, 1500))


async def submit(club, member, game):
    await member.slash(club.channel, "submit", file=("a.pgn", write_pgn(game).encode()))


async def test_nothing_is_left_of_a_member_who_used_everything(
    club, quill, sites, database, scorer
):
    shared = stock(database, scorer, count=6)
    sites.users[LINKED.lower()] = {
        "username": LINKED,
        "perfs": {"blitz": {"games": 9, "rating": 1}},
    }
    link = sites.add(own_game(1))
    for command in (f"link lichess {LINKED}", f"guess {link}", "guess last", "daily ping on"):
        await quill.send(club.channel, f"!{command}")
    await submit(club, quill, own_game(2))
    for nth in (1, 2):
        await club.guess(quill, await club.start_round(member=quill), 1500)
        club.skip(600)
        await club.hears("the mean rating was", nth)
    await quill.send(club.channel, f"!guess {sites.add(shared[0])}")
    await submit(club, quill, own_game(3))
    for command in ("solo", "practice"):
        await quill.slash(club.channel, command)
    await quill.send_dm("!streak")
    await club.bob.click(await club.ask(quill, f"!duel {club.bob.mention}"), label="Accept")
    await club.manager.send(club.channel, f"!bar {quill.mention} 7d")
    await club.settled()
    for table in ("accounts", "cards", "sightings", "insiders", "duels", "players", "standings"):
        assert await club.scalar(f"SELECT count(*) FROM {table}"), table
    assert len({each for _, each in traces(club, quill)}) >= 3
    await forget(club, quill)
    assert not traces(club, quill)
    assert "barred" in (await club.ask(quill, "!round")).content
    await club.manager.send(club.channel, f"!unbar {quill.mention}")
    assert not await club.scalar("SELECT count(*) FROM member_flags")


async def test_the_copy_from_an_upgrade_forgets_too(club, quill, sites):
    sites.users[LINKED.lower()] = {"username": LINKED}
    await quill.send(club.channel, f"!link lichess {LINKED}")
    await club.manager.send(club.channel, f"!bar {quill.mention} 7d")
    copy = copies.copy_before_upgrade(club.app.database.path, len(MIGRATIONS))
    assert copy.name in dict(traces(club, quill))
    await forget(club, quill)
    assert not traces(club, quill)
    with closing(Database(copy)) as restored:
        assert restored.run_now(has_flag, club.guild.id, "barred", quill.id)


@pytest.mark.parametrize("command", ["guess", "submit"])
async def test_a_request_in_flight_stores_nothing_afterwards(club, quill, sites, command):
    workers, link = club.app.jobs.workers, sites.add(own_game(1))

    async def forgotten_meanwhile(job):
        del workers.run
        await club.app.housekeeping.forget_member(quill.id)
        return await workers.run(job)

    workers.run = forgotten_meanwhile
    outcome = await quill.slash(club.channel, command, game=link)
    assert "asked to be forgotten" in [outcome.response, *outcome.followups][-1].content
    assert not traces(club, quill)
    assert "Guessed rating" in (await club.ask(quill, f"!guess {link}")).content


async def test_knowing_a_secret_game_is_kept_under_an_alias_until_its_reveal(
    club, quill, database, scorer
):
    (game,) = stock(database, scorer, count=1)
    message = await club.start_round()
    await club.ask(quill, f"!guess {write_pgn(replace(game, clocks=None, evals=None))}")
    await forget(club, quill)
    await club.app.housekeeping.sweep()
    assert not traces(club, quill) and await club.scalar("SELECT count(*) FROM sightings") == 1
    await club.guess(quill, message, 1500)
    assert await club.scalar("SELECT ranked FROM guesses") == 0
    club.skip(600)
    await club.hears("the mean rating was")
    await club.app.housekeeping.sweep()
    assert await club.scalar("SELECT count(*) FROM sightings") == 0


def test_every_column_that_holds_a_member_is_in_some_deletion(database):
    query = """SELECT tables.name, columns.name FROM sqlite_schema AS tables,
        pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'
        AND columns.name IN ('member', 'starter', 'submitter', 'challenger', 'rival')"""
    statements = [
        sql
        for each in deletions(database.features)
        for sql in (*each.keeping, *each.of_member, *each.only_in_copies)
    ]
    missed = {
        table
        for table, column in database.run_now(lambda db: db.execute(query).fetchall())
        if not any(f" {table}" in sql and column in sql for sql in statements)
    }
    assert missed == {"requests"}  # The core's own.
