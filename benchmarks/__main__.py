"""`python -m benchmarks [NAME …]` runs the named benchmarks, or all of them."""

import asyncio
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks import (
    answering,
    engine,
    large_database,
    pipeline,
    practice,
    review,
    rounds,
    scaling,
    servers,
    uci_clients,
)
from tests.support.processes import Processes

BENCHMARKS = {
    "model": pipeline.model,
    "cli": pipeline.command_line,
    "first-run": pipeline.first_run,
    "faults": engine.denied_faults,
    "budget": engine.budget,
    "review": review.card_and_review,
    "practice": practice.drills_and_progress,
    "uci": uci_clients.uci_clients,
    "latency": answering.latency,
    "flood": answering.flood,
    "packed-files": answering.packed_files,
    "memory": answering.memory,
    "workers": scaling.workers,
    "input": scaling.input_size,
    "training-memory": scaling.training_memory,
    "replay": rounds.replay,
    "leaderboard": rounds.leaderboard,
    "guesses": rounds.guesses,
    "chat": rounds.chat,
    "daily-rush": servers.daily_rush,
    "daily-cost": large_database.daily_cost,
    "large-database": large_database.large_database,
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"No such benchmark: {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder, closing(Processes(Path(folder))) as processes:
            print(f"{name}: {asyncio.run(BENCHMARKS[name](processes))}", flush=True)


if __name__ == "__main__":
    main()
