"""The pictures of a round, described as values that can be sent to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from games.game import Game
from workers.report import Report


@dataclass(frozen=True)
class ReplayPicture:
    game: Game
    kind: Literal["replay"] = "replay"


@dataclass(frozen=True)
class CardPicture:
    report: Report
    kind: Literal["card"] = "card"


@dataclass(frozen=True)
class Placing:
    name: str
    guess: int
    points: int


@dataclass(frozen=True)
class RevealPicture:
    title: str
    scale: str
    answer: int
    model: int
    median: int | None
    guesses: Sequence[int]
    closest: Sequence[Placing]
    kind: Literal["reveal"] = "reveal"


Picture = Annotated[ReplayPicture | CardPicture | RevealPicture, Field(discriminator="kind")]


def draw(picture: Picture) -> bytes:
    # Loaded late, so that reading a job's message does not wait for the image libraries.
    from workers.drawing.card import draw_card
    from workers.drawing.replay import draw_replay
    from workers.drawing.reveal import draw_reveal

    match picture:
        case ReplayPicture():
            return draw_replay(picture.game)
        case CardPicture():
            return draw_card(picture.report)
        case RevealPicture():
            return draw_reveal(picture)
