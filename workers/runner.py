"""Runs jobs where the model is loaded: in a Celery worker, or on the embedded pool's threads."""

import hashlib
import logging
from pathlib import Path
from typing import cast

from models.shipped import DEFAULT_MODEL
from workers.config import ScorerConfig
from workers.engine import find_stockfish
from workers.jobs import RELEASE, AnyJob, Job, OutcomeT

log = logging.getLogger(__name__)


class JobRunner:
    def __init__(self, config: ScorerConfig) -> None:
        # A second of imports that a front end using Celery never needs.
        from workers.scoring import Scorer

        self._scorer = Scorer(config)
        self.fingerprint = _fingerprint(config)
        self.lacks_engine = not find_stockfish(config.stockfish)

    def warm_up(self) -> None:
        log.info("Warming up. After an install or an upgrade, that takes up to a minute.")
        self._scorer.warm_up()

    def start_engine(self) -> None:
        self._scorer.start_engine()

    def run(self, job: Job[OutcomeT]) -> OutcomeT:
        outcome = self._scorer.run(cast(AnyJob, job))
        return cast(OutcomeT, outcome.model_copy(update={"fingerprint": self.fingerprint}))

    def close(self) -> None:
        self._scorer.close()


def _fingerprint(config: ScorerConfig) -> str:
    """Differs if a report could: by release, weights, engine or the engine's budget."""
    engine = find_stockfish(config.stockfish)
    setup = f"{RELEASE} {engine and Path(engine).stat().st_size} {config.budget}"
    digest = hashlib.sha256(setup.encode())
    for weights in (config.model, *sorted(DEFAULT_MODEL.parent.glob("*.*"))):
        digest.update(weights.read_bytes())
    return digest.hexdigest()[:16]
