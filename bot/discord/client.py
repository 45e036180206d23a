"""The Discord client: prefixes, routing, and the one error handler."""

import asyncio
import hashlib
import importlib
import json
import logging
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import access
from bot.discord.components import Route
from bot.discord.errors import RefusedError, sentence_for, tell_privately
from bot.storage import guilds, privacy
from bot.storage.cache import DAY
from bot.storage.database import StorageError
from bot.storage.guilds import GuildSettings

if TYPE_CHECKING:
    from bot.app import App

log = logging.getLogger(__name__)
_EXTENSIONS = (
    "guessing",
    "playing",
    "boards",
    "submitting",
    "hosting",
    "configuring",
    "showing",
    "help",
)
_COMMAND_SPACING = 0.002
_WORK_ANYWHERE = ("help", "settings", "forget-me")


class _Tree(app_commands.CommandTree["GuesseloBot"]):
    async def interaction_check(self, interaction: discord.Interaction["GuesseloBot"]) -> bool:
        command = interaction.command
        if command and interaction.type is discord.InteractionType.application_command:
            try:
                self.client.check_place(
                    command.qualified_name, interaction.guild, interaction.channel
                )
            except RefusedError as error:
                await tell_privately(interaction, str(error))
                return False
        return True

    async def on_error(
        self, interaction: discord.Interaction["GuesseloBot"], error: Exception
    ) -> None:
        await tell_privately(interaction, sentence_for(error))


class GuesseloBot(commands.Bot):
    def __init__(self, app: "App", *, read_messages: bool) -> None:
        intents = discord.Intents(guilds=True, messages=True, message_content=read_messages)
        super().__init__(
            _prefixes,
            intents=intents,
            tree_cls=_Tree,
            help_command=None,
            case_insensitive=True,
            strip_after_prefix=True,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.app = app
        self.routes: dict[str, Route] = {}
        self.guild_settings: dict[int, GuildSettings] = {}
        self.is_online = False
        self._turnstile = asyncio.Lock()
        # The handlers that a shutdown waits for.
        self.busy: set[asyncio.Task[Any]] = set()

    def settings_for(self, guild: discord.Guild | None) -> GuildSettings:
        return self.guild_settings.get(guild.id if guild else 0) or GuildSettings()

    def check_place(self, command: str, guild: discord.Guild | None, channel: Any) -> None:
        if guild and command.split()[0] not in _WORK_ANYWHERE:
            access.check_channel(self.settings_for(guild), channel)

    def hold_shutdown(self) -> None:
        if task := asyncio.current_task():
            self.busy.add(task)
            task.add_done_callback(self.busy.discard)

    async def setup_hook(self) -> None:
        self.guild_settings = await self.app.database.run(guilds.all_settings)
        for name in _EXTENSIONS:
            await importlib.import_module(f"bot.discord.extensions.{name}").setup(self)
        await self._sync_if_changed()

    async def on_ready(self) -> None:
        self.is_online = True
        log.info("Logged in as %s, in %d servers.", self.user, len(self.guilds))
        for guild in self.guilds:
            _log_missing_permissions(guild)
        with suppress(StorageError):
            present = {guild.id for guild in self.guilds}
            await self.app.database.run(privacy.note_present, present, self.app.clock())

    async def on_resumed(self) -> None:
        self.is_online = True

    async def on_disconnect(self) -> None:
        self.is_online = False

    async def on_guild_join(self, guild: discord.Guild) -> None:
        _log_missing_permissions(guild)
        await self.app.database.run(privacy.note_joined, guild.id)
        self.guild_settings[guild.id] = await self.app.database.run(guilds.settings_of, guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.app.database.run(privacy.note_left, guild.id, self.app.clock())

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system():
            return
        self.hold_shutdown()
        ctx = await self.get_context(message)
        if ctx.command is None:
            self.dispatch("plain_message", ctx)
            return
        # A burst of commands that all began at once would hold up buttons and reveals.
        async with self._turnstile:
            await asyncio.sleep(_COMMAND_SPACING)
        try:
            self.check_place(ctx.command.qualified_name, ctx.guild, ctx.channel)
        except RefusedError as error:
            await self.on_command_error(ctx, error)
        else:
            await self.invoke(ctx)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        found = re.fullmatch(r"([a-z-]+)((?::\d{1,19})*)", data.get("custom_id", ""))
        if not found or found[1] not in self.routes:
            return
        self.hold_shutdown()
        try:
            await self.routes[found[1]](interaction, *map(int, found[2].split(":")[1:]))
        except Exception as error:
            await tell_privately(interaction, sentence_for(error))

    async def on_command_error(self, ctx: commands.Context[Any], error: Exception) -> None:
        if isinstance(error, commands.CommandNotFound):
            return
        sentence = sentence_for(error)
        try:
            await ctx.send(sentence, ephemeral=True)
        except discord.HTTPException:
            missing = " and ".join(access.missing_permissions(ctx.channel))
            log.warning(
                "Could not answer in channel %s. Missing permissions: %s",
                ctx.channel.id,
                missing or "none",
            )
            if missing:
                with suppress(discord.HTTPException):
                    await ctx.author.send(
                        f"I need the {missing} permission in <#{ctx.channel.id}>."
                    )

    async def _sync_if_changed(self) -> None:
        """Discord allows only so many command changes a day."""
        described = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()
        key = f"commands {self.app.settings.discord_api_url} {self.application_id}"
        if await self.app.cache.get(key) == digest:
            return
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            log.error("The slash commands could not be registered: %s", error)
        else:
            await self.app.cache.put(key, digest, 30 * DAY)


def _prefixes(bot: GuesseloBot, message: discord.Message) -> list[str]:
    user = bot.user.id if bot.user else 0
    return [f"<@{user}>", f"<@!{user}>", bot.settings_for(message.guild).prefix]


def _log_missing_permissions(guild: discord.Guild) -> None:
    if guild.me and (missing := access.missing_in_guild(guild)):
        log.warning("In server %d my role lacks: %s.", guild.id, ", ".join(missing))
