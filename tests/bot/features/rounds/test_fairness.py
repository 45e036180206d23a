"""No reply may depend on a secret answer, and nobody who may know one is ranked."""

from datetime import time

import discord
import pytest

from bot.core.storage import deletion
from bot.features.pool.service import pool, secrecy
from bot.features.rounds.messages import counting
from bot.features.rounds.rules.fairness import Unfair
from bot.features.rounds.rules.modes import PRACTICE
from bot.features.rounds.service import daily, results, rounds
from bot.features.seasons.service import boards
from bot.features.servers.rules.options import Options
from bot.features.submissions import service as submissions
from games.errors import InputError
from tests.support.pool import stock
from tests.support.samples import rated_game
from tests.support.table import GUILD, NOW, STARTER, advance, board, configure, finish, start

GAME = rated_game(7, rating=1637)
ELSEWHERE = GUILD + 1
DAY = 86400


@pytest.fixture
def run(database):
    return database.run_now


def is_ranked(run, round_, member, now=NOW):
    return run(rounds.guess, round_.id, member, f"m{member}", round_.answer, now)[1].ranked


def test_a_game_is_refused_only_in_play_and_whoever_asked_before_is_unranked(run, submit):
    submit(1, GAME)
    assert not run(secrecy.note_asked_about, GAME, 3)
    round_ = start(run)
    assert not is_ranked(run, round_, 3)
    assert run(secrecy.note_asked_about, GAME, 2)
    finish(run, round_)
    assert not run(secrecy.note_asked_about, GAME, 2)


def test_finding_the_secret_game_by_being_refused_earns_nothing(run, submit):
    submit(1, GAME)
    round_ = start(run)
    assert run(secrecy.note_asked_about, GAME, 2)
    run(deletion.forget_member, 2)
    assert [is_ranked(run, round_, member) for member in (2, 3)] == [False, True]
    finish(run, round_)
    assert set(board(run)) == {"m3", "The model"}


def test_submitting_the_game_in_play_is_remembered_after_a_cancel(run, database, scorer, submit):
    stock(database, scorer, GAME)
    round_ = start(run)
    assert not submit(2, GAME)
    run(rounds.end_series, round_.series.id, NOW)
    round_ = start(run, ELSEWHERE)
    assert [is_ranked(run, round_, member) for member in (2, 3)] == [False, True]


def test_every_band_gets_the_same_reply_whatever_is_queued(run, submit):
    submit(1, GAME)
    for band in ((500, 1400), (1400, 1800), (1800, 3000)):
        with pytest.raises(pool.NoGameError, match="fits those options"):
            start(run, band=band)
    assert start(run).answer == 1637


def test_a_game_that_a_band_has_found_is_never_ranked(run, database, scorer):
    stock(database, scorer, GAME)
    run(rounds.end_series, start(run, band=(1400, 1800)).series.id, NOW)
    with pytest.raises(pool.NoGameError):
        start(run, ELSEWHERE)


def test_an_answer_learnt_in_ones_own_server_is_unranked_in_another(run, database, scorer):
    stock(database, scorer, GAME)
    finish(run, start(run, ELSEWHERE, starter=2))
    round_ = start(run)
    assert [is_ranked(run, round_, member) for member in (2, 3)] == [False, True]
    result, _ = run(results.result_of, finish(run, round_).id)
    assert [(each.member, each.points) for each in result.unranked] == [(2, None)]
    assert "m2" not in board(run) and run(boards.record_of, GUILD, 2).rounds == []


def test_a_replayed_game_comes_from_servers_with_no_member_in_common(run, database, scorer):
    stock(database, scorer, count=6)
    played = [finish(run, start(run, 10 + each, starter=1 + bool(each))) for each in range(6)]
    assert start(run, starter=2).game == played[0].game


def test_practice_spares_the_fresh_games(run, database, scorer):
    stock(database, scorer, count=6)
    spent = finish(run, start(run)).game
    for member in range(20, 25):
        round_ = run(rounds.start, PRACTICE, ELSEWHERE, None, member, Options(), NOW)
        run(rounds.guess, round_.id, member, "a", 1500, NOW)
        assert round_.game == spent


def test_servers_share_a_daily_game_and_revealing_it_at_home_earns_nothing(run, database, scorer):
    stock(database, scorer, count=3)
    for guild in (GUILD, ELSEWHERE):
        configure(run, guild=guild, daily_time=time(12), daily_channel=guild)
    advance(run, now := NOW + DAY)
    here, there = (run(daily.open_game, guild) for guild in (GUILD, ELSEWHERE))
    assert here.game == there.game and is_ranked(run, here, 2, now)
    run(rounds.reveal_early, there.id, now, 3)
    assert [is_ranked(run, here, member, now) for member in (3, 4)] == [False, True]


@pytest.mark.parametrize(("seconds", "names"), [(59, set()), (60, {f"m{STARTER}", "The model"})])
def test_a_round_revealed_early_counts_only_after_a_fair_time(run, submit, seconds, names):
    submit(1, GAME)
    round_ = start(run)
    is_ranked(run, round_, round_.series.starter)
    run(rounds.reveal_early, round_.id, NOW + seconds)
    assert set(board(run)) == names


@pytest.mark.parametrize(
    ("from_site", "approved", "options", "counts"),
    [
        (True, False, {}, True),
        (False, False, {}, False),
        (False, True, {}, True),
        (True, False, {"seconds": 15}, False),
        (True, False, {"seconds": 60}, True),
        (True, False, {"secluded": True}, False),
    ],
)
def test_a_round_says_beforehand_whether_it_counts(
    run, submit, from_site, approved, options, counts
):
    submit(1, GAME, from_site=from_site)
    if approved:
        run(submissions.approve, GUILD, 1)
    round_ = start(run, starter=2, **options)
    assert (counting.beforehand(round_) == ["Counts for the leaderboards."]) is counts
    is_ranked(run, round_, 2)
    result, _ = run(results.result_of, finish(run, round_).id)
    assert bool(counting.afterwards(result)) is not counts
    assert [bool(board(run, span)) for span in ("week", "season", "all")] == [counts] * 3


def test_a_short_length_that_the_server_chose_counts(run, submit):
    submit(1, GAME)
    configure(run, round_seconds=30)
    assert start(run, seconds=30).unfair is None


def test_a_scheduled_series_passes_over_unchecked_ratings(run, submit):
    submit(1, rated_game(1, rating=1001), from_site=False)
    submit(1, GAME)
    assert start(run, starter=None, rounds=3).answer == 1637


def test_the_stock_grows_with_demand(run):
    least = run(pool.shortfall, NOW).total()
    for minute in range(100):
        configure(run, guild=minute + 1, daily_time=time(minute // 60, minute % 60))
    assert least == 60 and run(pool.shortfall, NOW).total() >= 100


def test_pruning_keeps_what_is_in_play_or_submitted_and_old_boards(run, database, scorer, submit):
    stock(database, scorer, count=3)
    played, in_play = start(run), start(run, ELSEWHERE)
    is_ranked(run, played, 1)
    finish(run, played)
    submit(1, GAME)
    assert run(pool.prune, 0) == 0
    assert [run(pool.prune, 10 * NOW) for _ in range(2)] == [2, 0]
    assert run(rounds.view, in_play.id).report.ratings and "m1" in board(run)
    assert finish(run, start(run)).answer == 1637
    with pytest.raises(InputError, match="no new game"):
        start(run, 30)


def test_a_short_series_stays_off_the_boards_when_its_starter_is_forgotten(run, database, scorer):
    stock(database, scorer, count=2)
    first = finish(run, start(run, seconds=15, rounds=2))
    run(deletion.forget_member, STARTER)
    advance(run, first.deadline + 15)
    second = run(rounds.load, first.id + 1)
    assert second.unfair is first.unfair is Unfair.TOO_SHORT


@pytest.mark.parametrize("by_a_role", [True, False])
async def test_a_hidden_channel_counts_only_if_a_role_opens_it(club, database, scorer, by_a_role):
    stock(database, scorer, count=1)
    verified = club.guild.create_role("Verified")
    cy = club.guild.add_member(club.env.create_user("Cy"), roles=[verified])
    shown, hidden = (discord.PermissionOverwrite(view_channel=each) for each in (True, False))
    overwrites = {club.guild.default_role: hidden, verified if by_a_role else cy: shown}
    overwrites[club.bot.user] = shown
    club.channel = club.guild.create_text_channel("hidden", overwrites=overwrites)
    opening = await club.start_round(member=cy)
    assert ("Counts for" if by_a_role else "private channel") in opening.content
