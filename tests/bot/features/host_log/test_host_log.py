import pytest

from bot.features.host_log import service as host_log
from games.pgn.writing import write_pgn
from tests.support.samples import rated_game


@pytest.fixture
async def log(club):
    channel = club.guild.create_text_channel("log")
    await club.manager.send(club.channel, f"!settings log {channel.mention}")
    return channel


async def lines(club, log):
    await club.env.settle()
    await club.settled()
    return [each.content for each in log.history()]


async def test_it_tells_what_was_set_submitted_and_broken_until_it_is_off(club, log):
    games = club.guild.create_text_channel("games")
    await club.manager.send(games, "!settings daily 12:00")
    await club.ann.slash(club.channel, "submit", game=write_pgn(rated_game(plies=40)))
    await club.bot.get_channel(games.id).delete()
    await lines(club, log)
    await club.manager.send(club.channel, "!settings log off")
    await club.manager.send(club.channel, "!settings cooldown 5m")
    on, daily, submitted, broken, off = await lines(club, log)
    assert club.manager.mention in on and f"12:00 in {games.mention}" in daily
    assert f"||{club.ann.mention}||" in submitted and "deleted" in broken and "off" in off
    assert not club.guild.owner.dm_channel.history()
    assert await club.scalar("SELECT count(*) FROM host_log") == 0


async def test_a_log_that_is_deleted_is_told_elsewhere_and_keeps_nothing(club, log):
    await club.bot.get_channel(log.id).delete()
    await club.app.run(host_log.note, club.guild.id, "Something happened.", club.now())
    await club.env.settle()
    await club.settled()
    (notice,) = club.guild.owner.dm_channel.history()
    assert "I cannot post the log" in notice.content
    assert await club.scalar("SELECT count(*) FROM host_log") == 0
