"""A sitting of drills, when a drill comes back, and the streak."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from fsrs import Card, Rating, Scheduler

from games.game import Game
from models.practice.drills import Drill
from models.tactics.facts import Fault

SITTING, MOST_DRILLS = 5, 300
HOUR, DAY = 3600, 86400
# So that what was missed one evening is there the next, however early that is.
EARLY = 8 * HOUR
# A streak holds from one morning to the next night, in any time zone.
_STREAK_HOLDS = 44 * HOUR
# A member's own midnight is not known, so a new day goes by the pause before it too.
_A_NIGHT, _A_DAY_LATER = 6 * HOUR, 18 * HOUR
# After so many in a row without a sitting, reminders stop.
MOST_IGNORED = 3
Result = Literal["solved", "helped", "missed"]
_RATINGS: dict[Result, Rating] = {
    "solved": Rating.Good,
    "helped": Rating.Hard,
    "missed": Rating.Again,
}
# A position seen again within minutes is remembered, not solved, so there are no learning steps.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass(frozen=True)
class Attempt:
    """A drill being tried. `moves` are the right ones so far, with their replies.

    `wrong` is the last answer and why it fails, while that is being shown.
    """

    drill: int
    moves: tuple[str, ...] = ()
    hints: int = 0
    was_helped: bool = False
    has_slipped: bool = False
    wrong: tuple[str, Fault] | None = None
    result: Result | None = None

    def expected(self, drill: Drill) -> str:
        if not self.moves:
            return drill.answers[0]
        return drill.line_after(self.moves[0])[len(self.moves)]

    def is_known_right(self, drill: Drill, move: str) -> bool:
        return move == self.expected(drill) or (not self.moves and move in drill.answers)

    def answered(self, drill: Drill, move: str) -> "Attempt":
        """With a right move. One that is off the known line is as good, and ends the drill."""
        moves = (*self.moves, move)
        line = drill.line_after(moves[0])
        if line[: len(moves)] == moves and len(line) > len(moves):
            return replace(self, moves=line[: len(moves) + 1], hints=0)
        result: Result = "missed" if self.has_slipped else "helped" if self.was_helped else "solved"
        return replace(self, moves=moves, result=result)

    def refuted(self, move: str, fault: Fault) -> "Attempt":
        return replace(self, has_slipped=True, wrong=(move, fault))

    def hinted(self) -> "Attempt":
        """The theme is the same for the whole line, so later moves go straight to the piece."""
        return replace(self, hints=2 if self.moves else min(self.hints + 1, 2), was_helped=True)

    def given_up(self) -> "Attempt":
        return replace(self, moves=(), wrong=None, result="missed")


@dataclass(frozen=True)
class Sitting:
    """With `chosen` drills it serves just those. `turn` tells a stale button from a fresh one.

    The answers to the drills `given_away` are on the picture that the sitting began from.
    """

    chosen: tuple[int, ...] | None = None
    results: tuple[Result, ...] = ()
    served: tuple[int, ...] = ()
    attempt: Attempt | None = None
    turn: int = 0
    is_over: bool = False
    given_away: tuple[int, ...] = ()

    @property
    def size(self) -> int:
        return SITTING if self.chosen is None else len(self.chosen)

    @property
    def is_asking(self) -> bool:
        return bool(self.attempt and not (self.attempt.result or self.attempt.wrong))

    def serving(self, drill: int) -> "Sitting":
        attempt = Attempt(drill, was_helped=drill in self.given_away)
        return replace(self, served=(*self.served, drill)).at(attempt)

    def at(self, attempt: Attempt) -> "Sitting":
        results = (*self.results, attempt.result) if attempt.result else self.results
        is_over = len(results) == self.size
        return replace(self, attempt=attempt, results=results, turn=self.turn + 1, is_over=is_over)

    def ended(self) -> "Sitting":
        return replace(self, attempt=None, turn=self.turn + 1, is_over=True)


@dataclass(frozen=True)
class Schedule:
    """`card` is FSRS's. A drill with no `due` time is learnt."""

    card: str
    due: float | None


@dataclass(frozen=True)
class Kept:
    """Unless it `is_own`, the member only tried it, and may not have played that game."""

    id: int
    drill: Drill
    game: Game
    is_own: bool
    schedule: Schedule | None


@dataclass(frozen=True)
class Practiser:
    streak: int = 0
    practised: float | None = None
    remind_at: float | None = None
    reminders_ignored: int = 0


@dataclass(frozen=True)
class Deck:
    """How many drills are untried, and how many are due. `soonest` is when the next falls due."""

    new: int
    due: int
    soonest: float | None


def rescheduled(known: Schedule | None, result: Result, now: float) -> Schedule:
    """A drill that is solved at first sight, or again after that, has nothing to teach."""
    card = Card.from_json(known.card) if known else Card(card_id=0)
    card, _ = _SCHEDULER.review_card(card, _RATINGS[result], datetime.fromtimestamp(now, UTC))
    is_learnt = result == "solved" and (known is None or known.due is None)
    return Schedule(card.to_json(), None if is_learnt else card.due.timestamp())


def streak_after(streak: int, practised: float | None, due: float | None, now: float) -> int:
    """In days. It waits while nothing is `due`, which is when the first drill came back."""
    if practised is None or now - max(practised, due or 0) > _STREAK_HOLDS:
        return 1
    is_past_midnight = now // DAY > practised // DAY
    return streak + (now - practised >= (_A_NIGHT if is_past_midnight else _A_DAY_LATER))
