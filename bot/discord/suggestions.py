"""What Discord offers while a slash command's option is being typed."""

from collections.abc import Iterable

from discord.app_commands import Choice

_MOST = 25


def choices(values: Iterable[str], typed: str = "") -> list[Choice[str]]:
    fitting = [each for each in values if typed.strip().lower() in each.lower()]
    return [Choice(name=each, value=each) for each in fitting[:_MOST]]
