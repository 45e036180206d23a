"""`help`."""

import re
from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import suggestions, typos
from bot.discord.quick_replies import Context
from bot.discord.text import clip, escape

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot


class Helping(commands.Cog):
    @commands.hybrid_command(
        description="What I can do, or how to use one command.", extras={"works_anywhere": True}
    )
    @app_commands.describe(topic="A command to explain, such as round.")
    async def help(self, ctx: Context, *, topic: str = "") -> None:
        prefix = typos.typed_prefix(ctx)
        text = _overview(ctx.bot, prefix)
        first, _, rest = topic.partition(" ")
        topic = rest if first.lower().strip("/!") in typos.MENU_WORDS else topic
        if name := _command_meant(ctx.bot, topic):
            text = _page(ctx.bot, name, prefix)
        elif topic:
            text = f"I have no command like “{escape(clip(topic, 30))}”.\n\n{text}"
        await ctx.send(clip(text), ephemeral=True, suppress_embeds=True)

    @help.autocomplete("topic")
    async def _suggest(
        self, interaction: discord.Interaction["GuesseloBot"], typed: str
    ) -> list[app_commands.Choice[str]]:
        return suggestions.choices(interaction.client.manual.examples, typed)


def _overview(bot: "GuesseloBot", prefix: str) -> str:
    """Where a typed command needs a mention, the slash command is the easier way."""

    def easiest(found: re.Match[str]) -> str:
        slash = bot.menu.slash_form(found[1]) if prefix.startswith("@") else None
        return slash or prefix + found[1]

    return re.sub(r"\{p\}([a-z-]+)", easiest, bot.manual.overview())


def _command_meant(bot: "GuesseloBot", topic: str) -> str | None:
    """By its name, an alias, a subcommand's own word, or whichever of those is nearest."""
    names = {name.rpartition(" ")[2]: name for name in bot.manual.examples}
    names |= bot.manual.synonyms | {alias: each.name for alias, each in bot.all_commands.items()}
    names |= {name: name for name in bot.manual.examples}
    words = topic[:80].lower().strip("`!/?.").split()
    asked = (" ".join(words[:2]), *words[:1])
    found = next(filter(None, (typos.nearest(each, names, 0.8) for each in asked)), None)
    return found and names[found]


def _page(bot: "GuesseloBot", name: str, prefix: str) -> str:
    command, typed = bot.menu.slash.get(name), bot.get_command(name)
    description = command.description if command else typed and typed.description
    lines = [f"**{name}**: {description}", *filter(None, [bot.manual.notes.get(name)])]
    if isinstance(command, app_commands.Group):
        parts = {f"{name} {each.name}": each.description for each in command.commands}
        lines += [f"- `{each}`: {parts[each]}" for each in parts if each in bot.manual.examples]
    elif command:
        lines += [f"- *{each.display_name}*: {each.description}" for each in command.parameters]
    examples = " · ".join(f"`{prefix}{each}`" for each in bot.manual.examples[name])
    slash = [f"As a slash command: `{form}`"] if (form := bot.menu.slash_form(name)) else []
    return "\n".join([*lines, f"For example: {examples}", *slash])
