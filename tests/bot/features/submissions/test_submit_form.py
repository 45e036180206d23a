"""`/submit`'s form, whose box holds 4,000 characters."""

from games.pgn.writing import write_pgn
from tests.support.samples import rated_game

LONG = write_pgn(rated_game(3, 120))


async def submit(club, **values):
    opened = await club.ann.slash(club.channel, "submit")
    answer = (await club.ann.submit_modal(opened, values)).response
    assert answer.ephemeral
    return answer.content


async def test_a_cut_game_is_never_queued_and_its_file_is(club):
    assert len(LONG) > 4000
    assert "form was empty" in await submit(club)
    assert "cuts a paste at 4,000" in await submit(club, game=LONG[:4000])
    cut_elsewhere = LONG[: LONG.index(" 30. ")]
    assert "looks cut short" in await submit(club, game=cut_elsewhere)
    assert await club.scalar("SELECT count(*) FROM pool") == 0

    file = ("game.pgn", LONG.encode())
    assert "is in the queue" in await submit(club, game=LONG[:4000], file=file)
    await submit(club, file=file)
    assert await club.scalar("SELECT count(*) FROM pool") == 1
    assert "is in the queue" in await submit(club, game=write_pgn(rated_game(4)))
