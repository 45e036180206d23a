import discord
import pytest
from discord.gateway import DiscordWebSocket

from bot.back_off import BackOff
from bot.discord import outages, replies
from bot.discord.running import point_at_configured_discord
from bot.service import dispatcher, outbox
from tests.support.loopback_bot import Bot


@pytest.fixture
def bot(settings, gateway, monkeypatch):
    # These are global, so they are put back afterwards.
    monkeypatch.setattr(discord.http.Route, "BASE", discord.http.Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    monkeypatch.setattr(outbox, "_RETRY_SECONDS", 0.05)
    monkeypatch.setattr(outbox, "_BACK_OFF", BackOff(0.05, 1))
    monkeypatch.setattr(dispatcher, "_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(dispatcher, "_BACK_OFF", BackOff(0.02, 1))
    for module in (outages, replies):
        monkeypatch.setattr(module, "_BACK_OFF", BackOff(0.05, 1))
    urls = {name.lower(): value for name, value in gateway.env.items() if name.endswith("URL")}
    point_at_configured_discord(settings.model_copy(update=urls))
    return Bot(settings)
