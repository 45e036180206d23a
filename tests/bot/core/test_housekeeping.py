"""A server's data goes only on Discord's word, and in small bites."""

import random
from itertools import pairwise

import pytest

from bot.core.housekeeping import Housekeeping
from bot.core.storage import deletion, departures
from bot.core.transactions import Transactions
from bot.features.accounts import store as stored_accounts
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.service import rounds
from tests.support.table import GUILD, NOW, board, column, finish, play, start

DAY = 86400


@pytest.fixture
def sweep(database):
    async def sweep(day, roster):
        keeper = Housekeeping(database, Transactions(database, None), lambda: NOW + day * DAY)
        keeper.roster = roster if callable(roster) else lambda: roster
        await keeper.sweep()

    return sweep


async def test_a_server_is_deleted_only_after_the_grace_period(run, sweep):
    play(run, a=1)
    play(run, guild=GUILD + 1, b=1)
    for day, roster in ((0, []), (1, [GUILD]), (6, [GUILD + 1]), (12, [GUILD + 1])):
        await sweep(day, roster)
    assert board(run)
    await sweep(13, [GUILD + 1])
    for table in ("series", "rounds", "standings", "memberships"):
        assert column(run, f"SELECT DISTINCT guild FROM {table}") == [GUILD + 1]
    assert column(run, "SELECT name FROM guesses WHERE crowd = 'discord'") == ["b"]


@pytest.mark.parametrize("roster", [None, [GUILD]], ids=["not logged in", "in it again"])
async def test_the_databases_own_word_deletes_nothing(run, sweep, roster):
    play(run, a=1)
    await sweep(0, [])
    await sweep(30, roster)
    assert "a" in board(run)


async def test_an_invitation_that_could_not_be_stored_still_counts(run, sweep):
    play(run, a=1)
    await sweep(0, [])
    rosters = iter([[], [GUILD]])
    await sweep(30, lambda: next(rosters))
    assert column(run, "SELECT name FROM guesses WHERE crowd = 'discord'") == ["a"]


def test_no_bite_is_large(run):
    round_ = start(run)
    crowd = [(NOW, Guess("discord", member, "a", 1500)) for member in range(1, 1001)]
    run(rounds.guess_from_outside, round_.id, crowd)
    finish(run, round_)
    changes = [run(lambda db: db.total_changes)]
    while column(run, f"SELECT id FROM guilds WHERE id = {GUILD}"):
        run(departures.delete_a_bite, GUILD)
        changes.append(run(lambda db: db.total_changes))
    assert max(after - before for before, after in pairwise(changes)) <= 300
    assert changes[-1] - changes[0] > 4000


async def test_no_stray_copy_of_an_id_stays_in_a_page_that_was_split(database):
    members = random.Random(0).sample(range(10**18, 2 * 10**18), 3000)

    def link_all_and_forget_half(db):
        for member in members:
            stored_accounts.remember(db, member, "lichess", "a")
        for member in members[1:1500]:
            deletion.forget_member(db, member)

    def strays():
        held = database.path.read_bytes()
        return [each for each in members[1:1500] if each.to_bytes(8) in held]

    await database.run(link_all_and_forget_half)
    await database.empty_log()
    assert strays()
    await Housekeeping(database, Transactions(database, None), None).forget_member(members[0])
    assert not strays()
