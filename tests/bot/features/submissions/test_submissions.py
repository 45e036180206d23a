from dataclasses import replace

import pytest

from bot.core.storage import deletion
from bot.features.pool.service import pool
from bot.features.pool.service.pool import NoGameError
from bot.features.rounds.rules.modes import PRACTICE
from bot.features.rounds.service import results, rounds
from bot.features.servers.rules.options import Options
from bot.features.submissions import service as submissions
from games.errors import InputError
from games.game import Player
from tests.support.pool import stock
from tests.support.samples import EXAMPLE, rated_game
from tests.support.table import GUILD, NOW, finish, play, start


def test_a_game_is_known_again_with_its_moves_reordered_or_cut(run, submit):
    game = rated_game(plies=44, moves=EXAMPLE.moves[:44], evals=False)
    moves = list(game.moves)
    moves[12], moves[14] = moves[14], moves[12]
    reordered = replace(game, moves=tuple(moves), clocks=None)
    cut = replace(game, moves=game.moves[:41], clocks=None)
    assert [submit(1, game), submit(2, reordered), submit(3, cut)] == [1, None, None]
    run(deletion.forget_member, 2)
    round_ = start(run)
    with pytest.raises(InputError, match="You submitted"):
        run(rounds.guess, round_.id, 2, "b", 1500, NOW)
    for each in (reordered, cut, replace(reordered, moves=reordered.moves[:20])):
        assert run(pool.note_asked_about, each, 4)
    for other in (rated_game(2), replace(cut, moves=game.moves[:8])):
        assert not run(pool.note_asked_about, other, 4)


def test_cancelling_puts_a_submission_back_in_the_queue(run, submit):
    assert [submit(1, rated_game(seed, rating=1000 + seed)) for seed in (1, 2)] == [1, 2]
    run(rounds.end_series, start(run).series.id, NOW)
    assert play(run).answer == 1002
    again = start(run)
    assert again.answer == 1001
    with pytest.raises(InputError, match="You submitted"):
        run(rounds.guess, again.id, 1, "a", 1001, NOW)


def test_practice_passes_over_a_game_that_is_also_queued(database, scorer, submit):
    (game,) = stock(database, scorer, rated_game())
    assert submit(1, game) == 1
    with pytest.raises(NoGameError):
        database.run_now(rounds.start, PRACTICE, GUILD, None, 2, Options(), NOW)


def test_the_queue(run, submit):
    games = [rated_game(seed, rating=1000 + seed) for seed in range(4)]
    assert [submit(1, game) for game in games[:3]] == [1, 2, 3]
    with pytest.raises(InputError, match="the limit"):
        submit(1, games[3])
    with pytest.raises(InputError, match="engine account"):
        submit(2, rated_game(white=Player("Maia", 1500, "BOT")))
    with pytest.raises(InputError, match="rating is outside"):
        submit(2, rated_game(rating=9000))
    run(submissions.move, GUILD, 3, 1)
    run(submissions.skip, GUILD, 2)
    round_ = start(run)
    assert round_.answer == 1002 and len(run(submissions.queue, GUILD)) == 1
    run(deletion.forget_member, 1)
    with pytest.raises(InputError, match="You submitted"):
        run(rounds.guess, round_.id, 1, "a", 1002, NOW)
    # Submitting the game in play shows that one knows it.
    run(rounds.guess, round_.id, 2, "b", 1002, NOW)
    assert submit(2, games[2]) is None
    finish(run, round_)
    assert run(results.result_of, round_.id)[0].guesses == []
