"""Reviews a player's last games, one at a time, so that other members get their turns between."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

import chess

from bot.features.players.service.profiles import Sample
from games.errors import InputError
from games.game import Game, Player
from models.accuracy.losses import PARTS
from models.rating.scales import Scale
from models.report import Report
from models.review.commentary import PRAISE
from models.review.progress import Highlight, Progress, Showing, summarise
from workers.jobs import Scored, ScoreJob
from workers.wording.review import move_text

MOST_GAMES = 100


@dataclass(frozen=True)
class Tracked:
    sample: Sample
    scale: Scale
    progress: Progress


def check_count(count: int) -> int:
    if not 2 <= count <= MOST_GAMES:
        raise InputError(f"Progress covers from 2 to {MOST_GAMES} games.")
    return count


async def track(
    sample: Sample,
    scale: Scale | None,
    score: Callable[[ScoreJob], Awaitable[Scored]],
    advance: Callable[[int, int], None],
    is_secret: Callable[[Game], Awaitable[bool]] | None = None,
) -> Tracked:
    """`advance` is told how many games are done, and of how many.

    A secret game's best move would tell whose game a round is on, so it is not quoted. The game
    still counts, since its absence would tell the same.
    """
    games, showings, shown_on = sample.games[::-1], [], scale or "lichess"
    for done, (game, is_white) in enumerate(games):
        advance(done, len(games))
        job = ScoreJob(game=_nameless(game), scale=scale, card=False, review=True)
        report = (await score(job)).report
        showings.append(_showing(report, is_white, game.player(not is_white).name))
        shown_on = report.scale
    # Only now, as a round may have begun during the reviews.
    for index, (game, _) in enumerate(games):
        if is_secret and await is_secret(game):
            showings[index] = replace(showings[index], highlight=None)
    progress = summarise(showings)
    if progress.played_like is None:
        raise InputError("Those games are too short to show how well anyone plays.")
    return Tracked(sample, shown_on, progress)


def _nameless(game: Game) -> Game:
    """So that the cached reports do not tell whose progress was asked for."""
    white, black = (Player(rating=game.player(color).rating) for color in chess.COLORS)
    return replace(game, white=white, black=black, lichess_id=None, chesscom_path=None, occasion=())


def _showing(report: Report, color: chess.Color, opponent: str | None) -> Showing:
    commentary, review = report.commentary, report.review(color)
    notes = enumerate(commentary.moves if commentary else ())
    own = {ply: note for ply, note in notes if report.game.mover(ply) == color}
    told = {each.ply for each in commentary.moments if each.good} if commentary else set()
    highlights = [
        Highlight(move_text(report, ply), note.label, note.chance, opponent)
        for ply, note in own.items()
        if note.chance and (note.label in PRAISE or (ply in told and note.label == "best"))
    ]
    parts = review.parts if review else {}
    return Showing(
        report.played(color),
        report.actual(color),
        {
            part: peer
            for part in PARTS[1:]
            if part in parts and (peer := parts[part].peer) is not None
        },
        tuple(note.cause for note in own.values() if note.label in ("mistake", "blunder")),
        max(highlights, key=lambda each: each.merit, default=None),
        is_rough=bool(report.played_like and report.played_like.is_rough),
    )
