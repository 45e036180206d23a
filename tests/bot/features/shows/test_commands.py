import re

import aiohttp
import pytest

from games.pgn.writing import write_pgn
from tests.support.messages import readable_text
from tests.support.pool import stock
from tests.support.processes import free_port, until
from tests.support.samples import rated_game


@pytest.fixture
def settings(settings, twitch):
    return settings.model_copy(update={"guesselo_show_port": free_port(), "twitch_url": twitch.url})


async def test_a_show_in_a_server(club, database, scorer, twitch):
    (game,) = stock(database, scorer, rated_game(7, rating=1737))
    secrets = ("1737", "1713", "1761", game.white.name, game.black.name, game.lichess_id)
    await club.manager.slash(club.channel, "submit", game=write_pgn(rated_game(8, rating=999)))
    assert "Only hosts" in (await club.ask(club.ann, "!show start")).content
    started = (
        await club.manager.slash(
            club.channel, "host show start", games=1, twitch="streamer", delay=20
        )
    ).response
    overlay, host = re.findall(r"http://[^|]+", started.content)
    assert started.ephemeral
    await club.guess(club.ann, await club.hears("Locks when the host says"), 1700)
    club.skip(60)
    await until(lambda: twitch.joins)
    await twitch.chat((1, "Viewer", "1737"))
    async with aiohttp.ClientSession() as http, http.get(f"{overlay}/events") as events:
        async for line in events.content:
            if b'"twitch": 1, "discord": 1' in line:
                break
        for action in ("guess", "lock"):
            await http.post(f"{host}/{action}", json={"round": 1, "value": 1500})
        assert "Lock the round" in (await club.ask(club.manager, "!reveal")).content
        club.skip(21)
        await club.hears("Guesses are locked")
        for each in club.said():
            text = await readable_text(each)
            assert not [secret for secret in secrets if secret in text], text
        await http.post(f"{host}/reveal", json={"round": 1})
        # The host's own submission was passed over, so the host played blind.
        reveal = await club.hears("the mean rating was 1737")
        board = await club.ask(club.bob, "!leaderboard")
        rows = board.attachments[0].description
        assert "Ann" in rows and "Viewer" not in reveal.content + board.content + rows
        await club.manager.slash(club.channel, "host show revoke")
        assert b"Viewer" in await events.content.read()  # The open stream ends.
        assert [(await http.get(url)).status for url in (overlay, host)] == [404, 404]
