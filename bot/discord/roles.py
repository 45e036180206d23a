"""Why the bot cannot hand out a role."""

import discord


def why_cannot_give(guild: discord.Guild, role_id: int) -> str | None:
    role = guild.get_role(role_id)
    if role is None:
        return "The champion role has been deleted. Choose another with `/settings champion-role`."
    if role.managed or role.is_default():
        return "Discord lets nobody hand out that role. Choose an ordinary one."
    if not guild.me.guild_permissions.manage_roles:
        return (
            f"To hand out {role.mention} I need the Manage Roles permission. "
            "Turn it on for my role under Server Settings → Roles."
        )
    if role >= guild.me.top_role:
        return (
            f"To hand out {role.mention} my own role must be above it. "
            "Drag mine up under Server Settings → Roles."
        )
    return None


def why_not_for_anyone(role: discord.Role) -> str | None:
    """Of a role that members can give themselves."""
    opens_a_channel = any(each.overwrites_for(role).pair()[0].value for each in role.guild.channels)
    if opens_a_channel or not role.permissions <= role.guild.default_role.permissions:
        return (
            f"{role.mention} carries permissions, and any member could take it. "
            "Choose a role that has none."
        )
    return None


def why_cannot_ping(role: discord.Role) -> str | None:
    if role.mentionable or role.guild.me.guild_permissions.mention_everyone:
        return None
    return (
        f"I cannot ping {role.mention}. Under Server Settings → Roles, "
        "turn on its “Allow anyone to @mention this role”."
    )
