"""Scores a game in one pass from top to bottom: forecast, search, judge, explain, draw."""

from collections.abc import Callable
from dataclasses import replace

from games.game import Game
from models.accuracy.lichess import missing_evals
from models.blind import blind
from models.board.set_up import could_arise
from models.moves.forecast import Forecast
from models.rating.model import RatingModel
from models.report import Report
from models.reporting import report_on
from models.review.analysed_game import AnalysedGame, MoveLines
from models.review.choices import Choices, choices_in
from models.review.reviewing import Scope, commentary_on, outline_of, with_charts
from workers.drawing.card import draw_card
from workers.jobs import Scored, ScoreJob
from workers.search.engine_pass import analyse
from workers.search.lines import LineFinder
from workers.search.searcher import Searcher

NewSearcher = Callable[[Game], Searcher | None]
# The rating whose choices tell the engine pass which faults are likeliest to be its own.
_STRONG = 2600


def score(job: ScoreJob, model: RatingModel, searcher: NewSearcher) -> Scored:
    report = report_for(job, model, searcher)
    return Scored(report=report, card=draw_card(report, flipped=job.flipped) if job.card else None)


def report_for(job: ScoreJob, model: RatingModel, searcher: NewSearcher) -> Report:
    """Each stage that searches gets a searcher of its own, and so its own time."""
    forecast = forecast_of(job.game, model)
    first = searcher(job.game) if job.engine else None
    analysed = job.analysed or _search(job.game, forecast, first)
    report = _judge(job, analysed, model, forecast, first)
    report = _explain(
        job, report, forecast, searcher(job.game) if first and report.complete else None
    )
    return replace(report, ratings=report.ratings and report.ratings.on(job.scale))


def forecast_of(game: Game, model: RatingModel) -> Forecast | None:
    """What people play at each move. It reads no evals, so it can guide the engine."""
    is_known = game.is_standard or (not game.chess960 and could_arise(game.board()))
    return model.forecast(blind(game, None)) if game.moves and is_known else None


def _search(game: Game, forecast: Forecast | None, searcher: Searcher | None) -> Game:
    if searcher is None or not (game.start_fen or missing_evals(game)):
        return game
    strong = Choices(forecast, forecast.game.scale, (_STRONG, _STRONG)) if forecast else None
    return analyse(game, searcher, strong.played if strong else None)


def _judge(
    job: ScoreJob,
    analysed: Game,
    model: RatingModel,
    forecast: Forecast | None,
    searcher: Searcher | None,
) -> Report:
    given = job.game
    sources = [("Lichess" if given.site == "lichess" else "the PGN")] if given.evals else []
    if searcher and analysed.evals != given.evals:
        sources.append(searcher.engine_name)
    report = report_on(given, analysed, model, forecast, job.power)
    trouble = searcher.trouble if searcher else None
    return replace(report, evals_by=" and ".join(sources) or None, trouble=trouble)


def _explain(
    job: ScoreJob, report: Report, forecast: Forecast | None, searcher: Searcher | None
) -> Report:
    scope: Scope | None = (
        "every move" if job.review else "card" if job.card else "moments" if job.moments else None
    )
    reviews = (report.reviews or ()) if job.better_moves and searcher else ()
    costliest = {slip.ply for each in reviews for slip in each.slips}
    if not (scope or costliest):
        return report
    choices = choices_in(report.game, forecast, report.ratings, job.level) if forecast else None
    game = AnalysedGame(report.game, choices)
    outline = outline_of(game)
    plies = sorted(costliest | (outline.plies(scope) if scope else set()))

    def lines_of(ply: int) -> MoveLines:
        if searcher is None:
            return game.known_lines(ply)
        searcher.give_way()
        finder = LineFinder(game, searcher)
        return finder.lines(ply, outline.labels[ply], wants_better=ply in costliest)

    commentary = commentary_on(game, outline, ((ply, lines_of(ply)) for ply in plies))
    return replace(
        report,
        commentary=with_charts(commentary, game, job.scale) if job.review else commentary,
        trouble="review unfinished" if searcher and searcher.trouble else report.trouble,
    )
