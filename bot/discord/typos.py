"""Answers a mistyped command or option with the nearest right form."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, Literal, get_args, get_origin

import discord
from discord.ext import commands

from bot.discord.errors import RefusedError
from bot.discord.text import clip, escape

_Context = commands.Context[Any]
# Other bots share the prefix, so only a word that is very like one of ours is answered.
_LIKENESS_OF_A_COMMAND, _LIKENESS = 0.75, 0.6
_SHORTEST_COMMAND, _WORDS_READ = 4, 10
_PUNCTUATION = ".,;:!?…。！？"
MENU_WORDS = ("host", "more")
_ONESELF = ("me", "mine", "myself", "please")
# Part of a link, or a move.
_SIGN_OF_A_GAME = re.compile(r"/|[a-h][1-8]")
_NOT_FOUND = {
    commands.MemberNotFound: "member",
    commands.UserNotFound: "member",
    commands.BadUnionArgument: "member",
    commands.RoleNotFound: "role",
    commands.ChannelNotFound: "channel",
}


def nearest(word: str, known: Iterable[str], likeness: float = _LIKENESS) -> str | None:
    return next(iter(get_close_matches(word[:40].lower(), list(known), 1, likeness)), None)


def typed_prefix(ctx: _Context) -> str:
    """Without the Message Content intent, a typed command has to start with a mention."""
    if ctx.bot.intents.message_content or ctx.guild is None:
        return str(ctx.bot.prefix_in(ctx.guild))
    return f"@{ctx.me.display_name} "


def command_meant(ctx: _Context) -> str | None:
    """A suggestion, for a message that starts like a command and is none."""
    word = ctx.invoked_with or ""
    if len(word) < _SHORTEST_COMMAND or not re.fullmatch(r"[A-Za-z_-]+", word):
        return None
    if _brings_a_game(ctx):  # As in "@guesselo found this: <link>", which is no typo of a command.
        return None
    near = nearest(word, ctx.bot.all_commands, _LIKENESS_OF_A_COMMAND)
    return near and f"Did you mean `{typed_prefix(ctx)}{ctx.bot.all_commands[near].name}`?"


def _brings_a_game(ctx: _Context) -> bool:
    """Whether the message is to the bot, and may hold a game, which then needs no command."""
    message, rest = ctx.message, ctx.view.buffer[ctx.view.index :]
    is_to_the_bot = ctx.guild is None or ctx.prefix in ctx.bot.own_mentions(ctx.guild)
    has_one = message.attachments or message.reference or _SIGN_OF_A_GAME.search(rest)
    return is_to_the_bot and bool(has_one)


def pass_over_menu_words(ctx: _Context) -> None:
    """Lets `host bar` and `more streak` be typed as their slash commands read."""
    if ctx.command or (ctx.invoked_with or "").lower() not in MENU_WORDS:
        return
    found = re.match(r"\s+(\S+)", ctx.view.buffer[ctx.view.index :])
    if found and found[1].rstrip(_PUNCTUATION) in ctx.bot.all_commands:
        ctx.view.read(found.end())
        ctx.invoked_with = found[1]


def pass_over_punctuation(ctx: _Context) -> None:
    """As in "!round." or "!leaderboard week?". In a name or a game, punctuation stays."""
    if ctx.command is None and ctx.invoked_with:
        ctx.command = ctx.bot.all_commands.get(ctx.invoked_with.rstrip(_PUNCTUATION))
    rest = ctx.view.buffer[ctx.view.index :]
    is_one_word = len(rest.split()) == 1
    takes_chat = ctx.command and ctx.command.extras.get("takes_chat")
    if ctx.command and (
        not rest.strip(_PUNCTUATION + " ")
        or (takes_chat and (is_one_word or not isinstance(ctx.command, commands.Group)))
    ):
        ctx.view.buffer = ctx.view.buffer[: ctx.view.index] + rest.rstrip(_PUNCTUATION + " ")
        ctx.view.end = len(ctx.view.buffer)


def skip_fallback(ctx: _Context) -> None:
    """Lets a group's own command be typed as its slash command reads, with its fallback."""
    fallback = getattr(ctx.command, "fallback", None)
    if fallback and (found := re.match(rf"(?i)\s*{fallback}\b", ctx.view.buffer[ctx.view.index :])):
        ctx.view.read(found.end())


async def refuse_unread_words(ctx: _Context) -> None:
    """discord.py passes over a word that fits no optional argument, and does the default."""
    command, rest = ctx.command, ctx.view.buffer[ctx.view.index :].strip()
    has_a_default = any(each is None for each in (*ctx.args, *ctx.kwargs.values()))
    if not (command and rest and (has_a_default or isinstance(command, commands.Group))):
        return
    # People type "cancel it", so for some commands a word that is like no option is only chat.
    takes_chat = command.extras.get("takes_chat", False)
    if isinstance(command, commands.Group):
        names = sorted(command.all_commands)
        if near := nearest(rest.split()[0], names):
            raise RefusedError(f"Did you mean `{typed_prefix(ctx)}{command} {near}`?")
        if takes_chat:
            return
        raise RefusedError(f"Choose {_one_of(names)}. {_example(ctx)}")
    kinds = [kind for each in command.clean_params.values() for kind in get_args(each.annotation)]
    words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
    near = _option_meant(rest, words)
    if near and near != rest.split()[0]:
        raise RefusedError(f"Did you mean `{typed_prefix(ctx)}{command} {near}`?")
    if takes_chat or (discord.Member in kinds and rest.lower() in _ONESELF):
        return
    if discord.Member in kinds or discord.Role in kinds:
        sentence = _not_found("member" if discord.Member in kinds else "role", rest)
    else:
        sentence = f"I do not understand {_quoted(rest)}."
    raise RefusedError(f"{sentence} {_example(ctx)}")


def _option_meant(typed: str, options: list[str]) -> str | None:
    """By all that was typed, else by any one word of it."""
    for part in (typed, *typed.lower().split()[:_WORDS_READ]):
        ending_in_it = (each for each in options if each.split()[-1] == part)
        if found := next(ending_in_it, None) or nearest(part, options):
            return found
    return None


def explain(ctx: _Context, error: commands.UserInputError) -> str:
    """In place of discord.py's own message."""
    name = ctx.current_parameter.name.replace("_", " ") if ctx.current_parameter else "option"
    given = ctx.current_argument or ""
    if isinstance(error, commands.MissingRequiredArgument):
        sentence = f"That is missing its “{error.param.name}”."
    elif isinstance(error, commands.BadLiteralArgument):
        allowed = list(map(str, error.literals))
        if near := nearest(error.argument, allowed):
            return f"Did you mean `{typed_prefix(ctx)}{ctx.command} {near}`?"
        sentence = f"Give one of {_one_of(allowed)}."
    elif type(error) in _NOT_FOUND:
        sentence = _not_found(_NOT_FOUND[type(error)], str(getattr(error, "argument", given)))
    elif isinstance(error, commands.ArgumentParsingError):
        sentence = "A quotation mark is out of place."
    elif isinstance(error, commands.RangeError):
        sentence = f"{_quoted(given)} is out of range for “{name}”."
    elif isinstance(error.__cause__, ValueError):
        sentence = f"“{name.capitalize()}” takes a whole number, not {_quoted(given)}."
    else:
        sentence = f"I do not understand {_quoted(given)}."
    return f"{sentence} {_example(ctx)}".strip()


def _example(ctx: _Context) -> str:
    examples = ctx.bot.manual.examples.get(str(ctx.command))
    if ctx.interaction or not examples:
        return ""
    return f"For example: `{typed_prefix(ctx)}{examples[0]}`"


def _not_found(noun: str, given: str) -> str:
    return f"The {noun} {_quoted(given)} was not found. Pick one as you would for a mention."


def _quoted(text: str) -> str:
    return f"“{escape(clip(text, 40))}”"


def _one_of(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}" if words[1:] else words[0]
