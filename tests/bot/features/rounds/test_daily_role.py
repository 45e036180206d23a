"""The role that members take to be pinged for the daily game."""

import discord

from tests.support.pool import stock


async def test_members_take_the_role_and_it_is_pinged(club, database, scorer):
    stock(database, scorer, count=1)
    role = club.guild.create_role("Daily", mentionable=True)
    powerful = club.guild.create_role("Mods", permissions=discord.Permissions(ban_members=True))
    above = club.guild.create_role("Top", permissions=discord.Permissions(administrator=True))
    owner = club.guild.add_member(club.env.create_user("Olga"), roles=[above])
    backend = club.env.backend
    own = next(each for each in backend.get_guild(club.guild.id).roles.values() if each.managed)
    for position, each in enumerate((role, powerful, own, above), 1):
        backend.edit_role(club.guild.id, each.id, {"position": position})
    may_give = int(own.permissions) | discord.Permissions(manage_roles=True).value
    backend.edit_role(club.guild.id, own.id, {"permissions": may_give})
    await club.env.settle()
    refusal = await club.ask(owner, f"!settings daily-role {powerful.mention}")
    assert "any member could take it" in refusal.content
    assert "Saved" in (await club.ask(owner, f"!settings daily-role {role.mention}")).content
    await club.ask(owner, "!settings daily 12:00")
    await club.ask(club.ann, "!daily ping on")

    def holders():
        members = backend.get_guild(club.guild.id).members
        return {member for member, each in members.items() if role.id in each.role_ids}

    assert holders() == {club.ann.id}
    await club.skip_to_daily()
    assert (await club.hears("is up")).content.endswith(role.mention)
    reply = await club.guess(club.bob, club.said("Daily game of")[0], 1500)
    assert "Streak: **1 day**" in reply.content and reply.ephemeral
    await club.bob.click(reply, label="Ping me daily")
    await club.ask(club.ann, "!daily ping off")
    assert holders() == {club.bob.id}
