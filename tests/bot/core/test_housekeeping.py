"""A server's data goes only on Discord's word, and in small bites."""

import random
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

from bot.core.housekeeping import Housekeeping
from bot.core.storage import copies, deletion, departures, scrubbing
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


MEMBERS = random.Random(0).sample(range(10**18, 2 * 10**18), 3000)


def strays(path):
    held = path.read_bytes()
    return [each for each in MEMBERS[1:1500] if each.to_bytes(8) in held]


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA integrity_check").fetchall(), list(db.iterdump())


@pytest.fixture
async def housekeeping(database, monkeypatch):
    """Half of the members are deleted, and rebalanced pages still hold some of their ids."""

    def link_all_and_forget_half(db):
        for member in MEMBERS:
            stored_accounts.remember(db, member, "lichess", "a")
        db.executemany("DELETE FROM accounts WHERE member = ?", zip(MEMBERS[:1500]))
        # Its overflow pages look like leaves from their fifth byte on.
        stored_accounts.remember(db, 1, "lichess", "\r" * 20_000)

    monkeypatch.setattr(scrubbing, "PAGES_A_BITE", 16)
    await database.run(link_all_and_forget_half)
    await database.empty_log()
    assert strays(database.path)
    return Housekeeping(database, Transactions(database, None), lambda: NOW)


async def test_no_stray_copy_of_an_id_stays_and_no_row_changes(database, housekeeping):
    copy, before = copies.copy_before_upgrade(database.path, 1), contents(database.path)
    assert strays(copy)
    await housekeeping.forget_member(MEMBERS[0])
    for path in (database.path, copy):
        assert not strays(path) and contents(path) == before
    # Every page is written again from SQLite's cache.
    await database.run(lambda db: db.execute("UPDATE accounts SET site = upper(site)"))
    await database.empty_log()
    assert not strays(database.path)


async def test_a_scrub_that_a_reader_holds_up_is_made_up_for(database, housekeeping):
    with closing(sqlite3.connect(database.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM accounts").fetchall()
        await housekeeping.forget_member(MEMBERS[-1])
    assert strays(database.path)
    await housekeeping.sweep()
    assert not strays(database.path)


async def test_a_large_database_is_scrubbed_after_the_answer(database, housekeeping, monkeypatch):
    monkeypatch.setattr("bot.core.housekeeping.SMALL_BYTES", 0)
    monkeypatch.setattr(copies, "KEPT_DAYS", 36500)  # The copy is dated by the real clock.
    paths = database.path, copies.copy_before_upgrade(database.path, 1)
    await housekeeping.forget_member(MEMBERS[-1])
    assert all(map(strays, paths))
    await housekeeping.sweep()
    assert not any(map(strays, paths))


def churned(path, pragma):
    """With rebalanced, overflow and free pages, whose bytes look like a page's kind."""
    dice = random.Random(0)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(f"PRAGMA {pragma}; PRAGMA secure_delete = OFF")
        db.execute("CREATE TABLE rows (member UNIQUE, body)")
        for member in MEMBERS[:600]:
            body = bytes([dice.choice((2, 5, 10, 13))]) * dice.choice((9, 90, 900) * 20 + (70_000,))
            db.execute("INSERT INTO rows VALUES (?, ?)", (member, body))
        db.execute("DELETE FROM rows WHERE member % 3")
    return path


def scrub(path):
    done = 0
    while deletion.scrub_a_bite_of(path, done):
        done += 1


@pytest.mark.parametrize("pragma", ["page_size = 512", "page_size = 65536", "auto_vacuum = 2"])
def test_scrubbing_harms_no_kind_of_page(tmp_path, pragma):
    path = churned(tmp_path / "a #1?.sqlite3", pragma)
    before, held = contents(path), path.read_bytes()
    scrub(path)
    assert contents(path) == before and before[0] == [("ok",)]
    assert (path.read_bytes() == held) == pragma.startswith("auto_vacuum")


def test_rows_behind_a_damaged_header_are_not_scrubbed(tmp_path):
    path = tmp_path / "damaged.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA page_size = 512; CREATE TABLE rows AS SELECT 'recoverable'")
    held = bytearray(path.read_bytes())
    held[512 + 5 : 512 + 7] = (512).to_bytes(2)  # Where the second page's rows start.
    path.write_bytes(held)
    scrub(path)
    assert path.read_bytes() == held
