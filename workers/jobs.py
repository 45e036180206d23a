"""The messages between a front end and a worker, as versioned JSON.

A new kind of job is an `Outcome`, a `Job` of that outcome in `AnyJob`, and a case in `Scorer.run`.
"""

from collections.abc import Collection
from importlib.metadata import version
from typing import Annotated, Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, computed_field

from games.errors import ServiceError
from games.game import Game
from models.practice.drills import Drill
from models.practice.habits import Lapse, Position
from models.practice.showing import Showing
from models.rating.ratings import Estimate
from models.report import Report
from models.review.commentary import MoveNote
from models.scales import Scale
from models.tactics.facts import Fault
from workers.pictures import Picture

RELEASE = version("guesselo")


class WorkersAwayError(ServiceError):
    """No worker can be reached, so the job itself is not at fault."""


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def version(self) -> str:
        """The release that sends it, so a job that an earlier one stored goes out as today's."""
        return RELEASE


class _Envelope(BaseModel):
    """Releases up to 0.2.0 all wrote the number 1."""

    version: str | int


class Outcome(_Message):
    """What a job gives back. `fingerprint` stands for the model and engine that made it."""

    fingerprint: str = ""


OutcomeT = TypeVar("OutcomeT", bound=Outcome)


class Job(_Message, Generic[OutcomeT]):
    def outcome_from(self, message: str | bytes) -> OutcomeT:
        base: type[BaseModel] = type(self).__bases__[0]
        outcome: type[OutcomeT] = base.__pydantic_generic_metadata__["args"][0]
        return outcome.model_validate_json(message)


class Scored(Outcome):
    kind: Literal["scored"] = "scored"
    report: Report
    card: bytes | None = None


class Profiled(Outcome):
    kind: Literal["profiled"] = "profiled"
    scale: Scale
    rating: Estimate
    actual: int | None


class ScoreJob(Job[Scored]):
    kind: Literal["score"] = "score"
    game: Game
    scale: Scale | None = None
    engine: bool = True
    card: bool = True
    # Whether to ask the engine for better moves that a game's own evals do not name.
    better_moves: bool = False
    # A power for the master percentile, beside the usual three.
    power: float = 1
    # Whether to explain the moments. With a card, the engine is asked only about those it shows.
    moments: bool = True
    # Whether to explain every move. It takes more of the engine.
    review: bool = False
    # Whether the card shows the board from Black's side.
    flipped: bool = False
    # The side of the member who asked, and their Lichess rating, for a game that gets no guess.
    side: bool | None = None
    level: int | None = None
    # These two change only how it is done: whether nobody waits for it yet, and the game of an
    # earlier, complete report, whose evals then need no search.
    gives_way: bool = False
    analysed: Game | None = None

    def identity(self) -> str:
        """The same for all jobs that have the same outcome."""
        return self.model_dump_json(exclude={"gives_way", "analysed"})


class Tried(Outcome):
    kind: Literal["tried"] = "tried"
    note: MoveNote


class TryMoveJob(Job[Tried]):
    """Judges and explains `move`, as if it were played in place of the game's move at `ply`.

    `better` is the move that a review has already named there, which is then never faulted.
    """

    kind: Literal["try move"] = "try move"
    game: Game
    ply: int
    move: str
    better: str | None = None
    level: int | None = None


class ProfileJob(Job[Profiled]):
    """Games of one site and speed, each with whether the player had White, and their rating."""

    kind: Literal["profile"] = "profile"
    games: list[tuple[Game, bool]]
    listed: int | None = None
    scale: Scale | None = None


class Surveyed(Outcome):
    """One that is not whole lacked the engine, and must not be kept."""

    kind: Literal["surveyed"] = "surveyed"
    showing: Showing
    is_whole: bool


class SurveyJob(Job[Surveyed]):
    """What a game says about the player of one `side`.

    `level` is their Lichess rating, for a game that lists none. With `ply`, that move is the only
    lapse, however slight.
    """

    kind: Literal["survey"] = "survey"
    game: Game
    side: bool
    level: int | None = None
    engine: bool = True
    ply: int | None = None


class DrillMade(Outcome):
    kind: Literal["drill made"] = "drill made"
    drill: Drill | None


class DrillJob(Job[DrillMade]):
    """With `insist`, any position that has a better move will do."""

    kind: Literal["drill"] = "drill"
    lapse: Lapse
    insist: bool = False


class Judged(Outcome):
    """A right answer has no fault."""

    kind: Literal["judged"] = "judged"
    fault: Fault | None


class AnswerJob(Job[Judged]):
    """Whether `move` is as good as the one `expected`, after `moves` from a drill's position."""

    kind: Literal["answer"] = "answer"
    position: Position
    moves: tuple[str, ...]
    move: str
    expected: str


class Drawn(Outcome):
    kind: Literal["drawn"] = "drawn"
    image: bytes


class DrawJob(Job[Drawn]):
    kind: Literal["draw"] = "draw"
    picture: Picture


AnyJob = ScoreJob | TryMoveJob | DrawJob | ProfileJob | SurveyJob | DrillJob | AnswerJob
JOBS: TypeAdapter[AnyJob] = TypeAdapter(Annotated[AnyJob, Field(discriminator="kind")])


def read_job(message: str) -> AnyJob:
    """Refuses one from another release, whose report the sender would misread."""
    sender = _Envelope.model_validate_json(message).version
    if sender != RELEASE:
        named = sender if isinstance(sender, str) else "0.2.0 or older"
        raise ServiceError(
            f"A scoring worker runs another version of guesselo ({RELEASE}) than the bot "
            f"({named}). Run the same release on both."
        )
    try:
        return JOBS.validate_json(message)
    except ValidationError:
        raise ServiceError(
            "A scoring worker runs another version of guesselo than the bot."
        ) from None


class Workers(Protocol):
    """What a front end sees of the embedded pool or of Celery."""

    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    @property
    def cores(self) -> int:
        """How many can run without slowing each other."""

    @property
    def fingerprints(self) -> Collection[str]:
        """Those that an outcome may carry just now."""

    @property
    def lacks_engine(self) -> bool:
        """Whether a job may be run without Stockfish."""

    async def warm_up(self) -> None: ...

    async def run(self, job: Job[OutcomeT]) -> OutcomeT: ...

    async def close(self) -> None: ...
