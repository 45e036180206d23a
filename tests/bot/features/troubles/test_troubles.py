"""A server changes under the bot's settings: a host is told once, and all resumes when mended."""

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.features.rounds.service import daily
from bot.features.seasons.store.seasons import Crown
from bot.features.servers.commands.settings import change_settings
from tests.support.pool import stock
from tests.support.processes import until


@pytest.fixture
async def games(club, database, scorer):
    """The channel of the daily game."""
    stock(database, scorer, count=4)
    channel = club.guild.create_text_channel("games")
    await club.manager.send(channel, "!settings daily 12:00")
    return channel


async def told(club):
    await club.env.settle()
    await club.settled()
    return [each.content for each in club.guild.owner.dm_channel.history()]


async def next_day(club):
    due = await club.scalar("SELECT max(next_daily) FROM guilds")
    await club.skip_to_daily()
    while await club.scalar("SELECT max(next_daily) FROM guilds") == due:
        pass
    await club.settled()


def openings(channel):
    return [each for each in channel.history() if "mean rating?" in each.content]


async def allow(club, channel, **permissions):
    backend, me = club.env.backend, club.bot.user.id
    allowed, denied = discord.PermissionOverwrite(**permissions).pair()
    backend.set_overwrite(channel.id, Overwrite(me, 1, allowed.value, denied.value))
    await club.env.settle()


async def test_a_lost_permission_is_told_once_and_todays_game_comes_when_it_is_back(club, games):
    await allow(club, games, send_messages=False)
    for _ in range(2):
        await next_day(club)
    (notice,) = await told(club)
    assert "the daily game" in notice and f"permissions in {games.mention}" in notice
    await allow(club, games, send_messages=True)
    await until(lambda: openings(games), 20)
    assert "⚠️" not in (await club.ask(club.manager, "!settings")).content
    await allow(club, games, attach_files=False)
    assert len(await told(club)) == 2


async def test_a_deleted_channel_costs_no_streak_and_its_game_moves(club, games):
    await next_day(club)
    await club.guess(club.ann, openings(games)[0], 1500)
    await next_day(club)
    await club.bot.get_channel(games.id).delete()
    (notice,) = await told(club)
    assert "deleted" in notice and "deleted" in (await club.ask(club.ann, "!settings")).content
    await club.manager.send(club.channel, "!settings daily 12:00")
    await club.hears("mean rating?")
    await next_day(club)
    assert await club.app.run(daily.streak, club.guild.id, club.ann.id) == 1
    assert len(await told(club)) == 1


async def test_a_refusal_that_nothing_foretold_is_told_in_a_channel_if_no_dm_goes(club, games):
    club.env.inject_error("POST", f"/channels/{games.id}/messages", status=403, times=2)
    club.env.inject_error("POST", "/users/@me/channels", status=403, times=None)
    for _ in range(3):
        await next_day(club)
    (notice,) = club.said("I cannot post the daily game")
    assert club.guild.owner.mention in notice.content and openings(games)
    assert await club.scalar("SELECT count(*) FROM troubles") == 0


async def test_the_bot_stays_restricted_when_its_only_channel_is_deleted(club):
    only = club.guild.create_text_channel("bots")
    await club.manager.send(club.channel, f"!settings channels {only.mention}")
    await club.bot.get_channel(only.id).delete()
    (notice,) = await told(club)
    assert "/settings channels" in notice
    assert "has been deleted" in (await club.ask(club.ann, "!season")).content
    await club.manager.send(club.channel, "!settings channels all")
    assert "Season 1" in (await club.ask(club.ann, "!season")).content


async def test_a_role_refused_for_want_of_two_factor_is_not_blamed_on_its_order(club, monkeypatch):
    role = club.guild.create_role("Champion")
    monkeypatch.setattr("bot.discord.roles.why_cannot_give", lambda *_: None)
    crown = Crown(club.ann.id, role.id)
    monkeypatch.setattr(
        "bot.features.seasons.service.seasons.plan_crowning", lambda *_: ([], crown)
    )
    club.env.inject_error("PUT", "/guilds/*/roles/*", status=403, code=60003)
    await change_settings(club.bot, club.guild.id, None, champion_role=role.id)
    await told(club)
    (notice,) = await told(club)
    assert "two-factor" in notice and "above" not in notice
