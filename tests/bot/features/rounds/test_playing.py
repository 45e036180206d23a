import pytest

from bot.features.pool.service.pool import NoGameError
from bot.features.rounds.rules.points import points
from bot.features.rounds.service import results, rounds
from bot.features.seasons.rules.seasons import Terms
from bot.features.seasons.service import boards, seasons
from games.errors import InputError
from tests.support.pool import stock
from tests.support.samples import rated_game
from tests.support.table import GUILD, NOW, advance, board, configure, finish, play, start


def test_the_deadline_holds_without_the_dispatcher_and_scoring_happens_once(run):
    round_ = start(run, seconds=60)
    run(rounds.guess, round_.id, 1, "a", 1500, NOW + 59)
    with pytest.raises(InputError, match="closed"):
        run(rounds.guess, round_.id, 1, "a", 1600, NOW + 60)
    for _ in range(2):
        advance(run, NOW + 60)
        run(rounds.close, round_.id, NOW + 61)
    assert (board(run)["a"].rounds, board(run)["a"].points) == (1, points(1500 - round_.answer))


def test_skill_beats_both_volume_and_one_lucky_guess(run, database, scorer):
    stock(database, scorer, *(rated_game(seed) for seed in range(50, 54)))
    play(run, s=80, v=260, k=0)
    for count in range(11):
        play(run, v=260, **({"s": 80} if count < 4 else {}))
    ranks = {name: row.rank for name, row in board(run).items()}
    assert ranks["s"] < min(ranks["k"], ranks["v"])
    assert board(run)["v"].points > board(run)["s"].points


def test_the_model_is_compared_only_on_the_members_rounds(run):
    played, _ = play(run, a=30), play(run, b=30)
    record = run(boards.record_of, GUILD, ord("a"))
    assert record.mean_errors == (30, abs(played.model - played.answer))
    assert board(run)["The model"].rounds == 2


def test_periods_and_voiding(run):
    play(run, a=10)
    run(seasons.start_next, GUILD, 1, Terms(), NOW)
    later = NOW + 8 * 86400
    before = board(run)
    second = play(run, later, a=20, b=5)
    assert [board(run, span, later)["a"].rounds for span in ("week", "season", "all")] == [1, 1, 2]
    with pytest.raises(InputError, match="no round"):
        run(rounds.void, GUILD + 1, second.id, later)
    run(rounds.void, GUILD, second.id, later)
    assert board(run) == before and board(run, "season") == {}
    with pytest.raises(InputError, match="is void"):
        run(rounds.void, GUILD, second.id, later)


def test_no_repeats_in_a_server_and_no_game_in_two_places_at_once(run):
    elsewhere = start(run, guild=6)
    games = {play(run).game for _ in range(7)}
    assert len(games) == 7 and elsewhere.game not in games
    with pytest.raises(NoGameError):
        start(run)
    finish(run, elsewhere)
    assert start(run).game == elsewhere.game


def test_a_band_binds_the_game_and_the_model_on_the_servers_scale(run):
    configure(run, scale="chesscom")
    round_ = start(run, band=(1700, 2400))
    assert round_.scale == "chesscom"
    assert 1700 <= round_.answer <= 2400 and 1700 <= round_.model <= 2400


def test_fresh_games_come_before_those_that_another_server_has_seen(run):
    seen = {finish(run, start(run, guild=6)).game for _ in range(4)}
    assert not seen & {play(run).game for _ in range(4)}
    assert play(run).game in seen


def test_a_banded_round_counts_only_in_its_series(run):
    round_ = start(run, band=(1200, 1700), rounds=2)
    run(rounds.guess, round_.id, 1, "a", round_.answer, NOW)
    result, _ = run(results.result_of, finish(run, round_).id)
    assert (result.totals[0].name, result.totals[0].points) == ("a", 1000)
    assert board(run) == {} and run(boards.record_of, GUILD, 1).rounds == []


def test_equal_misses_share_a_place(run):
    result, _ = run(results.result_of, play(run, a=5, b=30, c=-30, d=90).id)
    assert [result.place_of(each) for each in result.closest("discord")] == [1, 2, 2, 4]
