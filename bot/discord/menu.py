"""The slash menu: a short one for members, with the hosts' commands grouped and hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord.errors import RefusedError
from bot.discord.quick_replies import Context
from bot.discord.text import clip

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot

Slash = app_commands.Command[Any, ..., Any] | app_commands.Group
_CHOICE_LIMIT = 100


@dataclass(frozen=True, kw_only=True)
class OffTheMenu:
    """A hook, which names commands that members' menus leave out. Their typed forms stay."""

    # Offered by `/more`, which passes on only a `member` or a `number`.
    more: Sequence[str] = ()
    # Moved under `/host`, or `/settings`.
    hosts: Sequence[str] = ()
    settings: Sequence[str] = ()
    # Left where they are, for managers alone.
    hidden: Sequence[str] = ()


class Menu:
    """Rearranges the tree, once every feature's commands are in it."""

    def __init__(self, bot: "GuesseloBot") -> None:
        self._bot, tree = bot, bot.tree
        # By their typed names, wherever they go.
        self.slash: dict[str, Slash] = {each.qualified_name: each for each in tree.walk_commands()}
        hooks = bot.app.features.hooks(OffTheMenu)
        self._more = [name for each in hooks for name in each.more]
        self._needs_a_server = {name for name in self._more if self.slash[name].guild_only}
        host = app_commands.Group(name="host", description="For hosts.", guild_only=True)
        settings = self.slash["settings"]
        assert isinstance(settings, app_commands.Group)
        for each in hooks:
            for name in (*each.more, *each.hosts, *each.settings):
                tree.remove_command(name)
            for group, names in ((host, each.hosts), (settings, each.settings)):
                for name in names:
                    group.add_command(self.slash[name])
        # Discord hides only by permission. A manager can open a command to a role as well.
        for command in (host, *(self.slash[name] for each in hooks for name in each.hidden)):
            command.default_permissions = discord.Permissions(manage_guild=True)
        tree.add_command(host)
        tree.add_command(self._more_command())

    def slash_form(self, name: str) -> str | None:
        """How a member gives that typed command as a slash command, if they can."""
        if name in self._more:
            return f"/more {name}"
        command = self.slash.get(name)
        is_offered = command and (command.parent or self._bot.tree.get_command(name))
        return f"/{command.qualified_name}" if command and is_offered else None

    def _more_command(self) -> app_commands.Command[Any, ..., Any]:
        choices = [
            app_commands.Choice(
                name=clip(f"{name}: {self.slash[name].description}", _CHOICE_LIMIT), value=name
            )
            for name in sorted(self._more)
        ]

        @app_commands.command(
            description="Streaks, your stats, the season, and the other commands."
        )
        @app_commands.describe(
            command="Which one.",
            member="For stats: whose.",
            number="For season: a past one's number.",
        )
        @app_commands.choices(command=choices)
        async def more(
            interaction: discord.Interaction["GuesseloBot"],
            command: str,
            member: discord.Member | None = None,
            number: int | None = None,
        ) -> None:
            bot, typed = interaction.client, interaction.client.get_command(command)
            assert typed
            if command in self._needs_a_server:
                if interaction.guild is None:
                    raise app_commands.NoPrivateMessage
                bot.check_member_of(interaction.guild)
            options = {"member": member, "number": number}
            given = {name: value for name, value in options.items() if value is not None}
            if spare := sorted(given.keys() - typed.clean_params.keys()):
                raise RefusedError(f"`/more {command}` takes no {' or '.join(spare)}.")
            ctx: commands.Context[Any] = await Context.from_interaction(interaction)
            await typed(ctx, **given)

        return more
