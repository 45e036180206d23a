"""A round that a member has asked for, which may have to wait for a game."""

from dataclasses import dataclass

from bot.features.servers.rules.options import Options


@dataclass(frozen=True)
class Wish:
    guild: int
    channel: int
    starter: int | None
    options: Options
    asked: float
