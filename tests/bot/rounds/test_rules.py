from dataclasses import replace
from datetime import UTC, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rounds import daily, results, rules, standings, submissions
from bot.rounds.dispatcher import advance
from bot.rounds.options import Options, parse_options
from bot.rounds.points import parse_guess, points
from bot.rounds.pool import NoGameError
from bot.rounds.records import guesses_in, round_by_id, rounds_where
from bot.storage import guilds, privacy
from bot.storage.guilds import GuildSettings
from games.errors import InputError
from games.game import Player
from tests.support.pool import stock
from tests.support.samples import EXAMPLE, rated_game
from workers.jobs import ScoreJob

GUILD, NOW = 5, 1_800_000_000


@pytest.fixture
def run(database, scorer):
    stock(database, scorer, count=8)
    return database.run_now


def start(run, guild=GUILD, now=NOW, **options):
    return run(rules.start, "round", guild, 1, 9, Options(**options), now)


def play(run, now=NOW, **misses):
    """A round in which members, named by one letter, miss by so much."""
    round_ = start(run, now=now)
    for name, miss in misses.items():
        run(rules.guess, round_.id, ord(name), name, round_.answer + miss, now)
    return run(rules.reveal, round_.id, now)


def board(run, span="all", now=NOW):
    return {row.name: row for row in run(standings.board, GUILD, span, 0, now).rows}


def test_points():
    assert [points(each) for each in (0, -100, 200, 400)] == [1000, 800, 500, 200]


@given(st.integers(0, 3400))
def test_points_fall_smoothly(error):
    assert 0 <= points(error) - points(error + 1) <= 4


@pytest.mark.parametrize(
    "text", ["1450", " 1,450 ", "1.450", "1 450", "~1450", "1450 Elo", "1.45k", "１４５０"]
)
def test_guesses_as_people_type_them(text):
    assert parse_guess(text) == 1450


@pytest.mark.parametrize("text", ["", "14", "99999", "-1450", "1450.5", "1400-1500", "0k", "9k"])
def test_what_is_no_guess(text):
    with pytest.raises(InputError):
        parse_guess(text)


def test_options_in_any_order():
    assert parse_options("Best of 3, 2 min 1200–1600 BLITZ") == Options(
        "blitz", (1200, 1600), 120, 3
    )
    assert parse_options("speed:rapid 2000+ bo5") == Options("rapid", (2000, 3500), None, 5)
    for wrong in ("blizt", "1500-1510", "bo0", "5s", "blitz rapid"):
        with pytest.raises(InputError):
            parse_options(wrong)


def test_the_deadline_holds_without_the_dispatcher_and_scoring_happens_once(run):
    round_ = start(run, seconds=60)
    run(rules.guess, round_.id, 1, "a", 1500, NOW + 59)
    with pytest.raises(InputError, match="closed"):
        run(rules.guess, round_.id, 1, "a", 1600, NOW + 60)
    for _ in range(2):
        run(advance, NOW + 60)
        run(rules.reveal, round_.id, NOW + 61)
    assert (board(run)["a"].rounds, board(run)["a"].points) == (1, points(1500 - round_.answer))


def test_skill_beats_both_volume_and_one_lucky_guess(run, database, scorer):
    stock(database, scorer, *(rated_game(seed) for seed in range(50, 54)))
    play(run, s=80, v=260, k=0)
    for count in range(11):
        play(run, v=260, **({"s": 80} if count < 3 else {}))
    ranks = {name: row.rank for name, row in board(run).items()}
    assert ranks["s"] < min(ranks["k"], ranks["v"])
    assert board(run)["v"].points > board(run)["s"].points


def test_the_model_is_compared_only_on_the_members_rounds(run):
    played, _ = play(run, a=30), play(run, b=30)
    record = run(results.record_of, GUILD, ord("a"))
    assert record.mean_errors == (30, abs(played.model - played.answer))
    assert board(run)["The model"].rounds == 2


def test_periods_and_voiding(run):
    play(run, a=10)
    run(guilds.start_season, GUILD)
    later = NOW + 8 * 86400
    before = board(run)
    second = play(run, later, a=20, b=5)
    assert [board(run, span, later)["a"].rounds for span in ("week", "season", "all")] == [1, 1, 2]
    with pytest.raises(InputError, match="no round"):
        run(rules.void, GUILD + 1, second.id)
    run(rules.void, GUILD, second.id)
    assert board(run) == before and board(run, "season") == {}
    with pytest.raises(InputError, match="is void"):
        run(rules.void, GUILD, second.id)


def test_no_repeats_in_a_server_and_no_game_in_two_places_at_once(run):
    elsewhere = start(run, guild=6)
    games = {play(run).game for _ in range(7)}
    assert len(games) == 7 and elsewhere.game not in games
    with pytest.raises(NoGameError):
        start(run)
    run(rules.reveal, elsewhere.id, NOW)
    assert start(run).game == elsewhere.game


def test_a_band_binds_the_game_and_the_model_on_the_servers_scale(run):
    run(guilds.save_settings, GUILD, GuildSettings(scale="chesscom"))
    round_ = start(run, band=(1700, 2400))
    assert round_.scale == "chesscom"
    assert 1700 <= round_.answer <= 2400 and 1700 <= round_.model <= 2400


def test_fresh_games_come_before_those_that_another_server_has_seen(run):
    seen = {run(rules.reveal, start(run, guild=6).id, NOW).game for _ in range(4)}
    assert not seen & {play(run).game for _ in range(4)}
    assert play(run).game in seen


def test_a_banded_round_counts_only_in_its_series(run):
    round_ = start(run, band=(1200, 1700), rounds=2)
    run(rules.guess, round_.id, 1, "a", round_.answer, NOW)
    result = run(results.result_of, run(rules.reveal, round_.id, NOW))
    assert (result.series[0].name, result.series[0].points) == ("a", 1000)
    assert board(run) == {} and run(results.record_of, GUILD, 1).rounds == []


@pytest.fixture
def submit(run, scorer):
    def submit(member, game):
        report = scorer.score(ScoreJob(game=game, engine=False))
        return run(submissions.submit, GUILD, member, game, report)

    return submit


def test_a_game_is_known_again_with_its_moves_reordered_or_cut(run, submit):
    game = rated_game(plies=44, moves=EXAMPLE.moves[:44], evals=False)
    moves = list(game.moves)
    moves[12], moves[14] = moves[14], moves[12]
    reordered = replace(game, moves=tuple(moves), clocks=None)
    cut = replace(game, moves=game.moves[:41], clocks=None)
    assert [submit(1, game), submit(2, reordered), submit(3, cut)] == [1, None, None]
    run(privacy.forget_member, 2)
    round_ = start(run)
    with pytest.raises(InputError, match="You submitted"):
        run(rules.guess, round_.id, 2, "b", 1500, NOW)
    for each in (reordered, cut, replace(reordered, moves=reordered.moves[:20])):
        with pytest.raises(InputError, match="in a round"):
            run(rules.check_not_in_play, each)
    for other in (rated_game(2), replace(cut, moves=game.moves[:8])):
        run(rules.check_not_in_play, other)


def test_cancelling_puts_a_submission_back_in_the_queue(run, submit):
    assert [submit(1, rated_game(seed, rating=1000 + seed)) for seed in (1, 2)] == [1, 2]
    run(rules.end_series, start(run).series)
    assert play(run).answer == 1002
    again = start(run)
    assert again.answer == 1001
    with pytest.raises(InputError, match="You submitted"):
        run(rules.guess, again.id, 1, "a", 1001, NOW)


def test_practice_passes_over_a_game_that_is_also_queued(database, scorer):
    (game,) = stock(database, scorer, rated_game())
    report = scorer.score(ScoreJob(game=game, engine=False))
    assert database.run_now(submissions.submit, GUILD, 1, game, report) == 1
    with pytest.raises(NoGameError):
        database.run_now(rules.start, "practice", GUILD, None, 2, Options(), NOW)


def test_the_queue(run, submit):
    games = [rated_game(seed, rating=1000 + seed) for seed in range(4)]
    assert [submit(1, game) for game in games[:3]] == [1, 2, 3]
    with pytest.raises(InputError, match="the limit"):
        submit(1, games[3])
    with pytest.raises(InputError, match="engine account"):
        submit(2, rated_game(white=Player("Maia", 1500, "BOT")))
    with pytest.raises(InputError, match="rating is outside"):
        submit(2, rated_game(rating=9000))
    with pytest.raises(InputError, match="over the board"):
        submit(2, rated_game(over_the_board=True))
    run(submissions.move, GUILD, 3, 1)
    run(submissions.skip, GUILD, 2)
    round_ = start(run)
    assert round_.answer == 1002 and len(run(submissions.queue, GUILD)) == 1
    run(privacy.forget_member, 1)
    with pytest.raises(InputError, match="You submitted"):
        run(rules.guess, round_.id, 1, "a", 1002, NOW)
    # Submitting the game in play shows that one knows it.
    run(rules.guess, round_.id, 2, "b", 1002, NOW)
    assert submit(2, games[2]) is None
    run(rules.reveal, round_.id, NOW)
    assert run(guesses_in, round_.id) == []


@pytest.mark.parametrize(
    ("first_day", "utc_times"),
    [
        ((2027, 3, 27), ["27 01:30", "28 01:30", "29 00:30"]),  # 02:30 is skipped on the 28th.
        ((2027, 10, 30), ["30 00:30", "31 00:30", "01 01:30"]),  # 02:30 comes twice on the 31st.
    ],
)
def test_one_daily_game_a_day_across_daylight_saving(run, first_day, utc_times):
    begin = datetime(*first_day, tzinfo=UTC).timestamp()
    settings = GuildSettings(time_zone="Europe/Berlin", daily_time=time(2, 30), daily_channel=1)
    run(daily.configure, GUILD, settings, begin)
    for step in range(2 * 70):
        run(advance, begin + step * 1800)
    opened = run(lambda db: [row[0] for row in db.execute("SELECT opened FROM rounds ORDER BY id")])
    assert [f"{datetime.fromtimestamp(each, UTC):%d %H:%M}" for each in opened] == utc_times


def test_streaks_survive_downtime_and_a_changed_time_gives_no_second_game(run):
    noon = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
    run(daily.configure, GUILD, GuildSettings(daily_time=time(12), daily_channel=1), noon - 1)
    for day, members in ((0, [1, 2]), (1, [1]), (5, [1, 2])):
        run(advance, noon + day * 86400)
        for member in members:
            run(rules.guess, run(daily.latest, GUILD).id, member, "a", 1500, noon + day * 86400)
    assert [run(daily.streak, GUILD, member) for member in (1, 2, 3)] == [3, 1, 0]
    run(
        daily.configure,
        GUILD,
        GuildSettings(daily_time=time(18), daily_channel=1),
        noon + 5 * 86400,
    )
    run(advance, noon + 5.3 * 86400)
    assert len(run(rounds_where, "day IS NOT NULL")) == 3


def test_an_earlier_daily_time_leaves_one_game_open(run):
    noon = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
    for hour, now in ((12, noon - 1), (9, noon + 1)):
        run(daily.configure, GUILD, GuildSettings(daily_time=time(hour), daily_channel=1), now)
        run(advance, now + 1)
    run(advance, noon + 21 * 3600)
    assert [each.state for each in run(rounds_where, "1 ORDER BY day")] == ["revealed", "open"]


def test_a_server_is_deleted_only_after_the_grace_period(run):
    round_ = play(run, a=1)
    run(privacy.note_present, [], NOW)
    run(privacy.note_joined, GUILD)
    run(advance, NOW + 30 * 86400)
    run(privacy.note_left, GUILD, NOW)
    run(advance, NOW + 6 * 86400)
    assert run(round_by_id, round_.id) and board(run)
    run(advance, NOW + 8 * 86400)
    for table in ("series", "rounds", "guesses", "standings"):
        assert (
            run(lambda db, table=table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
            == 0
        )
