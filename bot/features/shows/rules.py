"""A server's show."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.features.rounds.rules.modes import Mode, Timing
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State
from models.review.side_lines import LineKind

LONGEST_DELAY = 120
CHANNEL_PERIOD = "twitch-"
UNNAMED_VIEWER = "A viewer"
# What is on screen once a round is over.
View = Literal["result", "review", "standings"]


@dataclass(frozen=True)
class Show:
    """`delay` is how far viewers may be behind the stream. `ply` is the position on screen."""

    guild: int
    overlay_key: str
    host_key: str
    series: int | None = None
    twitch: str | None = None
    delay: int = 0
    ply: int = 0
    flipped: bool = False
    view: View | None = None
    # A line that explains the move at `ply`, and how many of its moves are on the board.
    side_line: LineKind | None = None
    side_ply: int = 0

    def at(self, ply: int, view: View | None) -> "Show":
        """Back on the game's own moves."""
        return replace(self, ply=ply, view=view, side_line=None, side_ply=0)

    def with_a_new_game(self) -> "Show":
        return replace(self.at(0, None), flipped=False)

    def view_of(self, round_: Round) -> View | None:
        """Until the host chooses: the result, and at the end of the show its standings."""
        if round_.state is not State.REVEALED:
            return None if round_.series.live else "standings"
        return self.view or ("result" if round_.series.live else "standings")

    def periods_for(self, round_: Round) -> tuple[str, ...]:
        """The boards that a round counts in because it is this show's."""
        is_on_twitch = self.twitch and self.series == round_.series.id
        return (channel_period(str(self.twitch)),) if is_on_twitch else ()

    def chat_counts_from(self, round_: Round) -> float:
        """Before that, viewers still see the last game, and their numbers are about it."""
        return round_.opened + (self.delay if round_.position > 1 else 0)


class Total(NamedTuple):
    """A viewer's sums."""

    member: int
    name: str
    rounds: int
    points: int


def channel_period(channel: str) -> str:
    """The board that sums a Twitch channel's viewers over all its shows."""
    return CHANNEL_PERIOD + channel


SHOW = Mode(
    "show", timing=Timing.HOST, keeps_score=True, at_deadline=State.LOCKED, break_seconds=None
)
