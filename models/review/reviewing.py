"""Puts a game's review together: first an outline from its evals, then the facts from its lines."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from models.review.analysed_game import AnalysedGame, MoveLines
from models.review.clocks import Clocks
from models.review.commentary import LICHESS_LEVELS, SLIPS, Commentary, Label, Moment
from models.review.explaining import explained, plain_note, significant
from models.review.labels import plain_label
from models.review.moments import (
    MOST_MOMENTS,
    best_moments,
    is_worth_showing,
    standout,
    worst_moments,
)
from models.review.story import story_of, turning_point
from models.scales import Scale, conversion_speed, convert, floor_of

# Which moves are explained. Each takes in those of the one before, so that they never disagree.
Scope = Literal["card", "moments", "every move"]
_LEVELS = range(800, 2401, 200)


@dataclass(frozen=True)
class Outline:
    """What the evals alone decide. `worst` are the plies of the bad moments, the gravest first."""

    labels: tuple[Label | None, ...]
    turning_point: int | None
    worst: tuple[int, ...]
    standout: int | None

    def plies(self, scope: Scope) -> set[int]:
        if scope == "every move":
            return set(range(len(self.labels)))
        best = () if self.standout is None else (self.standout,)
        return {*best, *(self.worst[:1] if scope == "card" else self.worst)}


def outline_of(game: AnalysedGame) -> Outline:
    labels = tuple(plain_label(game, ply) for ply in range(len(game.moves)))
    turn = turning_point(game)
    return Outline(labels, turn, tuple(worst_moments(game, labels, turn)), standout(game, labels))


def commentary_on(
    game: AnalysedGame, outline: Outline, lines: Iterable[tuple[int, MoveLines]]
) -> Commentary:
    """The plies that have `lines` are explained."""
    clocks = Clocks(game.game)
    notes = [plain_note(game, ply, label) for ply, label in enumerate(outline.labels)]
    for ply, known in lines:
        clock = clocks.pressure(ply) if notes[ply].label in SLIPS else None
        notes[ply] = replace(explained(notes[ply], game, ply, known), clock=clock)
    best = outline.standout
    highlight = best if best is not None and is_worth_showing(notes[best]) else None
    good = best_moments(dict(enumerate(notes)), highlight, MOST_MOMENTS - len(outline.worst))
    return Commentary(
        tuple(notes),
        tuple(Moment(ply, ply in good) for ply in sorted({*outline.worst, *good})),
        story_of(game, outline.turning_point, clocks),
        outline.turning_point,
        next(iter(outline.worst), None),
        highlight,
    )


def commentary_without_engine(game: AnalysedGame, scope: Scope = "moments") -> Commentary:
    outline = outline_of(game)
    return commentary_on(
        game, outline, ((ply, game.known_lines(ply)) for ply in outline.plies(scope))
    )


def with_charts(commentary: Commentary, game: AnalysedGame, scale: Scale | None) -> Commentary:
    """Adds what players of each rating on `scale` choose at every move."""
    choices, speed = game.choices, conversion_speed(game.game)
    if not choices:
        return commentary
    scale = scale or choices.scale
    levels = range(max(_LEVELS.start, floor_of(scale)), _LEVELS.stop, _LEVELS.step)
    own = [convert(level, scale, choices.scale, speed) for level in levels]
    charts = choices.by_rating(own, [note.better for note in commentary.moves])
    played = [
        choices.played_at(convert(each, "lichess", choices.scale, speed)) for each in LICHESS_LEVELS
    ]
    notes = tuple(
        replace(note, by_rating=chart, chance_by_rating=tuple(map(significant, chances)))
        for note, chart, *chances in zip(commentary.moves, charts, *played, strict=True)
    )
    return replace(commentary, moves=notes, levels=tuple(levels), scale=scale)
