"""What a round gives each member: a replay that fits it, the lessons, and their own result."""

import io
import textwrap
from datetime import date

import pytest
from PIL import Image, ImageSequence

from bot.features.rounds.service import rounds
from games.pgn.writing import write_pgn
from tests.support.gateway import nth_member
from tests.support.pool import stock
from tests.support.samples import rated_game, sans


async def my_result(member, reveal):
    response = (await member.click(reveal, label="My result")).response
    assert response.ephemeral
    return response.content


async def test_a_series_gives_each_their_result_and_ends_with_a_winner(club, database, scorer):
    stock(database, scorer, rated_game(1, rating=3300), rated_game(2, rating=3300))
    await club.manager.send(club.channel, "!season set at least 1 round")
    game = await club.start_round("best of 2")
    for nth, guesses in enumerate(((3200, 3000), (2900, 3300)), 1):
        for member, value in zip((club.ann, club.bob), guesses, strict=True):
            await club.guess(member, game, value)
        club.skip(120)
        last = await club.hears("the mean rating was", nth)
        club.skip(15)
        game = await club.hears("game 2 of 2: what is")
    first = club.said("the mean rating was")[0]
    about = (await club.manager.click(first, label="About the game")).response
    assert 1 <= about.content.count("\n• ") <= 3 and "What gave it away" in about.content
    assert about.ephemeral and about.attachments[0].filename == "guesselo.png"
    assert "Final score: Bob wins the series**\n🥇 Bob: 1308 points\n🥈 Ann: 1000" in last.content
    # Pressed late, it still tells what that round changed.
    early = await my_result(club.bob, first)
    for part in ("**3000**", "300 too low", "**308 points**, 2nd of 2", "You beat the model"):
        assert part in early
    assert "You join the season's board in **2nd** place, with a mean of 302" in early
    assert "up from 2nd to **1st**, with a mean of 418 (+116)" in await my_result(club.bob, last)
    assert "In this series you are 2nd" in await my_result(club.ann, last)
    assert "no guess" in await my_result(club.manager, last)


@pytest.mark.parametrize("stop", ["between games", "in a game", "for lack of games"])
async def test_a_series_that_stops_short_has_a_final_score(club, database, scorer, stop):
    seeds = [1] if stop == "for lack of games" else [1, 2]
    stock(database, scorer, *(rated_game(seed, rating=3300) for seed in seeds))
    await club.guess(club.bob, await club.start_round("best of 3"), 3300)
    club.skip(120)
    await club.hears("Score so far")
    if stop == "in a game":
        club.skip(15)
        await club.guess(club.ann, await club.hears("game 2 of 3: what is"), 3300)
    if stop == "for lack of games":
        club.skip(140)
    else:
        await club.ann.send(club.channel, "!cancel")
    ending = (await club.hears("ended early")).content
    assert "after 1 of 3 games**\n**Final score: Bob wins the series**\n🥇 Bob: 1000" in ending
    assert "Ann" not in ending and len(club.said("Final score")) == 1


async def test_a_series_cancelled_before_any_reveal_has_no_score(club, database, scorer):
    stock(database, scorer, count=1)
    await club.start_round("best of 3")
    await club.ann.send(club.channel, "!cancel")
    await club.hears("Nothing was scored")
    assert not club.said("ended early")


async def test_an_over_the_board_game_says_so_and_its_submitter_is_thanked(club):
    game = rated_game(rating=1900, over_the_board=True, played_on=date(2019, 5, 1))
    await club.bob.slash(club.channel, "submit", game=write_pgn(game))
    opening = await club.start_round("otb")
    assert "FIDE scale" in opening.content and "over the board" in opening.content
    assert str(club.bob.id) not in opening.content
    assert "FIDE rating" in str((await club.ann.click(opening, label="Guess")).modal)
    await club.ann.send(club.channel, "!reveal")
    reveal = await club.hears("the mean rating was 1940")
    assert f"Submitted by {club.bob.mention}" in reveal.content
    assert "March 2024" in (await club.ann.click(reveal, label="About the game")).response.content


async def test_a_long_game_fits_its_round_and_can_be_stepped_through(club, database, scorer):
    (game,) = stock(database, scorer, rated_game(plies=100))
    await club.ask(club.manager, "!settings round-length 30s")
    opening = await club.start_round()
    replay = Image.open(io.BytesIO(await opening.attachments[0].read()))
    lasts = sum(frame.info["duration"] for frame in ImageSequence.Iterator(replay)) / 1000
    assert 50 < lasts < await club.scalar("SELECT deadline - seen FROM rounds") == 80
    step = (await club.bob.click(opening, label="Step through")).response
    for label in ("+5", "+5", "◀", "−5"):
        step = (await club.bob.click(step, label=label)).response
    assert step.ephemeral and f"**[5. {sans(game)[8]}]**" in step.content
    listed = (await club.bob.click(step, label="All moves")).response.content
    assert [each for each in listed.split()[1:] if not each.endswith(".")] == sans(game)


async def test_a_crowds_reveal_fits_a_phone(club, database, scorer):
    stock(database, scorer, rated_game(plies=20))
    await club.start_round()
    for member in range(40):
        await club.app.run(rounds.guess, 1, nth_member(member), "Member", 1500 + member, club.now())
    club.skip(120)
    reveal = await club.hears("the mean rating was")
    lines_on_a_phone = sum(len(textwrap.wrap(each, 40)) for each in reveal.content.splitlines())
    assert lines_on_a_phone <= 10 and len(reveal.attachments) == 1
    about = (await club.ann.click(reveal, label="About the game")).response.content
    assert "15. Member" in about and "Real ratings" in about
