"""All that scoring finds out about a game."""

import itertools
from dataclasses import dataclass, replace

import chess

from games.game import Game, move_label
from models.accuracy.lichess import Accuracy, scored_evals, white_chances
from models.accuracy.phases import Phases
from models.accuracy.review import Review
from models.rating.ratings import Ratings
from models.rating.scales import (
    SCALE_NAMES,
    Scale,
    conversion_speed,
    convert,
    listed_scale,
    on_todays_scale,
)

_LEAST_TURN = 5


@dataclass(frozen=True)
class Report:
    """`game` carries the evals that were used. An incomplete report must not be cached."""

    game: Game
    ratings: Ratings | None
    accuracy: Accuracy | None
    phases: Phases
    reviews: tuple[Review, Review] | None = None
    evals_by: str | None = None
    notes: tuple[str, ...] = ()
    complete: bool = True
    in_training_dates: bool = False

    @property
    def scale_label(self) -> str:
        """Such as "Lichess blitz"."""
        scale = self.ratings.scale if self.ratings else self.game.site or "lichess"
        name = SCALE_NAMES[scale]
        return f"{name} {self.game.speed}" if self.game.speed and scale != "fide" else name

    def review(self, color: chess.Color) -> Review | None:
        return self.reviews and self.reviews[color == chess.BLACK]

    def on(self, scale: Scale) -> "Report":
        # Ratings stored by release 0.1 do not say their speed.
        ratings = self.ratings and replace(self.ratings, speed=conversion_speed(self.game))
        return replace(self, ratings=ratings and ratings.on(scale))

    @property
    def actual_mean(self) -> int | None:
        white, black = self.actual(chess.WHITE), self.actual(chess.BLACK)
        return (white + black + 1) // 2 if white and black else None

    def actual(self, color: chess.Color) -> int | None:
        """The listed rating, on the scale of the guess."""
        rating = self.game.player(color).rating
        listed = listed_scale(self.game)
        if not (rating and listed and self.ratings and self.is_converted):
            return rating
        rating = on_todays_scale(rating, self.game)
        return convert(rating, listed, self.ratings.scale, conversion_speed(self.game))

    @property
    def is_converted(self) -> bool:
        listed = listed_scale(self.game)
        return bool(self.ratings and listed and self.ratings.scale != listed)

    def turning_point(self) -> int | None:
        """The ply that threw away the most winning chances, if any threw away much."""
        chances = white_chances(scored_evals(self.game))
        drops = {
            ply: (before - after) * (1 if self.game.mover(ply) else -1)
            for ply, (before, after) in enumerate(itertools.pairwise(chances))
            if before is not None and after is not None
        }
        worst = max(drops, key=drops.__getitem__, default=None)
        return worst if worst is not None and drops[worst] >= _LEAST_TURN else None

    def label(self, ply: int) -> str:
        board = self.game.board(ply)
        return move_label(board, board.san(chess.Move.from_uci(self.game.moves[ply])))

    def better_move(self, ply: int) -> str | None:
        best = self.game.best_moves[ply] if self.game.best_moves else None
        if best is None or best == self.game.moves[ply]:
            return None
        return self.game.board(ply).san(chess.Move.from_uci(best))
