import asyncio
import re
from datetime import UTC, datetime

import discord
import pytest
from discord import app_commands
from discord.ext import commands

from bot.features.pool.service.pool_stocker import PoolStocker
from tests.support.pool import stock
from tests.support.processes import until
from tests.support.samples import lichess_json, rated_game


async def test_a_new_server_is_welcomed_once_and_its_buttons_work(club, sites):
    guild = club.env.create_guild()
    closed = {guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    guild.create_text_channel("chess-rules", overwrites=closed)
    guild.create_text_channel("memes")
    club.channel = guild.create_text_channel("club-chess")
    ann = guild.add_member(club.env.create_user("Cy"))
    for _ in range(2):  # simcord announces a new server as one that is back from an outage.
        club.bot.dispatch("guild_join", club.bot.get_guild(guild.id))
        welcome = await club.hears("Hello!")
    example = (await ann.click(welcome, label="Score an example")).response
    assert "Kasparov" in example.content and example.attachments and example.ephemeral
    assert "Manage Server" in (await ann.click(welcome, label="Set up")).response.content

    sites.arenas["Arena001"] = [lichess_json(rated_game(7))]
    club.app.part(PoolStocker)._lichess = club.app.finder.sites.lichess
    assert "starts by itself" in (await ann.click(welcome, label="Play a round")).response.content
    await club.hears("mean rating?")
    assert len(club.said("Hello!")) == 1


@pytest.mark.parametrize("command", ["solo", "streak", "duel model", "duel {}"])
async def test_a_game_that_waits_for_the_pool_says_so(club, database, scorer, monkeypatch, command):
    def bob_sees(text):
        return any(text in each.content for each in club.channel.history(viewer=club.bob))

    async def fill_once_told():
        if not bob_sees("getting games ready") and not bob_sees("mean rating?"):
            return 0.02
        if not await club.scalar("SELECT count(*) FROM pool"):
            # On the database's own thread, since the bot's loops share its connection.
            await asyncio.wrap_future(database._thread.submit(stock, database, scorer, count=1))
        return 0.02

    monkeypatch.setattr(club.app.part(PoolStocker), "_lichess", club.app.finder.sites.lichess)
    monkeypatch.setattr(club.app.part(PoolStocker), "step", fill_once_told)
    offer = await club.ask(club.ann, f"!{command.format(club.bob.mention)}")
    await club.bob.click(offer, label=offer.components[0].children[0].label)
    await until(lambda: bob_sees("mean rating?"), 30)
    await club.settled()
    assert not bob_sees("getting games ready")


async def test_a_server_that_added_the_bot_while_it_was_down_is_welcomed(club):
    me = club.bot.get_guild(club.guild.id).me
    for hours_ago, welcomes in ((30, 0), (2, 1), (2, 1)):
        me.joined_at = datetime.fromtimestamp(club.now() - 3600 * hours_ago, UTC)
        club.bot.dispatch("ready")
        await club.env.settle()
        await club.settled()
        assert len(club.said("Hello!")) == welcomes


async def test_the_set_up_panel_saves_each_choice(club):
    daily, hosts = club.guild.create_text_channel("daily"), club.guild.create_role("Hosts")
    panel = (await club.manager.slash(club.channel, "setup", zone="kathmandu")).response
    assert panel.ephemeral and "Asia/Kathmandu" in panel.content
    await club.manager.click(panel, label="Turn the weekly post on")
    for menu, value in (
        ("time", "18:00"),
        ("channel", daily),
        ("zone", "Europe/Berlin"),
        ("role", hosts),
    ):
        await club.manager.select(panel, [value], custom_id=f"setup-{menu}")
    shown = (await club.ask(club.ann, "!settings show")).content
    for part in (f"18:00 in {daily.mention}", f"09:00 in {daily.mention}", "Berlin", hosts.mention):
        assert part in shown
    await club.manager.select(panel, ["off"], custom_id="setup-time")
    await club.manager.select(panel, [], custom_id="setup-role")
    assert "**Daily game:** off" in panel.content and "Manage Server only" in panel.content
    zones = await club.manager.autocomplete(club.channel, "setup", "zone", "new y")
    assert [each["value"] for each in zones] == ["America/New_York"]


async def test_every_command_and_option_is_described_and_has_an_example(club):
    slash, manual = list(club.bot.tree.walk_commands()), club.bot.manual
    for command in slash:
        for each in (command, *getattr(command, "parameters", ())):
            assert len(each.description.split()) > 1, f"/{command.qualified_name}: {each.name}"
    typed = {command.qualified_name: command for command in club.bot.walk_commands()}
    assert set(manual.examples) == set(typed)
    for (
        name,
        command,
    ) in club.bot.menu.slash.items():  # A group's fallback is typed as the group alone.
        is_fallback = isinstance(command, app_commands.Command) and command.parent
        wrapped = getattr(command, "wrapped", None) if is_fallback else None
        assert name in typed or isinstance(wrapped, commands.Group)
    for name, examples in manual.examples.items():
        assert examples and all(f"{each} ".startswith(f"{name} ") for each in examples)
        assert re.search(rf"[}}/]{name.split()[0]}\b", manual.overview()), name
    assert {*manual.notes, *manual.synonyms.values()} <= set(typed)


async def test_help_explains_a_word(club):
    for asked, parts in (
        ("", ["`!round`", "`/setup`"]),
        ("round", ["`!round blitz 90s best of 3`", "band", "1,000 points"]),
        ("/LB", ["`!leaderboard week`"]),
        ("settings", ["weekly-series", "champion-role"]),
        ("cooldown", ["`!settings cooldown 10m`"]),
        ("season strat", ["`!season start"]),
        ("points", ["1,000 points"]),
        ("@everyone zzz", ["no command", "`!round`"]),
    ):
        reply = (await club.ask(club.ann, f"!help {asked}")).content
        assert all(part in reply for part in parts) and "@everyone" not in reply, reply


async def test_a_mistake_gets_the_nearest_right_form(club):
    for typed, answer in (
        ("leaderbord", "Did you mean `!leaderboard`?"),
        ("leaderboard weekly", "Did you mean `!leaderboard week`?"),
        ("settings timezone Tokyo", "Did you mean `!settings time-zone`?"),
        ("queue skp 2", "Did you mean `!queue skip`?"),
        ("reveal dialy", "Did you mean `!reveal daily`?"),
        ("cancel the daily game", "Did you mean `!cancel daily`?"),
        ("solo lichss", "Did you mean lichess?"),
        ("ladder world", "Choose join or leave"),
        ("daily on", "Did you mean `!daily ping on`?"),
        ("round blits", "Did you mean blitz?"),
        ("guess https://lichess.org/Qx7m0001 scale chescom", "Did you mean chesscom?"),
        ("profile heron rapdi", "Did you mean rapid?"),
        ("void", "missing its “rounds”. For example: `!void 12`"),
        ("queue skip two", "“Place” takes a whole number, not “two”"),
        ("stats Nobody", "The member “Nobody” was not found"),
        ("bar Nobody", "The member “Nobody” was not found"),
        ("settings starters Nobody", "The role “Nobody” was not found"),
        ('queue skip "2', "quotation mark"),
        ("season show 7", "no season 7"),
    ):
        assert answer in (await club.ask(club.manager, f"!{typed}")).content, typed
    before = len(club.said())
    for others in ("!play despacito", "!ban Bob", "!!!", "!rank"):
        await club.ann.send(club.channel, others)
    assert len(club.said()) == before
    stranger = club.env.create_user("Cy")
    await stranger.send_dm("!pratice")
    await until(lambda: stranger.dm_channel.last_message.author.bot)
    assert [each.content for each in stranger.dm_channel.history()[1:]] == [
        "Did you mean `!practice`?"
    ]


async def test_chat_around_a_command_is_no_mistake(club, sites):
    for typed, answer in (
        ("!reveal now", "No round is running"),
        ("!cancel it please", "No round is running"),
        ("!daily game", "Your streak"),
        ("!leaderboard week please", "This week"),
        ("!season info", "Season 1"),
        ("!queue up", "The queue is empty"),
        ("!stats me", "Ann has not played"),
        ("!solo now", "Press to play"),
        (f"{club.bot.user.mention} rond blitz", "Did you mean `!round`?"),
        (f"{club.bot.user.mention} found this {sites.add(rated_game())}", "AmberHeron"),
    ):
        assert answer in (await club.ask(club.ann, typed)).content, typed
