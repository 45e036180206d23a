"""The bare stages, and the command line."""

import shutil
import time
from contextlib import closing

from benchmarks.measuring import median_ms
from games.pgn import read_game
from games.pgn.writing import write_pgn
from models.blind import blind
from tests.support.processes import Processes
from tests.support.samples import ROOT, rated_game
from workers.config import ScorerConfig
from workers.drawing.card import draw_card
from workers.jobs import ScoreJob
from workers.scoring import Scorer


def bare_stages() -> dict[str, float]:
    """Milliseconds for an analysed game of 80 plies."""
    game, scorer = rated_game(plies=80), Scorer(ScorerConfig())
    text, view, model = write_pgn(game), blind(game, game.evals), scorer.model
    encoded, report = model.encoder.encode(view), scorer.score(ScoreJob(game=game, engine=False))
    return {
        "parse": median_ms(lambda: read_game(text)),
        "encode": median_ms(lambda: model.encoder.encode(blind(game, game.evals))),
        "infer": median_ms(lambda: model.predict(view, encoded)),
        "draw": median_ms(lambda: draw_card(report)),
    }


def whole_job() -> float:
    """Milliseconds for that game's card in one process, with the engine's lines for its moments."""
    job = ScoreJob(game=rated_game(plies=80))
    with closing(Scorer(ScorerConfig())) as scorer:
        return median_ms(lambda: scorer.run(job), 10)


async def model(_: Processes) -> str:
    return ", ".join(f"{stage} {ms:.1f} ms" for stage, ms in bare_stages().items())


async def first_run(processes: Processes) -> str:
    """From a copy of the code that has no compiled encoder, as just after installing."""
    install = processes.folder / "install"
    for package in ("bot", "workers", "models", "games"):
        shutil.copytree(
            ROOT / package, install / package, ignore=shutil.ignore_patterns("*.nb[ci]")
        )
    fresh = {"PYTHONPATH": str(install), "NUMBA_CACHE_DIR": str(install / "compiled")}
    (processes.folder / "game.pgn").write_text(write_pgn(rated_game(plies=80, evals=False)))

    def seconds(*command: str) -> float:
        began = time.perf_counter()
        done = processes.run(*command, **fresh)
        assert done.stdout, done.stderr
        return time.perf_counter() - began

    first, _, later = (
        seconds(*each.split()) for each in ("guess game.pgn", "doctor", "guess game.pgn")
    )
    return f"first guess {first:.1f} s, a later one {later:.1f} s"


async def command_line(processes: Processes) -> str:
    games = "".join(write_pgn(rated_game(seed, 70, evals=False)) for seed in range(100))
    (processes.folder / "games.pgn").write_text(games * 10)
    start_up = median_ms(lambda: processes.run("--help"), 5)
    one_game = median_ms(lambda: processes.run("guess", "example", "--json"), 3)
    began = time.perf_counter()
    done = processes.run("guess", "games.pgn", "--all", "--no-engine", "--json")
    rate = done.stdout.count('"average"') / (time.perf_counter() - began)
    return f"--help {start_up:.0f} ms, one game {one_game:.0f} ms, --all {rate:.0f} games a second"
