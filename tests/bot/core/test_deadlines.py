"""Discord and Twitch, sending a byte at a time. The sites' deadlines are tested with them."""

import asyncio

import aiohttp
import discord
import pytest

from bot.discord.running import point_at_configured_discord
from bot.features.shows.pages import twitch as twitch_client
from tests.support.processes import until


async def test_a_request_to_discord_has_a_deadline(settings, sites, monkeypatch):
    monkeypatch.setattr(aiohttp.client, "DEFAULT_TIMEOUT", aiohttp.client.DEFAULT_TIMEOUT)
    monkeypatch.setattr(discord.http.Route, "BASE", discord.http.Route.BASE)
    changes = {"discord_api_url": sites.url, "discord_gateway_url": None, "guesselo_timeout": 0.1}
    point_at_configured_discord(settings.model_copy(update=changes))
    sites.faults = ["drip body"]
    async with asyncio.timeout(30), discord.Client(intents=discord.Intents.none()) as client:
        with pytest.raises(TimeoutError):
            await client.login("token")


async def test_a_frame_from_twitch_has_a_deadline(twitch, monkeypatch):
    monkeypatch.setattr(twitch_client, "_HEARTBEAT_SECONDS", 0.3)
    chat = twitch_client.Chat(twitch.url, "streamer", print, print, lambda: None)
    listening = asyncio.create_task(chat.run())
    await until(lambda: twitch.joins)
    async with asyncio.timeout(30):
        await twitch.drip()
    await until(lambda: twitch.joins > 1)
    listening.cancel()
    await asyncio.wait([listening])
