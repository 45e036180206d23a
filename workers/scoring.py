"""Holds the model and the engines, and does any job with them. Every kind of worker has one."""

from games.errors import ServiceError
from games.game import Game
from models.rating.model import RatingModel
from models.report import Report
from models.review.choices import choices_in
from workers import pipeline
from workers.config import ScorerConfig
from workers.drawing.draw import draw
from workers.drilling import judge_answer, make_drill
from workers.engine import Engines, find_stockfish
from workers.giving_way import SpareEngines, Traffic
from workers.jobs import (
    AnswerJob,
    AnyJob,
    DrawJob,
    Drawn,
    DrillJob,
    Outcome,
    ProfileJob,
    ScoreJob,
    SurveyJob,
    Tried,
    TryMoveJob,
)
from workers.profiling import profile
from workers.search.searcher import Searcher
from workers.surveying import survey
from workers.trying import game_with, try_last_move

_WARM_UP = Game(("e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5a4", "g8f6", "e1g1", "f8e7"))


class Scorer:
    """Safe to share between threads. Close it, or its engines keep the process alive."""

    def __init__(self, config: ScorerConfig) -> None:
        self.model = RatingModel(config.model)
        self._budget, self._size, self._traffic = config.budget, config.engines, Traffic()
        path = find_stockfish(config.stockfish)
        self._engines = Engines(path, config.engines) if path else None

    def warm_up(self) -> None:
        """Loads the compiled encoder and the fonts. The very first run compiles the encoder."""
        self.run(ScoreJob(game=_WARM_UP, engine=False))

    def start_engine(self) -> None:
        if self._engines:
            self._engines.start()

    def close(self) -> None:
        if self._engines:
            self._engines.close()

    def searcher(self, game: Game) -> Searcher | None:
        """None without Stockfish."""
        return Searcher(game, self._engines, self._budget) if self._engines else None

    def run(self, job: AnyJob) -> Outcome:
        if isinstance(job, ScoreJob) and job.gives_way and self._engines:
            spare = SpareEngines(self._engines, self._size, self._traffic)
            return pipeline.score(job, self.model, lambda game: Searcher(game, spare, self._budget))
        with self._traffic.urgent_job():
            return self._run(job)

    def _run(self, job: AnyJob) -> Outcome:
        match job:
            case ScoreJob():
                return pipeline.score(job, self.model, self.searcher)
            case TryMoveJob():
                return self._try(job)
            case ProfileJob():
                return profile(job, self.model)
            case SurveyJob():
                return survey(job, self.model, self.searcher)
            case DrillJob():
                return make_drill(job, self.searcher)
            case AnswerJob():
                return judge_answer(job, self.searcher)
            case DrawJob():
                return Drawn(image=draw(job.picture))

    def score(self, job: ScoreJob) -> Report:
        """The report alone."""
        return pipeline.report_for(job, self.model, self.searcher)

    def _try(self, job: TryMoveJob) -> Tried:
        game = game_with(job)
        if not (searcher := self.searcher(game)):
            raise ServiceError("Judging a move needs Stockfish, which is not installed.")
        forecast = pipeline.forecast_of(game, self.model) if job.level else None
        choices = choices_in(game, forecast, None, job.level) if forecast else None
        return Tried(note=try_last_move(game, job.better, searcher, choices))
