"""A round, and what may happen to it. Each change returns a new value."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.features.rounds.rules.fairness import Unfair
from bot.features.rounds.rules.modes import Mode, Timing
from bot.features.rounds.rules.state import State
from bot.features.servers.rules.options import Options
from models.scales import Scale


class Refusal(Enum):
    CLOSED = auto()
    # Closed, in a series that waits for its player to ask for the next game.
    PLAY_ON = auto()
    NOT_INVITED = auto()
    BARRED = auto()
    SUBMITTED_IT = auto()
    NOT_SEEN_YET = auto()
    NOT_LOCKED_YET = auto()
    ALREADY_ENDED = auto()


@dataclass(frozen=True)
class Series:
    """Every round belongs to one, most often alone. `players` are for an invited-only mode."""

    id: int
    mode: Mode
    guild: int
    channel: int | None
    starter: int | None
    options: Options
    players: frozenset[int] = frozenset()
    live: bool = True
    # When its next round is due.
    next_at: float | None = None

    @property
    def keeps_score(self) -> bool:
        return self.mode.keeps_score or (self.options.rounds > 1 and not self.mode.head_to_head)

    @property
    def waits_for_its_post(self) -> bool:
        """Whether a round is first seen in its channel, and not in a reply or on a stream."""
        return self.channel is not None and self.mode.timing is not Timing.HOST


@dataclass(frozen=True)
class Guesser:
    """A member, as one round sees them."""

    member: int
    barred: bool = False
    submitted_it: bool = False


@dataclass(frozen=True)
class Round:
    """`answer` and `model` are secret until the reveal. `game` is its entry in the pool."""

    id: int
    series: Series
    position: int
    game: int
    fingerprint: str
    scale: Scale
    answer: int
    model: int
    opened: float
    state: State = State.OPEN
    # Its length, which counts from `seen`: when its players could first see it.
    seconds: int | None = None
    seen: float | None = None
    deadline: float | None = None
    message: int | None = None
    # A daily game's local date.
    day: str | None = None
    # The boards that its points went to.
    periods: tuple[str, ...] = ()
    # Its channel broke while it was open, so missing it breaks no streak.
    interrupted: bool = False
    unfair: Unfair | None = None

    @property
    def mode(self) -> Mode:
        return self.series.mode

    @property
    def guild(self) -> int:
        return self.series.guild

    @property
    def options(self) -> Options:
        return self.series.options

    @property
    def is_last(self) -> bool:
        return self.position >= self.options.rounds

    def becomes(self, state: State) -> "Round":
        if not self.state.may_become(state):
            raise ValueError(f"round {self.id} cannot go from {self.state} to {state}")
        return replace(self, state=state)

    def seen_at(self, now: float) -> "Round":
        """Starts its time. Only the first sight counts."""
        if self.seen is not None:
            return self
        deadline = now + self.seconds if self.seconds else self.deadline
        return replace(self, seen=now, deadline=deadline)

    def locking_at(self, moment: float) -> "Round":
        return self if self.deadline is not None else replace(self, deadline=moment)

    def is_past_deadline(self, moment: float) -> bool:
        return self.deadline is not None and moment >= self.deadline

    @property
    def state_at_deadline(self) -> State:
        """A round that nobody could see is never revealed."""
        return State.CANCELLED if self.seen is None else self.mode.at_deadline

    def refusal_to_guess(self, guesser: Guesser, now: float) -> Refusal | None:
        if self.state is not State.OPEN or self.is_past_deadline(now):
            is_waiting = self.mode.private and self.mode.head_to_head and self.series.live
            return Refusal.PLAY_ON if is_waiting else Refusal.CLOSED
        return self.refusal_to_play(guesser)

    def refusal_to_play(self, guesser: Guesser) -> Refusal | None:
        if self.mode.invited_only and guesser.member not in self.series.players:
            return Refusal.NOT_INVITED
        if self.mode.private:
            return None
        if guesser.barred:
            return Refusal.BARRED
        return Refusal.SUBMITTED_IT if guesser.submitted_it else None

    def refusal_to_reveal(self) -> Refusal | None:
        """When a person asks for it."""
        if not self.state.in_play:
            return Refusal.ALREADY_ENDED
        if self.seen is None:
            return Refusal.NOT_SEEN_YET
        if self.mode.at_deadline is State.LOCKED and self.state is State.OPEN:
            return Refusal.NOT_LOCKED_YET
        return None

    def ended_by(self, now: float) -> float:
        """When guessing stopped, for a round that is revealed now."""
        return min(now, self.deadline or now)

    def is_ranked_if_revealed(self, now: float) -> bool:
        if not self.mode.ranked or self.unfair or self.seen is None:
            return False
        ran_its_length = self.seconds is not None and self.is_past_deadline(now)
        return ran_its_length or self.ended_by(now) - self.seen >= self.mode.fair_seconds
