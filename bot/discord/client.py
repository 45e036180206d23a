"""The Discord client: shards, prefixes, forms, and the one error handler."""

import asyncio
import hashlib
import json
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord
import yarl
from discord import app_commands
from discord.ext import commands

from bot.core.app import App
from bot.core.storage.askers import act_for
from bot.core.storage.cache import DAY
from bot.discord import components, installs, permissions, typos
from bot.discord.answering import Resuming
from bot.discord.errors import RefusedError, sentence_for, tell_privately
from bot.discord.help import Helping
from bot.discord.manual import Manual
from bot.discord.menu import Menu
from bot.discord.outages import FAILURES
from bot.discord.quick_replies import Context
from games.errors import ServiceError

log = logging.getLogger(__name__)
_COMMAND_SPACING = 0.002


@dataclass(frozen=True)
class HouseRules:
    """A hook, of which there is one: what starts a typed command in a server, and where it may."""

    prefix_in: Callable[["GuesseloBot", discord.Guild | None], str]
    # Takes a channel, and raises RefusedError.
    check_place: Callable[["GuesseloBot", discord.Guild, Any], None]


class _Tree(app_commands.CommandTree["GuesseloBot"]):
    async def interaction_check(self, interaction: discord.Interaction["GuesseloBot"]) -> bool:
        act_for(interaction.user.id)
        command = interaction.command
        if command and interaction.type is discord.InteractionType.application_command:
            try:
                if (getattr(command, "root_parent", None) or command).guild_only:
                    self.client.check_member_of(interaction.guild)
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


class GuesseloBot(commands.AutoShardedBot):
    def __init__(self, app: App, *, read_messages: bool) -> None:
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
            shard_count=1,
        )
        self.app = app
        app.housekeeping.roster = self._roster
        self.before_invoke(typos.refuse_unread_words)
        self.manual = Manual(app.features)
        self.forms = {name: take for each in app.features for name, take in each.forms.items()}
        (self._house_rules,) = app.features.hooks(HouseRules)
        self._shards_online: set[int] = set()
        self._starting_a_command = asyncio.Lock()
        # The handlers that a shutdown waits for.
        self.busy: set[asyncio.Task[Any]] = set()
        # A proxy or stand-in that knows nothing of shards leaves them out of READY.
        parse_ready = self._connection.parsers["READY"]
        self._connection.parsers["READY"] = lambda data: parse_ready({"shard": [0, 1]} | data)

    @property
    def is_online(self) -> bool:
        return len(self._shards_online) == self.shard_count

    def _roster(self) -> set[int] | None:
        """A server that Discord reports as unavailable is still among them."""
        is_known = self.is_ready() and self.is_online and not self.is_closed()
        return {guild.id for guild in self.guilds} if is_known else None

    async def launch_shards(self) -> None:
        """As many as Discord recommends. discord.py's own way would ignore DISCORD_GATEWAY_URL."""
        with suppress(discord.NotFound, discord.GatewayNotFound):
            self.shard_count, *_ = await self.http.get_bot_gateway()
        await super().launch_shards()

    async def launch_shard(
        self, gateway: yarl.URL, shard_id: int, *, initial: bool = False
    ) -> None:
        if shard_id == 0 and not initial:  # discord.py would try the first one again for ever.
            raise ServiceError("Discord's gateway is not answering.")
        await super().launch_shard(gateway, shard_id, initial=initial)

    def prefix_in(self, guild: discord.Guild | None) -> str:
        return self._house_rules.prefix_in(self, guild)

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(
            self.application_id or 0, permissions=permissions.PERMISSIONS
        )

    def check_member_of(self, guild: discord.Guild | None) -> None:
        """Discord's default link for adding an app gives a server the commands, but not the bot."""
        if guild and not self.get_guild(guild.id):
            raise RefusedError(
                "This server has my commands, but I am not a member of it, so I cannot post here. "
                f"A manager can [add me to the server](<{self.invite_link}>)."
            )

    async def get_context(self, origin: Any, /, *, cls: Any = Context) -> Any:
        return await super().get_context(origin, cls=cls)

    def own_mentions(self, guild: discord.Guild | None) -> list[str]:
        """Typing the bot's name often picks the role of that name, which Discord made for it."""
        user, role = self.user.id if self.user else 0, guild and guild.self_role
        return [f"<@{user}>", f"<@!{user}>", *([role.mention] if role else [])]

    def check_place(self, command: str, guild: discord.Guild | None, channel: Any) -> None:
        known = self.get_command(command.partition(" ")[0])
        if guild and not (known and known.extras.get("works_anywhere")):
            self._house_rules.check_place(self, guild, channel)

    def hold_shutdown(self) -> None:
        if task := asyncio.current_task():
            self.busy.add(task)
            task.add_done_callback(self.busy.discard)

    async def setup_hook(self) -> None:
        for feature in self.app.features:
            self.add_dynamic_items(*feature.buttons)
            for cog in feature.cogs:
                await self.add_cog(cog(self))
        await self.add_cog(Helping())
        await self.add_cog(Resuming(self))
        self.menu = Menu(self)
        installs.declare(self.tree)
        await self._sync_if_changed()

    async def on_ready(self) -> None:
        log.info(
            "Logged in as %s, in %d servers, on %d shards.",
            self.user,
            len(self.guilds),
            self.shard_count,
        )
        for guild in self.guilds:
            _log_missing_permissions(guild)
        self.app.housekeeping.wake()

    async def on_shard_ready(self, shard: int) -> None:
        self._shards_online.add(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._shards_online.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._shards_online.discard(shard)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        _log_missing_permissions(guild)
        self.app.housekeeping.wake()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.app.housekeeping.wake()

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system():
            return
        self.hold_shutdown()
        act_for(message.author.id)
        ctx = await self.get_context(message)
        typos.pass_over_menu_words(ctx)
        typos.pass_over_punctuation(ctx)
        if ctx.command is None:
            if suggestion := typos.command_meant(ctx):
                with suppress(RefusedError, *FAILURES):
                    self.check_place("", ctx.guild, ctx.channel)
                    await ctx.send(suggestion)
            else:
                self.dispatch("plain_message", ctx)
            return
        typos.skip_fallback(ctx)
        # Commands start one at a time, or a burst of them would hold up buttons and posts.
        async with self._starting_a_command:
            await asyncio.sleep(_COMMAND_SPACING)
        try:
            self.check_place(ctx.command.qualified_name, ctx.guild, ctx.channel)
        except RefusedError as error:
            await self.on_command_error(ctx, error)
        else:
            await self.invoke(ctx)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        found = re.fullmatch(r"([a-z-]+)(?::\d{1,19})*", data.get("custom_id", ""))
        is_form = interaction.type is discord.InteractionType.modal_submit
        if is_form and found and found[1] in self.forms:
            await components.handle(interaction, self.forms[found[1]], found[0])

    async def on_command_error(self, ctx: commands.Context[Any], error: Exception) -> None:
        if isinstance(error, commands.CommandNotFound):
            return
        if isinstance(error, commands.UserInputError):
            sentence = typos.explain(ctx, error)
        else:
            sentence = sentence_for(error)
        if isinstance(getattr(error, "original", None), discord.Forbidden):
            sentence = permissions.lacking(ctx.channel, "attach_files") or sentence
        try:
            await ctx.send(sentence, ephemeral=True)
        except FAILURES:
            missing = " and ".join(permissions.missing_permissions(ctx.channel))
            log.warning(
                "Could not answer in channel %s. Missing permissions: %s",
                ctx.channel.id,
                missing or "none",
            )
            if lack := permissions.lacking(ctx.channel):
                with suppress(discord.HTTPException):
                    await ctx.author.send(lack)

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
    return [*bot.own_mentions(message.guild), bot.prefix_in(message.guild)]


def _log_missing_permissions(guild: discord.Guild) -> None:
    if guild.me and (missing := permissions.missing_in_guild(guild)):
        log.warning("In server %d my role lacks: %s.", guild.id, ", ".join(missing))
