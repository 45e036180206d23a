"""Looks through one game for what it says about one player: habits, mistakes and a best move."""

import chess

from games.openings import opening_name
from models.accuracy.losses import PARTS
from models.practice.levels import choices_at, listed_level
from models.practice.occasions import PlayedSide
from models.practice.showing import STRONGER, Highlight, Showing, lapses_of, position_at
from models.practice.yardstick import counted, shipped_yardstick
from models.rating.model import RatingModel
from models.report import Report
from models.review.analysed_game import AnalysedGame
from models.review.explaining import explained, plain_note
from models.review.moments import is_worth_showing
from models.review.reviewing import outline_of
from models.scales import conversion_speed, convert
from workers import pipeline
from workers.jobs import ScoreJob, Surveyed, SurveyJob
from workers.search.lines import LineFinder
from workers.search.mistakes import explain_mistakes
from workers.search.searcher import Searcher

_USUAL_LEVEL = 1500


def survey(job: SurveyJob, model: RatingModel, searcher: pipeline.NewSearcher) -> Surveyed:
    scoring = ScoreJob(game=job.game, engine=job.engine, card=False, moments=False)
    report, side = pipeline.report_for(scoring, model, searcher), job.side
    forecast, level = pipeline.forecast_of(job.game, model), _level(report, side, job.level)
    own, stronger = (
        choices_at(level + each, job.game, forecast) if forecast else None for each in (0, STRONGER)
    )
    game = AnalysedGame(report.game, own)
    engine = searcher(job.game) if job.engine and report.complete else None
    faults = explain_mistakes(game, engine)
    occasions = PlayedSide(game, side, faults, own, level).occasions() if own else []
    plies = faults if job.ply is None else [job.ply]
    mine = {ply: faults.get(ply) for ply in plies if job.game.mover(ply) == side}
    review = report.review(side)
    parts = review.parts if review else {}
    showing = Showing(
        report.played_like,
        report.accuracy is not None,
        {p: peer for p in PARTS[1:] if p in parts and (peer := parts[p].peer) is not None},
        counted(occasions, shipped_yardstick()),
        lapses_of(game, mine, occasions, own, stronger),
        _highlight(game, side, engine),
        opening_name(job.game),
        (max(game.book, default=-1) + 1) // 2,
    )
    return Surveyed(showing=showing, is_whole=engine is not None and not engine.trouble)


def _level(report: Report, side: chess.Color, known: int | None) -> int:
    """As a Lichess rating: the listed one, else the one `known`, else this game's guess."""
    game = report.game
    if level := listed_level(game, side) or known:
        return level
    if not report.ratings:
        return _USUAL_LEVEL
    guess = report.ratings.side(side).guess
    return convert(guess, report.ratings.scale, "lichess", conversion_speed(game))


def _highlight(game: AnalysedGame, side: chess.Color, engine: Searcher | None) -> Highlight | None:
    """The move that the game's card would praise, if it was this player's."""
    outline = outline_of(game)
    ply = outline.standout
    if ply is None or game.game.mover(ply) != side:
        return None
    label = outline.labels[ply]
    lines = LineFinder(game, engine).lines(ply, label) if engine else game.known_lines(ply)
    note = explained(plain_note(game, ply, label), game, ply, lines)
    if not is_worth_showing(note):
        return None
    return Highlight(position_at(game.game, ply), game.game.moves[ply], note)
