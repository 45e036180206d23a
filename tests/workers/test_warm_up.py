"""A member never waits on the compiler: warming up reaches all that a job can."""

import subprocess
import sys

import pytest

from tests.support.samples import ROOT

# In a process of its own, where no other test has loaded anything.
JOBS_AFTER_WARMING_UP = """
from dataclasses import replace
from numba.core.dispatcher import Dispatcher
from bot.core.settings import load_settings
from games.game import Game, TimeControl
from tests.support.samples import EXAMPLE, rated_game
from workers.jobs import ProfileJob, ScoreJob
from workers.runner import JobRunner

runner = JobRunner(load_settings().scorer(engines=1))
runner.warm_up()

def compile_late(self, signature):
    raise SystemExit(f"{self.py_func.__name__} was not ready for {signature}")

Dispatcher.compile = compile_late
rated = rated_game(plies=24)
for game in (
    EXAMPLE,
    rated,
    Game(("e2e4", "e7e5")),
    replace(rated, site="chesscom", evals=None),
    replace(rated, site=None, over_the_board=True, time_control=TimeControl(5400, 30)),
):
    runner.run(ScoreJob(game=game, engine=False, review=True, card=False))
runner.run(ProfileJob(games=[(rated, True), (rated, False)]))
"""


@pytest.mark.parametrize("model", ["default", "reference"])
def test_no_job_compiles_after_warming_up(processes, model):
    done = subprocess.run(
        [sys.executable, "-c", JOBS_AFTER_WARMING_UP],
        env=processes.env | {"GUESSELO_MODEL": model},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
