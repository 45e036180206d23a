"""Seasons, the weekly schedule, the ladder and waiting rounds, on a clock that the test sets."""

from datetime import UTC, date, datetime, time

import pytest

from bot.core.storage import deletion
from bot.core.storage.database import MIGRATIONS, Connection
from bot.features.ladder import rules as ladder_rules
from bot.features.ladder import service as ladder
from bot.features.pool.service.pool import NoGameError
from bot.features.rounds.rules.wish import Wish
from bot.features.rounds.service import my_results, rounds, starting
from bot.features.seasons.rules.seasons import Length, Terms
from bot.features.seasons.service import boards, recaps, seasons
from bot.features.servers.rules.options import Options
from bot.features.servers.rules.weekly import Slot, WeeklySeries
from games.errors import InputError
from tests.support.gateway import CHANNEL
from tests.support.pool import stock
from tests.support.samples import rated_game
from tests.support.table import (
    GUILD,
    NOW,
    advance,
    column,
    configure,
    finish,
    place_after_one_round,
    play,
    start,
)

DAY = 86400
# NOW is 08:00 UTC on Friday 15 January 2027.
MONDAY_MORNING = datetime(2027, 1, 18, 9, tzinfo=UTC).timestamp()


def owed(run, kind):
    return column(run, f"SELECT subject FROM outbox WHERE kind = '{kind}' AND revision = 0")


def titles(run):
    return [(each.season.number, each.standing.name) for each in run(seasons.champions, GUILD, 9)]


def test_a_season_closes_once_at_local_midnight_and_an_empty_one_in_silence(run):
    run(
        seasons.set_terms,
        GUILD,
        CHANNEL,
        Terms("Cup", date(2027, 1, 15), Length(1, "week"), 1),
        NOW,
    )
    configure(run, time_zone="Asia/Tokyo")
    play(run, a=10, b=300)
    midnight = datetime(2027, 1, 15, 15, tzinfo=UTC).timestamp()
    advance(run, midnight - 1)
    assert titles(run) == []
    for now in (midnight, midnight + 1, midnight + 30 * DAY):
        advance(run, now)
    (closed,) = owed(run, "season-end")
    summary, following = run(seasons.closing, closed)
    assert [row.name for row in summary.podium] == ["a", "b"] and summary.season.name == "Cup"
    assert following.first_day == date(2027, 1, 16)
    current = run(seasons.numbered, GUILD, None)
    assert (current.number, current.last_day) == (3, date(2027, 2, 19))


def test_seasons_played_before_they_had_rows_have_champions(run):
    for winner in "ab":
        play(run, **{"a": 200, "b": 200, winner: 0})
        run(lambda db: db.execute("UPDATE guilds SET season = season + 1"))
    assert titles(run) == []
    upgrade = next(each for each in MIGRATIONS if "fair_seasons" in each.name).read_text()
    for statement in upgrade.split("least_rounds INTEGER;")[1].split(";")[:2]:
        run(Connection.execute, statement)
    assert titles(run) == [(2, "b"), (1, "a")]
    run(deletion.forget_member, ord("b"))
    assert titles(run) == [(2, "a"), (1, "a")]


def test_pages_hold_every_row_once_and_always_the_askers(run):
    members = {chr(ord("a") + each): 20 * (each // 2) for each in range(24)}  # Tied in pairs.
    place_after_one_round(run)
    round_ = play(run, **members)
    pages = [run(boards.leaderboard, GUILD, "all", 0, NOW, page) for page in range(4)]
    ranks = {row.name: row.rank for page in pages for row in page.rows}
    assert sorted(ranks.values()) == list(range(1, 26)) and pages[3] == pages[2]
    for name in members:
        assert run(my_results.my_result, round_.id, ord(name)).move.after.place == ranks[name]
    for page in (0, 2):
        for name in members:
            rows = run(boards.leaderboard, GUILD, "all", ord(name), NOW, page).rows
            assert [row.rank for row in rows if row.name == name] == [ranks[name]]


def test_the_weekly_post_is_owed_once_and_tells_its_own_week(run):
    configure(run, recap_channel=CHANNEL)
    close, wild = play(run, a=3, b=-40), play(run, a=500, b=700)
    play(run, a=900)  # One wild guess is no surprise to a crowd.
    play(run, MONDAY_MORNING - 3600, c=0)
    for now in (MONDAY_MORNING, MONDAY_MORNING + 60):
        advance(run, now)
    configure(run, MONDAY_MORNING + 60, time_zone="America/New_York")  # Monday morning comes again.
    advance(run, MONDAY_MORNING + DAY)
    (week,) = owed(run, "recap")
    recap = run(recaps.recap, GUILD, week)
    assert (recap.monday, recap.players, recap.server.rounds) == (date(2027, 1, 11), 2, 3)
    assert (recap.best.guess.name, recap.best.round.id) == ("a", close.id)
    assert (recap.surprise.round.id, recap.surprise.guess.guess) == (wild.id, wild.answer + 600)
    advance(run, MONDAY_MORNING + 15 * DAY)
    assert owed(run, "recap") == [week]


def test_the_weekly_series_waits_for_its_channel_and_is_skipped_when_far_too_late(run):
    def started():
        return len(column(run, "SELECT id FROM series WHERE mode = 'weekly'"))

    configure(run, weekly_series=WeeklySeries(Slot(4, time(20)), CHANNEL, Options(rounds=2)))
    due = NOW + 12 * 3600
    start(run, now=due - 60)
    advance(run, due)
    assert started() == 0
    for seconds in range(60, 600, 30):
        advance(run, due + seconds)
    assert started() == 1
    assert column(run, "SELECT state FROM rounds") == ["revealed"] * 3
    advance(run, due + 7 * DAY + 3601)
    assert started() == 1
    advance(run, due + 14 * DAY)
    assert started() == 2


def test_the_ladder_shows_only_servers_that_joined_and_rounds_with_a_crowd(
    run, submit, monkeypatch
):
    monkeypatch.setattr(ladder_rules, "FEWEST_ROUNDS", 2)

    def crowd_plays(guild, miss, size=3):
        round_ = start(run, guild)
        for member in range(guild % 997 * 100, guild % 997 * 100 + size):
            run(rounds.guess, round_.id, member, "a", round_.answer + miss, NOW)
        return finish(run, round_)

    def seen(now=NOW):
        return [(each.name, each.rounds) for each in run(ladder.seen_from, 7, now).ranked]

    exact = [crowd_plays(GUILD, 0) for _ in range(2)]
    crowd_plays(GUILD, 0, size=2)
    submit(1, rated_game(7))
    crowd_plays(GUILD, 0)
    for _ in range(2):
        crowd_plays(6, 5000)
    assert seen() == []
    run(ladder.join, 6, "Wild Guessers")
    run(ladder.join, GUILD, " St. Ives  Club ")
    assert seen() == seen(NOW + 31 * DAY) == [("St. Ives Club", 2), ("Wild Guessers", 2)]
    assert seen(NOW + 62 * DAY) == []
    for name, cause in (("wild guessers", "Another server"), ("discord.gg", "no link")):
        with pytest.raises(InputError, match=cause):
            run(ladder.join, 7, name)
    run(rounds.void, GUILD, exact[0].id, NOW)
    run(ladder.leave, 6)
    assert seen() == [] and run(ladder.seen_from, GUILD, NOW).own.rounds == 1


def ask(run, now, channel=CHANNEL, is_host=False, fetches=True):
    starter = 9 if channel == CHANNEL else 90 + channel  # A member may hold only one channel.
    wish = Wish(GUILD, channel, starter, Options(), now)
    return run(starting.start, wish, is_host=is_host, pool_fetches=fetches)


def test_the_cooldown_covers_the_server_and_spares_hosts(run):
    configure(run, cooldown_seconds=600)
    ask(run, NOW)
    with pytest.raises(InputError, match="in 9 minutes"):
        ask(run, NOW + 61, channel=2)
    assert ask(run, NOW + 600, channel=2) and ask(run, NOW + 601, channel=3, is_host=True)


def test_a_round_waits_for_the_pools_first_game_but_not_for_ever(database, scorer):
    run = database.run_now
    with pytest.raises(NoGameError):
        ask(run, NOW, fetches=False)
    assert ask(run, NOW) is None and ask(run, NOW + 1, channel=2) is None
    with pytest.raises(InputError, match="already waiting"):
        ask(run, NOW + 2)
    advance(run, NOW + 20)
    stock(database, scorer, count=1)
    advance(run, NOW + 40)
    assert column(run, "SELECT opened FROM rounds") == [NOW + 40]
    run(deletion.forget_member, 92)
    assert column(run, "SELECT starter FROM waiting_rounds") == [None]
    advance(run, NOW + starting.PATIENCE + 2)
    assert len(owed(run, "no-game")) == 1 and not column(run, "SELECT id FROM waiting_rounds")


def test_a_round_that_no_game_fits_stops_waiting_sooner(database, scorer):
    run, wish = database.run_now, Wish(GUILD, CHANNEL, 9, Options("classical"), NOW)
    assert run(starting.start, wish, is_host=False, pool_fetches=True) is None
    stock(database, scorer, count=1)
    for seconds, posts in ((40, 0), (50, 1)):
        advance(run, NOW + seconds)
        assert len(owed(run, "no-game")) == posts
