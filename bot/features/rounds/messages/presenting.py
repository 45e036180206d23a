"""What a head-to-head series adds to its rounds' messages. A later feature plays such series."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.core.app import App
from bot.core.storage.database import Connection
from bot.discord.components import ActionButton
from bot.features.rounds.rules.modes import Mode
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.round import Round
from bot.features.servers.rules.options import Options
from workers.pictures import Entrant


@dataclass(frozen=True)
class OpeningExtras:
    lines: Sequence[str] = ()
    buttons: Sequence[ActionButton] = ()
    # The members whom it pings.
    calling: Sequence[int] = ()
    # Where the bot cannot post: the interaction to follow up.
    token: str | None = None


@dataclass(frozen=True)
class RevealExtras:
    """`lines`, `entrants` and `verdict` take the place of a crowd's guesses."""

    lines: Sequence[str]
    entrants: list[Entrant]
    verdict: str
    ending: Sequence[str]
    buttons: Sequence[ActionButton]
    token: str | None


@dataclass(frozen=True)
class Presenter:
    """A hook."""

    modes: tuple[Mode, ...]
    # Starts a private series, or takes it up: (mode, guild, member, their name, options, now).
    begin: Callable[[Connection, Mode, int, int, str, Options, float], Round]
    opening: Callable[[App, Round], Awaitable[OpeningExtras]]
    reveal: Callable[[App, Result], Awaitable[RevealExtras | None]]
    # Takes a series, and the token of a player's interaction that has just been answered.
    note_interaction: Callable[[Connection, int, str], None]


def presenter_of(app: App, mode: Mode) -> Presenter | None:
    return next((each for each in app.features.hooks(Presenter) if mode in each.modes), None)


async def opening_extras(app: App, round_: Round) -> OpeningExtras:
    presenter = presenter_of(app, round_.mode)
    return await presenter.opening(app, round_) if presenter else OpeningExtras()


async def reveal_extras(app: App, result: Result) -> RevealExtras | None:
    presenter = presenter_of(app, result.round.mode)
    return await presenter.reveal(app, result) if presenter else None
