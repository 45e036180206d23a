"""`python -m benchmarks.coaching STUDY DATA`, where DATA holds `games/` and `puzzles/`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.coaching import causes, drills, findings
from workers.config import Budget, ScorerConfig
from workers.scoring import Scorer

app = typer.Typer(add_completion=False)
Data = Annotated[Path, typer.Argument(help="The folder that holds games/ and puzzles/.")]


@contextmanager
def _scorer() -> Iterator[Scorer]:
    # A busy machine must not change the result.
    with closing(Scorer(ScorerConfig(budget=Budget(seconds=3600)))) as scorer:
        yield scorer


@app.command()
def puzzles(data: Data, split: str = "test", limit: int = 600) -> None:
    """Whether the review of a puzzle's mistake finds its solution and names its themes."""
    with _scorer() as scorer:
        print(causes.check_puzzles(scorer, data / "puzzles" / f"{split}.csv.zst", limit))


@app.command()
def mistakes(data: Data, limit: int = 60) -> None:
    """How many of lichess-dump's mistakes and blunders get a cause."""
    with _scorer() as scorer:
        print(causes.check_mistakes(scorer, data / "games/lichess-dump/test.pgn.zst", limit))


@app.command("drills")
def check_drills(data: Data, limit: int = 100, deep: int = 20) -> None:
    """Who gets a drill, and for `deep` of them, whether a long search agrees about the answers."""
    with _scorer() as scorer:
        print(drills.check(scorer, data / "games/lichess-dump/test.pgn.zst", limit, deep))


@app.command("findings")
def check_findings(
    data: Data,
    accounts: int = 20,
    kept: Annotated[Path | None, typer.Option(help="Keep the engine's work in this file.")] = None,
    output: Annotated[Path | None, typer.Option(help="Write the fitted yardstick here.")] = None,
) -> None:
    """Fits the yardstick, and checks that findings hold up and are not noise."""
    with _scorer() as scorer:
        print(findings.fit_and_check(scorer, data / "games", accounts, kept, output))


if __name__ == "__main__":
    app()
