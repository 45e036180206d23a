"""All that scoring finds out about a game."""

from dataclasses import dataclass, replace

import chess

from games.game import Game, move_label
from models.accuracy.lichess import Accuracy
from models.accuracy.phases import Phases
from models.accuracy.review import Review
from models.rating.ratings import Ratings, TellingMove
from models.rating.scales import (
    FIDE_FLOOR,
    SCALE_NAMES,
    Scale,
    conversion_speed,
    convert,
    listed_scale,
    on_todays_scale,
)
from models.review.commentary import LEAST_PLIES, PRAISE, SLIPS, Commentary, PlayedLike
from models.review.reviewing import brief_review
from models.review.study import Study

_BLAMELESS = ("best", "forced", *PRAISE)
FLOOR_NOTE = (
    f"FIDE ratings start at {FIDE_FLOOR}, and all weaker play shows as that, "
    "so another scale says more here."
)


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
    played_like: PlayedLike | None = None
    commentary: Commentary | None = None

    @property
    def scale(self) -> Scale:
        return self.ratings.scale if self.ratings else self.game.site or "lichess"

    @property
    def scale_label(self) -> str:
        """Such as "Lichess blitz"."""
        name = SCALE_NAMES[self.scale]
        return f"{name} {self.game.speed}" if self.game.speed and self.scale != "fide" else name

    @property
    def all_notes(self) -> tuple[str, ...]:
        """With the one that depends on the scale."""
        if not self.ratings or self.scale != "fide":
            return self.notes
        shown = [self.ratings.side(color).low for color in chess.COLORS]
        shown += [self.ratings.average.low, *filter(None, map(self.played, chess.COLORS))]
        return (*self.notes, FLOOR_NOTE) if min(shown) <= FIDE_FLOOR else self.notes

    @property
    def is_too_short(self) -> bool:
        """Whether that is why a game with a guess has no played-like."""
        return self.ratings is not None and len(self.game.moves) < LEAST_PLIES

    def played(self, color: chess.Color) -> int | None:
        """Played like, on the scale of the guess."""
        if self.played_like is None:
            return None
        return self.played_like.side(color, self.scale, conversion_speed(self.game))

    def telling_moves(self) -> list[TellingMove]:
        """What moved the guess most, but no slip that raised it or best move that lowered it."""
        commentary = self.with_commentary().commentary
        assert commentary
        return [
            each
            for each in (self.ratings.telling if self.ratings else ())
            if commentary.moves[each.ply].label not in (SLIPS if each.points > 0 else _BLAMELESS)
        ]

    def with_commentary(self) -> "Report":
        """One stored without it gets what its evals alone can tell."""
        if self.commentary:
            return self
        return replace(self, commentary=brief_review(Study(self.game, self.accuracy, None), None))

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
            best = self.commentary.moves[ply].better or best
        if best is None or best == self.game.moves[ply]:
            return None
        return self.game.board(ply).san(chess.Move.from_uci(best))
