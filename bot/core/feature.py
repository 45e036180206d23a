"""What a feature hands the bot, and the list of all of them that the plumbing works from."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from discord.ext.commands import Cog
    from discord.ui import DynamicItem

    from bot.core.app import App
    from bot.core.dispatcher import Duty
    from bot.core.storage.deletion import Deletion
    from bot.discord.answering import AnswerTo
    from bot.discord.client import GuesseloBot
    from bot.discord.components import Handler
    from bot.discord.delivery import Delivery
    from bot.discord.manual import Help
    from bot.discord.requests import Request

_Hook = TypeVar("_Hook")


@dataclass(frozen=True, kw_only=True)
class Feature:
    """Its terminal commands are apart, in its `terminal`, so that they load without Discord."""

    # In Discord.
    cogs: Sequence["Callable[[GuesseloBot], Cog]"] = ()
    buttons: Sequence["type[DynamicItem[Any]]"] = ()
    # By their action.
    forms: Mapping[str, "Handler"] = field(default_factory=dict)
    answers: Mapping["type[Request]", "AnswerTo[Any]"] = field(default_factory=dict)
    help: "Help | None" = None
    # By the kind of post. Any of them may be called again after a crash.
    posts: Mapping[str, "Callable[[Delivery], Awaitable[None]]"] = field(default_factory=dict)

    # In the background.
    duties: Sequence["Duty"] = ()
    # Each makes an object that lives as long as the app, and that `App.part` finds by its type.
    parts: Sequence["Callable[[App], object]"] = ()
    loops: Sequence["Callable[[App], Awaitable[None]]"] = ()
    servers: Sequence["Callable[[App], AbstractAsyncContextManager[None]]"] = ()

    deletion: "Deletion | None" = None

    # What it adds to the plumbing and to earlier features: values of types that those declare.
    hooks: Sequence[object] = ()


class Features:
    """In their order, in which each uses only earlier ones."""

    def __init__(self, features: Iterable[Feature]) -> None:
        self._features = tuple(features)
        self._hooks = [hook for feature in self._features for hook in feature.hooks]

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features)

    def __reversed__(self) -> Iterator[Feature]:
        return reversed(self._features)

    def hooks(self, kind: type[_Hook]) -> list[_Hook]:
        return [each for each in self._hooks if isinstance(each, kind)]
