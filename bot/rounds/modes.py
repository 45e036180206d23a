"""The kinds of round. Each is one value, and the rest of the code asks it what to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.rounds.duels import Contest, Duel
from bot.rounds.guesses import Standing
from bot.rounds.options import Options
from bot.rounds.state import State


class Stock(Enum):
    """Where a mode's games come from."""

    # The server's submissions, then shared games that are as fresh as can be.
    QUEUE_FIRST = auto()
    # One fresh game for all the servers whose round ends at the same moment.
    COMMON = auto()
    # Games that no ranked round will use again. Only these may be chosen by their rating.
    UNRANKED = auto()


class Timing(Enum):
    """What sets a round's deadline."""

    # So many seconds from when it is seen.
    LENGTH = auto()
    # A moment that is fixed when it opens.
    CALENDAR = auto()
    HOST = auto()


@dataclass(frozen=True)
class Progress:
    """A series just after a reveal. `totals` has its leaders, the model among them."""

    played: int
    options: Options
    totals: Sequence[Standing]
    duel: Duel | None = None


def all_rounds_played(progress: Progress) -> bool:
    return progress.played >= progress.options.rounds


def duel_has_ended(progress: Progress) -> bool:
    return progress.duel is None or progress.duel.ending is not None


@dataclass(frozen=True)
class Mode:
    # Stored with each series, so it never changes.
    name: str

    # How it opens.
    stock: Stock = Stock.QUEUE_FIRST
    timing: Timing = Timing.LENGTH
    # Its own length, in place of the server's.
    seconds: int | None = None
    # Shown to its player in a reply and never posted. Starting one ends the player's last.
    private: bool = False
    # A channel holds one such series at a time.
    takes_channel: bool = True
    # Its posts go out in a crowd of others, so they give way to rounds that people are waiting on.
    bulk: bool = False

    # Who may guess: only the series' players, or anyone.
    invited_only: bool = False

    # What counts.
    ranked: bool = True
    # Ended early, it is ranked only if it ran this long.
    fair_seconds: int = 60
    # Whether it sums points over its series even when that has only one round.
    keeps_score: bool = False
    # Played by two sides, who count the games that they win.
    contest: Contest | None = None

    # What follows.
    at_deadline: State = State.REVEALED
    ends_when_all_guessed: bool = False
    is_over: Callable[[Progress], bool] = all_rounds_played
    # Before the next round of its series. With None, someone has to ask for it.
    break_seconds: int | None = 15


CASUAL = Mode("casual")
SERIES = replace(CASUAL, name="series", keeps_score=True)
WEEKLY = replace(SERIES, name="weekly")
# A band tells half the answer, so its points are not comparable.
BANDED = Mode("banded", stock=Stock.UNRANKED, ranked=False)
PRACTICE = Mode(
    "practice",
    stock=Stock.UNRANKED,
    seconds=1800,
    private=True,
    takes_channel=False,
    invited_only=True,
    ranked=False,
    at_deadline=State.CANCELLED,
    ends_when_all_guessed=True,
)
DAILY = Mode(
    "daily",
    stock=Stock.COMMON,
    timing=Timing.CALENDAR,
    takes_channel=False,
    bulk=True,
    fair_seconds=900,
)
SHOW = Mode(
    "show", timing=Timing.HOST, keeps_score=True, at_deadline=State.LOCKED, break_seconds=None
)
DUEL = Mode(
    "duel",
    stock=Stock.UNRANKED,
    seconds=120,
    takes_channel=False,
    invited_only=True,
    ranked=False,
    contest=Contest.BEST_OF,
    ends_when_all_guessed=True,
    is_over=duel_has_ended,
    break_seconds=10,
)
MODEL_DUEL = replace(DUEL, name="model-duel", seconds=1800, private=True, break_seconds=None)
STREAK = replace(MODEL_DUEL, name="streak", contest=Contest.STREAK)
MODES = {
    mode.name: mode
    for mode in (CASUAL, SERIES, WEEKLY, BANDED, PRACTICE, DAILY, SHOW, DUEL, MODEL_DUEL, STREAK)
}


def mode_for(options: Options) -> Mode:
    """Of a round that a member starts in a channel."""
    return BANDED if options.band else SERIES if options.rounds > 1 else CASUAL
