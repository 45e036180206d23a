from dataclasses import replace

import pytest

from bot.core.storage import deletion
from bot.features.pool.service import secrecy
from bot.features.pool.service.pool import NoGameError
from bot.features.rounds.rules.modes import PRACTICE
from bot.features.rounds.service import results, rounds
from bot.features.servers.rules.options import Options
from bot.features.submissions import service as submissions
from games.errors import InputError
from games.game import Player
from games.pgn.writing import write_pgn
from tests.support.messages import readable_text
from tests.support.pool import stock
from tests.support.samples import EXAMPLE, rated_game
from tests.support.table import GUILD, NOW, configure, finish, play, start


def test_a_game_is_known_again_with_its_moves_reordered_or_cut(run, submit):
    game = rated_game(plies=44, moves=EXAMPLE.moves[:44], evals=False)
    moves = list(game.moves)
    moves[12], moves[14] = moves[14], moves[12]
    reordered = replace(game, moves=tuple(moves), clocks=None)
    cut = replace(game, moves=game.moves[:41], clocks=None)
    # A reply that differed would tell what is queued.
    assert all([submit(1, game), submit(2, reordered), submit(3, cut)])
    assert len(run(submissions.queue, GUILD)) == 1
    run(deletion.forget_member, 2)
    round_ = start(run)
    with pytest.raises(InputError, match="You submitted"):
        run(rounds.guess, round_.id, 2, "b", 1500, NOW)
    for each in (reordered, cut, replace(reordered, moves=reordered.moves[:20])):
        assert run(secrecy.note_asked_about, each, 4)
    for other in (rated_game(2), replace(cut, moves=game.moves[:8])):
        assert not run(secrecy.note_asked_about, other, 4)


def test_cancelling_puts_a_submission_back_in_the_queue(run, submit):
    assert all(submit(1, rated_game(seed, rating=1000 + seed)) for seed in (1, 2))
    run(rounds.end_series, start(run).series.id, NOW)
    assert play(run).answer == 1002
    again = start(run)
    assert again.answer == 1001
    with pytest.raises(InputError, match="You submitted"):
        run(rounds.guess, again.id, 1, "a", 1001, NOW)


def test_practice_passes_over_a_game_that_is_also_queued(database, scorer, submit):
    (game,) = stock(database, scorer, rated_game())
    assert submit(1, game)
    with pytest.raises(NoGameError):
        database.run_now(rounds.start, PRACTICE, GUILD, None, 2, Options(), NOW)


def test_the_queue(run, submit):
    games = [rated_game(seed, rating=1000 + seed) for seed in range(4)]
    assert all(submit(1, game) for game in games[:3])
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
    assert not submit(2, games[2])
    finish(run, round_)
    assert run(results.result_of, round_.id)[0].guesses == []


def test_with_approval_on_a_submission_waits_for_a_host(database, submit):
    run = database.run_now
    configure(run, approve_submissions=True)
    for seed in (1, 2):
        submit(1, rated_game(seed, rating=1000 + seed))
    with pytest.raises(NoGameError):
        start(run)
    with pytest.raises(InputError, match="not in the queue"):
        run(submissions.approve, GUILD + 1, 2)
    run(submissions.approve, GUILD, 2)
    assert start(run).answer == 1002


async def test_a_pgn_keeps_its_names_and_ratings_only_if_its_site_has_the_game(club, sites):
    made_up = rated_game(1, 30, white=Player("RudeWord", 2222), black=Player("Other", 2222))
    real = rated_game(2, 30, rating=1400)
    sites.add(real)
    for game in (made_up, replace(real, white=made_up.white)):
        # Both claim to be the real game.
        text = write_pgn(game).replace("lichess.org/", f"lichess.org/{real.lichess_id}")
        file = ("a.pgn", f'[Opening "RudeWord"]\n{text}'.encode())
        reply = (await club.ann.slash(club.channel, "submit", file=file)).response.content
        assert ("White and Black" in reply) is (game is made_up)
    listed = [await club.ask(each, "!queue") for each in (club.bob, club.manager)]
    assert all("unless approved" in each.content and "<@" not in each.content for each in listed)
    for nth, (says, answer) in enumerate((("Just for fun", 2222), ("Counts for", 1400)), 1):
        opening = await club.start_round(member=club.bob)
        assert says in opening.content
        await club.guess(club.bob, opening, answer)
        club.skip(600)
        reveal = await club.hears("the mean rating was", nth)
        assert f"was {answer}" in reveal.content
        assert "RudeWord" not in await readable_text(reveal) + await readable_text(opening)
        shown = (await club.app.run(rounds.view, nth)).report.game
        assert shown.white.name == (None, "AmberHeron2")[nth - 1] and "Rude" not in repr(shown)
