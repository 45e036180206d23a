import io

import discord
from PIL import Image

from bot.features.rounds.service import rounds
from tests.support import table
from tests.support.pool import stock
from tests.support.processes import until


async def play(club, **misses):
    """A round through the use cases, with no posts. Members are named as in the club."""

    def whole_round(db):
        def run(work, *args, **kwargs):
            return work(db, *args, **kwargs)

        table.place_after_one_round(run, club.guild.id)
        round_ = table.start(run, club.guild.id, club.now() - 200)
        for number, (name, miss) in enumerate(misses.items(), 1):
            member = getattr(club, name.lower()).id if hasattr(club, name.lower()) else number
            rounds.guess(db, round_.id, member, name, round_.answer + miss, round_.opened)
        table.finish(run, round_)
        db.execute("DELETE FROM outbox")

    await club.app.run(whole_round)


def holders(club, role):
    members = club.env.backend.get_guild(club.guild.id).members
    return [key for key, member in members.items() if role.id in member.role_ids]


async def test_the_leaderboard_is_a_picture_with_pages_and_each_askers_row(club, database, scorer):
    stock(database, scorer, count=1)
    await play(club, Ann=0, Bob=900, **{f"*m{each}*": 10 * each for each in range(1, 13)})
    board = await club.ask(club.bob, "!leaderboard")
    (picture,) = board.attachments
    assert Image.open(io.BytesIO(await picture.read())).width == 960
    assert "1. Ann: 440" in picture.description and ". Bob: " in picture.description
    assert "one lucky guess is not top" in picture.description and r"\*m1\*" in board.content
    copy = (await club.ann.click(board, label="▶")).response
    assert copy.ephemeral and "Ann is **1st** of 15 with 440, held down from 1000" in copy.content
    turned = (await club.bob.click(board, label="▶")).response
    assert turned.id == board.id and "1. Ann" not in turned.attachments[0].description


async def test_a_season_closes_with_a_podium_and_its_role_moves_on(club, database, scorer):
    stock(database, scorer, count=2)
    crown = club.guild.create_role("Champion")
    may_give = discord.Permissions(manage_guild=True, manage_roles=True)
    above = club.guild.create_role("Owners", permissions=may_give)
    owner = club.guild.add_member(club.env.create_user("Oz"), roles=[above])
    backend = club.env.backend
    own = next(each for each in backend.get_guild(club.guild.id).roles.values() if each.managed)

    async def arrange(bot_position, **permissions):
        for role, position in ((crown, 2), (above, 4), (own, bot_position)):
            backend.edit_role(club.guild.id, role.id, {"position": position})
        allowed = discord.Permissions(**permissions).value
        backend.edit_role(club.guild.id, own.id, {"permissions": allowed})
        await club.env.settle()
        return (await club.ask(owner, "!settings champion-role Champion")).content

    assert "Manage Roles permission. Turn it on for my role under Server" in await arrange(3)
    assert "must be above it" in await arrange(1, manage_roles=True)
    assert (
        "takes the Manage Roles"
        in (await club.ask(club.manager, "!settings champion-role Champion")).content
    )
    assert "Saved" in await arrange(3, manage_roles=True)

    assert "Only hosts" in (await club.ask(club.ann, "!season set Mine")).content
    assert "every week" in (await club.ask(owner, "!season set Winter Cup every week")).content
    await play(club, Ann=5, Bob=50)
    club.skip(7 * 86400)
    closing = await club.hears("Season 1: Winter Cup is over")
    assert "The champion is **Ann**" in closing.content and "**Season 2** has" in closing.content
    assert "2. Bob" in closing.attachments[0].description and holders(club, crown) == [club.ann.id]
    final = (await club.bob.click(closing, label="Final leaderboard")).response
    assert final.ephemeral and "Winter Cup" in final.content

    await play(club, Bob=5)
    await arrange(1, manage_roles=True)
    await owner.slash(club.channel, "host season start", name="Until Dawn")
    closing = await club.hears("Season 2 is over")
    assert "Season 3: Until Dawn" in closing.content and "must be above it" in closing.content
    assert holders(club, crown) == [club.ann.id]
    await arrange(3, manage_roles=True)
    await club.settled()
    assert holders(club, crown) == [club.bob.id]
    assert "Winter Cup · **Ann**" in (await club.ask(club.ann, "!champions")).content
    assert (await club.ask(club.ann, "!season 1")).attachments
    await club.bob.click(await club.ask(club.bob, "!forget-me"), label="Delete my data")
    await club.settled()
    assert holders(club, crown) == [club.ann.id]
    assert str(club.bob.id) not in await club.app.run(lambda db: "\n".join(db.iterdump()))


async def test_names_of_seasons_and_members_stay_text_on_the_boards(club, database, scorer):
    stock(database, scorer, count=1)
    await club.manager.slash(club.channel, "host season set", name="@everyone <@&1> Discord.GG/x")
    await play(
        club, **{"[a](https://e.example)": 0, "discord.com/invite/x ||": 9, "<@1> @here": 20}
    )
    await club.ask(club.ann, "!season")
    await club.manager.send(club.channel, "!season start")
    await club.hears("is over")
    for command in ("champions", "leaderboard season 1"):
        await club.ask(club.ann, f"!{command}")
    said = "\n".join(each.content for each in club.said()).lower()
    assert said.count("everyone") >= 5 and said.count("invite/x") >= 3
    markup = ("@everyone", "@here", "<@1>", "<@&1>", "||", "[a](")
    for live in (*markup, "https://e.", "discord.gg", "discord.com/invite"):
        assert live not in said, live


async def test_rounds_are_kept_to_a_role_a_cooldown_and_a_thread(club, database, scorer):
    stock(database, scorer, count=2)
    regulars = club.guild.create_role("Regulars")
    regular = club.guild.add_member(club.env.create_user("Reg"), roles=[regulars])
    for change in ("starters Regulars", "cooldown 10m", "thread on", "thread on"):
        await club.manager.send(club.channel, f"!settings {change}")
    (thread,) = club.channel.threads
    assert f"only hosts and {regulars.mention}" in (await club.ask(club.ann, "!round")).content
    assert thread.mention in (await club.ask(regular, "!round")).content
    await until(lambda: thread.last_message and "mean rating?" in thread.last_message.content, 30)
    assert "Cancelled" in (await club.ask(regular, "!cancel")).content
    assert "10 minutes" in (await regular.slash(thread, "round")).response.content
    await club.bot.get_channel(thread.id).delete()
    await club.start_round(member=club.manager)


async def test_a_missing_permission_is_named_with_its_place(club, database, scorer):
    stock(database, scorer, count=1)
    await play(club, Ann=0)
    denied = discord.PermissionOverwrite(attach_files=False, create_public_threads=False)
    club.channel = club.guild.create_text_channel("bare", overwrites={club.bot.user: denied})
    for command, permission in (
        ("round", "Attach Files permission"),
        ("leaderboard", "1. Ann: 440"),
        ("settings weekly-post on", "Attach Files permission"),
        ("settings thread on", "Create Public Threads and Attach Files permissions"),
    ):
        reply = (await club.ask(club.manager, f"!{command}")).content
        assert permission in reply and "Edit Channel → Permissions" in reply, reply


async def test_only_a_manager_puts_a_server_on_the_ladder(club):
    assert "Manage Server" in (await club.ask(club.ann, "!ladder join Mine")).content
    assert "not on it" in (await club.ask(club.ann, "!ladder")).content
    await club.manager.slash(club.channel, "settings ladder join", name="Riverside")
    assert "**Riverside** has played 0 of" in (await club.ask(club.ann, "!ladder")).content
    await club.ask(club.manager, "!ladder leave")
    assert "not on it" in (await club.ask(club.ann, "!ladder")).content
