"""Why the bot cannot hand out the champion's role."""

import discord


def why_cannot_give(guild: discord.Guild, role_id: int) -> str | None:
    role = guild.get_role(role_id)
    if role is None:
        return "The champion role has been deleted. Choose another with `/settings champion-role`."
    if role.managed or role.is_default():
        return "Discord lets nobody hand out that role. Choose an ordinary one."
    if not guild.me.guild_permissions.manage_roles:
        return (
            f"To give {role.mention} to champions I need the Manage Roles permission. "
            "Turn it on for my role under Server Settings → Roles."
        )
    if role >= guild.me.top_role:
        return (
            f"To give {role.mention} to champions my own role must be above it. "
            "Drag mine up under Server Settings → Roles."
        )
    return None
