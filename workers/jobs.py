"""The messages between a front end and a worker, as versioned JSON."""

from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from games.game import Game, Site
from models.rating.ratings import Estimate
from workers.report import Report


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")
    version: Literal[1] = 1


class ScoreJob(_Message):
    kind: Literal["score"] = "score"
    game: Game
    scale: Site | None = None
    engine: bool = True
    card: bool = True
    # Whether to ask the engine for better moves that a game's own evals do not name.
    better_moves: bool = False
    # A power for the master percentile, beside the usual three.
    power: float = 1
    # Whether to explain every move, and not only the card's. It takes more of the engine.
    review: bool = False
    # Whether the card shows the board from Black's side.
    flipped: bool = False


class ProfileJob(_Message):
    """Games of one site and speed, each with whether the player had White."""

    kind: Literal["profile"] = "profile"
    games: list[tuple[Game, bool]]
    scale: Site | None = None


class Scored(_Message):
    kind: Literal["scored"] = "scored"
    report: Report
    card: bytes | None = None


class Profiled(_Message):
    kind: Literal["profiled"] = "profiled"
    scale: Site
    rating: Estimate
    actual: int | None


class Failed(_Message):
    """`reason` is a sentence for the user; without one, the failure is a bug."""

    kind: Literal["failed"] = "failed"
    reason: str | None


Job = ScoreJob | ProfileJob
Outcome = Scored | Profiled
JOBS: TypeAdapter[Job] = TypeAdapter(Annotated[Job, Field(discriminator="kind")])
REPLIES: TypeAdapter[Outcome | Failed] = TypeAdapter(
    Annotated[Outcome | Failed, Field(discriminator="kind")]
)


class Workers(Protocol):
    """What a front end sees of the embedded pool or of Celery."""

    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    async def run(self, job: Job) -> Outcome: ...

    async def close(self) -> None: ...
