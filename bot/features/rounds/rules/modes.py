"""The kinds of round. Each is one value, and the rest of the code asks it what to do."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.features.rounds.rules.state import State
from bot.features.servers.rules.options import Options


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
class Mode:
    """A hook too: a later feature lists the modes that it adds."""

    # Stored with each series, so it never changes.
    name: str
    title: str = "Round"
    # Of a private mode. Posted buttons carry it, so it never changes either.
    number: int | None = None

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
    # Played by two sides, who count the games that they win. A `Referee` says when it is over.
    head_to_head: bool = False

    # What follows.
    at_deadline: State = State.REVEALED
    ends_when_all_guessed: bool = False
    # Before the next round of its series. With None, someone has to ask for it.
    break_seconds: int | None = 15


CASUAL = Mode("casual")
SERIES = replace(CASUAL, name="series", keeps_score=True)
WEEKLY = replace(SERIES, name="weekly", title="Weekly series, round")
# A band tells half the answer, so its points are not comparable.
BANDED = Mode("banded", stock=Stock.UNRANKED, ranked=False)
PRACTICE = Mode(
    "practice",
    title="Practice",
    number=0,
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
MEMBERS_MODES = (CASUAL, SERIES, BANDED)
MODES = (CASUAL, SERIES, WEEKLY, BANDED, PRACTICE, DAILY)


def mode_for(options: Options) -> Mode:
    """Of a round that a member starts in a channel."""
    return BANDED if options.band else SERIES if options.rounds > 1 else CASUAL
