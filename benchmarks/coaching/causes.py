"""The review's causes: against Lichess's puzzles, and how many real mistakes get one."""

import csv
from collections import Counter
from pathlib import Path

import chess
import zstandard

from benchmarks.coaching.samples import HEADING, row, shuffled, some_games
from games.game import Game
from models.review.commentary import MoveNote
from models.tactics.facts import THEMES, Theme
from models.tactics.material import played
from workers.jobs import ScoreJob
from workers.scoring import Scorer

_HARDEST = 2200


def check_puzzles(scorer: Scorer, file: Path, limit: int) -> str:
    """Puzzles that were drawn to top up a rare theme count only in that theme's row."""
    with zstandard.open(file, "rt", encoding="utf-8") as text:
        easy = [each for each in csv.DictReader(text) if int(each["Rating"]) < _HARDEST]
    found, any_named, right = [], [], []
    named: dict[Theme, list[bool]] = {theme: [] for theme in THEMES}
    for puzzle in shuffled(easy)[:limit]:
        mistake, solution = puzzle["Moves"].split()[:2]
        game = Game((mistake,), start_fen=puzzle["FEN"])
        note, tags = _review(scorer, game)[0], puzzle["Themes"].split()
        tagged = [theme for theme in THEMES if theme in tags]
        for theme in tagged:
            named[theme].append(theme in note.themes)
        right += [theme in tagged for theme in note.themes]
        if puzzle["Drawn"] == "rating":
            found.append(note.refutation[:1] == (solution,) or _mates(game, note))
            any_named += [any(each in note.themes for each in tagged)] if tagged else []
    return "\n".join(
        [
            HEADING,
            row("the refutation's first move", found),
            row("puzzles with one of their themes named", any_named),
            row("themes named", [each for theme in THEMES for each in named[theme]]),
            row("right when named", right),
            *(row(f"named: {theme}", named[theme]) for theme in THEMES),
        ]
    )


def check_mistakes(scorer: Scorer, file: Path, limit: int) -> str:
    notes = (note for game in some_games(file, limit) for note in _review(scorer, game))
    causes = [note.cause for note in notes if note.label in ("mistake", "blunder")]
    kinds = [kind for kind, _ in Counter(causes).most_common() if kind]
    return "\n".join(
        [
            HEADING,
            row("mistakes and blunders with a cause", [bool(each) for each in causes]),
            *(row(kind, [each == kind for each in causes]) for kind in kinds),
        ]
    )


def _review(scorer: Scorer, game: Game) -> tuple[MoveNote, ...]:
    commentary = scorer.score(ScoreJob(game=game, card=False, review=True)).commentary
    assert commentary
    return commentary.moves


def _mates(game: Game, note: MoveNote) -> bool:
    """Any mate in one solves a puzzle."""
    replies = (chess.Move.from_uci(each) for each in note.refutation[:1])
    return any(played(game.board(1), reply).is_checkmate() for reply in replies)
