"""Scores a game: evals, encoder, model, accuracy, card. Every kind of worker calls this."""

from dataclasses import replace

import chess

from games.game import Eval, Game
from games.openings import opening_name
from models.accuracy.lichess import Accuracy, lichess_accuracy
from models.accuracy.percentiles import Peers
from models.accuracy.phases import Phases, divide
from models.accuracy.review import Review, review
from models.eval_scale import rescaled_evals
from models.moves.forecast import Forecast
from models.rating.blind import BlindGame, blind
from models.rating.guess import guess_ratings
from models.rating.model import RatingModel
from models.rating.ratings import MIN_PLIES, Ratings, trained_speed
from models.rating.scales import conversion_speed, convert, listed_scale, on_todays_scale
from models.report import Report
from models.review.choices import Choices
from models.review.commentary import Commentary
from models.review.played_like import played_like
from models.review.reviewing import brief_review, full_review
from models.review.study import Study
from workers.adviser import EngineAdviser
from workers.config import ScorerConfig
from workers.drawing.card import draw_card
from workers.drawing.draw import draw
from workers.engine import Engines, find_stockfish
from workers.engine_pass import Analysis, analyse, missing_evals, with_best_moves
from workers.jobs import AnyJob, DrawJob, Drawn, Outcome, Profiled, ProfileJob, Scored, ScoreJob

Evals = tuple[Eval | None, ...]
_WARM_UP = Game(("e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5a4", "g8f6", "e1g1", "f8e7"))


class Scorer:
    """Safe to share between threads. Close it, or its engines keep the process alive."""

    def __init__(self, config: ScorerConfig) -> None:
        self.model = RatingModel(config.model)
        self._budget = config.budget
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

    def run(self, job: AnyJob) -> Outcome:
        if isinstance(job, DrawJob):
            return Drawn(image=draw(job.picture))
        if isinstance(job, ProfileJob):
            return self._profile(job)
        report = self.score(job)
        card = draw_card(report, flipped=job.flipped) if job.card else None
        return Scored(report=report, card=card)

    def score(self, job: ScoreJob) -> Report:
        game, scale = job.game, job.scale
        engines = self._engines if job.engine else None
        is_rated = game.is_standard and len(game.moves) >= MIN_PLIES
        forecast = self.model.forecast(blind(game, None)) if is_rated else None
        analysis = analyse(game, engines, self._budget, forecast) if engines else Analysis(game)
        analysed = replace(analysis.game, opening=opening_name(game))
        phases, complete = divide(game), not (analysis.failed or analysis.out_of_time)
        accuracy = lichess_accuracy(analysed, phases)
        evals = _todays_evals(game, analysed)
        ratings = self._guess(blind(game, evals), forecast) if forecast else None
        rescaled = replace(analysed, evals=evals)
        reviews = self._reviews(rescaled, phases, ratings, job) if accuracy else None
        # Its time runs from here, so that a whole job stays within a worker's time limit.
        adviser = EngineAdviser(game, engines, self._budget) if engines and complete else None
        if reviews and engines and complete and job.better_moves:
            slips = [slip.ply for each in reviews for slip in each.slips]
            named = with_best_moves(analysed, slips, engines, self._budget)
            analysed, complete = named.game, not (named.failed or named.out_of_time)
        choices = Choices(forecast, ratings) if forecast and ratings else None
        todays = accuracy if evals == analysed.evals else lichess_accuracy(rescaled, phases)
        played = played_like(rescaled, ratings, forecast, todays) if forecast and ratings else None
        commentary = _commentary(job, analysed, accuracy, choices, adviser)
        notes = [*game.notes, *_rating_notes(game, ratings)]
        ratings = ratings and ratings.on(scale)
        if analysis.failed:
            notes.append(
                f"The engine failed, so accuracy is {'partial' if accuracy else 'missing'}."
            )
        elif analysis.out_of_time:
            notes.append("The engine ran out of time, so accuracy is rough.")
        elif not engines and missing_evals(analysed):
            notes.append(
                "Accuracy covers only the moves that came with evals."
                if accuracy
                else "Accuracy needs an engine, or a game that carries its evals."
            )
        if adviser and not adviser.is_complete:
            complete = False
            notes.append("The engine did not finish, so the review names fewer better moves.")
        sources = [_own_evals_by(game), engines.name if engines and analysis.added else None]
        day = game.played_on.isoformat() if game.played_on and game.site == "lichess" else None
        return Report(
            game=analysed,
            ratings=ratings,
            accuracy=accuracy,
            phases=phases,
            reviews=reviews,
            evals_by=" and ".join(filter(None, sources)) or None,
            notes=tuple(notes),
            complete=complete,
            in_training_dates=day in self.model.about["lichess_days"],
            played_like=played,
            commentary=commentary,
        )

    def _guess(self, game: BlindGame, forecast: Forecast) -> Ratings:
        return guess_ratings(self.model, game, self.model.predict(game, forecast=forecast))

    def _reviews(
        self, game: Game, phases: Phases, ratings: Ratings | None, job: ScoreJob
    ) -> tuple[Review, Review]:
        white, black = (
            review(game, phases, color, self._peers(game, color, ratings), job.power)
            for color in (chess.WHITE, chess.BLACK)
        )
        return white, black

    def _peers(self, game: Game, color: chess.Color, ratings: Ratings | None) -> Peers | None:
        listed, speed = game.player(color).rating, trained_speed(game.speed)
        rating = listed or (ratings and ratings.side(color).guess)
        if not rating:
            return None
        scale = listed_scale(game) if listed else ratings and ratings.scale
        today = on_todays_scale(rating, game) if listed else rating
        on_lichess = convert(today, scale or "lichess", "lichess", conversion_speed(game))
        return Peers(speed, rating, on_lichess, is_listed=bool(listed))

    def _profile(self, job: ProfileJob) -> Profiled:
        guesses = [
            (guess_ratings(self.model, blind(game, rescaled_evals(game))), is_white)
            for game, is_white in job.games
        ]
        newest, had_white = job.games[0]
        site, speed = newest.site or "lichess", trained_speed(newest.speed)
        own = guesses[0][0].scale
        estimates = [ratings.on(own).side(is_white) for ratings, is_white in guesses]
        rating = self.model.profile_fit(own, speed).combine(estimates, own)
        actual = newest.player(had_white).rating
        wanted, pace = job.scale or site, conversion_speed(newest)
        if actual and (listed := listed_scale(newest)):
            actual = convert(on_todays_scale(actual, newest), listed, wanted, pace)
        return Profiled(scale=wanted, rating=rating.converted(own, wanted, pace), actual=actual)


def _commentary(
    job: ScoreJob,
    game: Game,
    accuracy: Accuracy | None,
    choices: Choices | None,
    adviser: EngineAdviser | None,
) -> Commentary | None:
    if not (job.review or job.card or job.moments):
        return None
    study = Study(game, accuracy, choices)
    return full_review(study, adviser, job.scale) if job.review else brief_review(study, adviser)


def _todays_evals(game: Game, analysed: Game) -> Evals:
    """Only the game's own evals can be on an old scale."""
    own: Evals = rescaled_evals(game) or (None,) * len(game.moves)
    return tuple(old or new for old, new in zip(own, analysed.evals or own, strict=True))


def _own_evals_by(game: Game) -> str | None:
    if not game.evals:
        return None
    return "Lichess" if game.site == "lichess" else "the PGN"


def _rating_notes(game: Game, ratings: Ratings | None) -> list[str]:
    if ratings is None:
        if game.chess960:
            return ["No rating: the model has not learnt Chess960."]
        if not game.is_standard:
            return ["No rating: the game starts from a set-up position."]
        return [f"No rating: that takes at least {MIN_PLIES // 2} moves by each side."]
    notes = []
    if game.over_the_board and ratings.scale != "fide":
        notes.append("The model was not trained on over-the-board games, so trust it less.")
    elif game.over_the_board:
        if conversion_speed(game) != "classical":
            notes.append("Over the board, the model knows only classical games, so trust it less.")
    elif game.speed in ("ultrabullet", "correspondence"):
        notes.append(f"The model was not trained on {game.speed} games, so trust it less.")
    elif game.speed == "classical":
        notes.append("The model was trained on few classical games, so trust it less.")
    if "BOT" in (game.white.title, game.black.title):
        notes.append("The model was trained on people, and a bot account played here.")
    return notes
