"""The messages between a front end and a worker, as versioned JSON.

A new kind of job is an `Outcome`, a `Job` of that outcome in `AnyJob`, and a case in `Scorer.run`.
"""

from collections.abc import Collection
from typing import Annotated, Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from games.errors import ServiceError
from games.game import Game
from models.rating.ratings import Estimate
from models.rating.scales import Scale
from models.report import Report
from workers.pictures import Picture


class WorkersAwayError(ServiceError):
    """No worker can be reached, so the job itself is not at fault."""


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")
    version: Literal[1] = 1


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
    # Whether to find the card's moments. A card or a review has them anyway.
    moments: bool = True
    # Whether to explain every move, and not only the card's. It takes more of the engine.
    review: bool = False
    # Whether the card shows the board from Black's side.
    flipped: bool = False


class ProfileJob(Job[Profiled]):
    """Games of one site and speed, each with whether the player had White."""

    kind: Literal["profile"] = "profile"
    games: list[tuple[Game, bool]]
    scale: Scale | None = None


class Drawn(Outcome):
    kind: Literal["drawn"] = "drawn"
    image: bytes


class DrawJob(Job[Drawn]):
    kind: Literal["draw"] = "draw"
    picture: Picture


AnyJob = ScoreJob | DrawJob | ProfileJob
JOBS: TypeAdapter[AnyJob] = TypeAdapter(Annotated[AnyJob, Field(discriminator="kind")])


class Workers(Protocol):
    """What a front end sees of the embedded pool or of Celery."""

    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    @property
    def fingerprints(self) -> Collection[str]:
        """Those that an outcome may carry just now."""

    async def warm_up(self) -> None: ...

    async def run(self, job: Job[OutcomeT]) -> OutcomeT: ...

    async def close(self) -> None: ...
