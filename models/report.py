"""All that scoring finds out about a game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import chess

from games.game import Game, move_label
from models.accuracy.lichess import Accuracy, missing_evals
from models.accuracy.phases import Phases
from models.accuracy.review import Review
from models.rating.ratings import Ratings, TellingMove
from models.review.commentary import PRAISE, SLIPS, Commentary, PlayedLike
from models.scales import (
    FIDE_FLOOR,
    SCALE_NAMES,
    Scale,
    conversion_speed,
    convert,
    listed_scale,
    on_todays_scale,
)

EngineTrouble = Literal["engine failed", "engine out of time", "review unfinished"]
RatingNote = Literal[
    "chess960", "set-up position", "too few moves", "untrained over the board",
    "fast over the board", "untrained speed", "classical", "bot played",
]  # fmt: skip
AccuracyNote = EngineTrouble | Literal["some evals", "no evals"]
Note = RatingNote | AccuracyNote | Literal["at the floor"]
_BLAMELESS = ("best", "forced", *PRAISE)


@dataclass(frozen=True)
class Report:
    """`game` carries the evals that were used. An incomplete report must not be cached.

    Only a job that asks for no moments at all gets no `commentary`.
    """

    game: Game
    ratings: Ratings | None
    accuracy: Accuracy | None
    phases: Phases
    reviews: tuple[Review, Review] | None = None
    evals_by: str | None = None
    trouble: EngineTrouble | None = None
    in_training_dates: bool = False
    played_like: PlayedLike | None = None
    commentary: Commentary | None = None

    @property
    def complete(self) -> bool:
        return self.trouble is None

    @property
    def scale(self) -> Scale:
        if self.ratings:
            return self.ratings.scale
        return "fide" if self.game.over_the_board else self.game.site or "lichess"

    @property
    def scale_label(self) -> str:
        """Such as "Lichess blitz"."""
        name = SCALE_NAMES[self.scale]
        return f"{name} {self.game.speed}" if self.game.speed and self.scale != "fide" else name

    @property
    def notes(self) -> tuple[Note, ...]:
        """What a reader should know before trusting the figures."""
        notes: tuple[Note, ...] = (*self._rating_notes(), *self.accuracy_notes)
        if not self.ratings or self.scale != "fide":
            return notes
        shown = [self.ratings.side(color).guess for color in chess.COLORS]
        shown += filter(None, map(self.played, chess.COLORS))
        return (*notes, "at the floor") if min(shown) <= FIDE_FLOOR else notes

    @property
    def accuracy_notes(self) -> tuple[AccuracyNote, ...]:
        if self.trouble:
            return (self.trouble,)
        if missing_evals(self.game):
            return ("some evals" if self.accuracy else "no evals",)
        return ()

    def _rating_notes(self) -> Iterator[RatingNote]:
        game = self.game
        if self.ratings is None:
            is_set_up = not game.is_standard
            yield (
                "chess960" if game.chess960 else "set-up position" if is_set_up else "too few moves"
            )
            return
        if game.over_the_board:
            if (self.ratings.original or self.ratings).scale != "fide":
                yield "untrained over the board"
            elif conversion_speed(game) != "classical":
                yield "fast over the board"
        elif game.speed in ("ultrabullet", "correspondence"):
            yield "untrained speed"
        elif game.speed == "classical":
            yield "classical"
        if "BOT" in (game.white.title, game.black.title):
            yield "bot played"

    def shows_too_little(self, color: chess.Color) -> bool:
        """Whether that is why a side has no played-like."""
        return self.played_like is not None and self.played(color) is None

    @property
    def has_played_like(self) -> bool:
        return any(map(self.played, chess.COLORS))

    def played(self, color: chess.Color) -> int | None:
        """Played like, on the scale of the guess."""
        if self.played_like is None:
            return None
        return self.played_like.side(color, self.scale, conversion_speed(self.game))

    def telling_moves(self) -> list[TellingMove]:
        """What moved the guess most, but no slip that raised it or best move that lowered it."""
        commentary = self.commentary
        assert commentary
        return [
            each
            for each in (self.ratings.telling if self.ratings else ())
            if commentary.moves[each.ply].label not in (SLIPS if each.points > 0 else _BLAMELESS)
        ]

    def review(self, color: chess.Color) -> Review | None:
        return self.reviews and self.reviews[color == chess.BLACK]

    def on(self, scale: Scale) -> "Report":
        return replace(self, ratings=self.ratings and self.ratings.on(scale))

    @property
    def actual_mean(self) -> int | None:
        white, black = self.actual(chess.WHITE), self.actual(chess.BLACK)
        return (white + black + 1) // 2 if white and black else None

    def actual(self, color: chess.Color) -> int | None:
        """The listed rating, on the scale of the guess as that stands today."""
        rating = self.game.player(color).rating
        listed = listed_scale(self.game)
        if not (rating and listed and self.ratings):
            return rating
        rating = on_todays_scale(rating, self.game)
        return convert(rating, listed, self.ratings.scale, conversion_speed(self.game))

    @property
    def is_converted(self) -> bool:
        listed = listed_scale(self.game)
        return bool(self.ratings and listed and self.ratings.scale != listed)

    @property
    def is_lifted(self) -> bool:
        """Whether a listed rating is from before FIDE lifted them."""
        listed = filter(None, (self.game.white.rating, self.game.black.rating))
        return any(on_todays_scale(each, self.game) != each for each in listed)

    def label(self, ply: int) -> str:
        board = self.game.board(ply)
        return move_label(board, board.san(chess.Move.from_uci(self.game.moves[ply])))

    def better_move(self, ply: int) -> str | None:
        best = self.game.best_moves[ply] if self.game.best_moves else None
        if self.commentary:
            best = self.commentary.moves[ply].better
        if best is None or best == self.game.moves[ply]:
            return None
        return self.game.board(ply).san(chess.Move.from_uci(best))
