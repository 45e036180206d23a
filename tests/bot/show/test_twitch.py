"""Twitch's chat counts as connected only once Twitch confirms the channel."""

import asyncio

from bot.show import twitch as twitch_client
from bot.show.twitch import Chat
from tests.support.processes import until


async def test_only_a_channel_that_exists_is_connected(twitch, monkeypatch, caplog):
    monkeypatch.setattr(twitch_client, "_JOIN_SECONDS", 1)
    states = []
    chat = Chat(twitch.url, "misspelt", print, lambda: states.append(chat.connected))
    listening = asyncio.create_task(chat.run())
    await until(lambda: states)
    assert states == [False] and "did not confirm #misspelt" in caplog.text

    chat.channel = "streamer"
    await until(lambda: chat.connected)
    joins = twitch.joins
    await asyncio.sleep(1.1)
    assert chat.connected and twitch.joins == joins
    listening.cancel()
    await asyncio.wait([listening])
