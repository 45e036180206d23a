"""`train`, `fit`, `annotate` and `evaluate`."""

import importlib.util
import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from games.errors import InputError, ServiceError

commands = typer.Typer()
fitting = typer.Typer(
    help="Fit the percentile tables, played-like or the odds model.", no_args_is_help=True
)
commands.add_typer(fitting, name="fit")


@commands.command()
def train(
    files: Annotated[list[Path], typer.Argument(help="Rated games, as .pgn or .pgn.zst.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("model.onnx"),
    valid: Annotated[
        list[Path] | None, typer.Option(help="Held-out games; repeatable. Default: the last 5%.")
    ] = None,
    analysed: Annotated[
        list[Path] | None,
        typer.Option(help="Games from `guesselo annotate`, to show more often; repeatable."),
    ] = None,
    start_from: Annotated[
        str | None, typer.Option(help="Go on training this model: a file, or 'default'.")
    ] = None,
    moves: Annotated[
        Path | None,
        typer.Option(help="A file from `train-moves`. Default: the starting model's move model."),
    ] = None,
    design: Literal["evidence", "bennett", "ratingnet"] = "evidence",
    work: Annotated[Path, typer.Option(help="For encoded games and checkpoints.")] = Path("runs"),
    epochs: Annotated[float, typer.Option(min=0.01)] = 6,
    cpu_minutes: Annotated[
        float | None, typer.Option(min=0.01, help="End sooner, within this much CPU time.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    oversample_tails: Annotated[
        float, typer.Option(min=1, help="Show games under 1300 or over 1900 this many times.")
    ] = 1,
    most_games: Annotated[
        int | None, typer.Option(min=1, help="Learn from about this many of the games.")
    ] = None,
    first_plies: Annotated[
        int | None, typer.Option(min=2, help="Let Bennett's design read no further than this.")
    ] = None,
    search: Annotated[int, typer.Option(min=0, help="Also try this many random variants.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, help="Cores. Default: GUESSELO_CORES.")] = None,
) -> None:
    """Train a rating model. Run the same command again to resume it."""
    _need_train_extra()
    import torch

    from bot.core.settings import load_settings
    from models.shipped import model_path
    from models.training.earlier_model import read_earlier_model
    from models.training.pipeline import prepare, train_model, with_analysed
    from models.training.recipe import RECIPES, continuing

    if start_from and search:
        raise InputError("--search tries other shapes, so it cannot go with --start-from.")
    if first_plies and design != "bennett":
        raise InputError("--first-plies goes with --design bennett.")
    earlier = read_earlier_model(model_path(start_from), design) if start_from else None
    jobs = jobs or load_settings().guesselo_cores
    torch.set_num_threads(jobs)
    output.parent.mkdir(parents=True, exist_ok=True)
    recipe = replace(
        RECIPES[design],
        epochs=epochs,
        cpu_minutes=cpu_minutes,
        seed=seed,
        tail_weight=oversample_tails,
        most_games=most_games,
    )
    recipe = continuing(recipe, earlier.about["recipe"]["shape"]) if earlier else recipe
    if first_plies:
        recipe = replace(recipe, shape=recipe.shape | {"first_plies": first_plies})
    with _progress_bars() as progress:
        data = prepare(recipe, files, valid or [], work, jobs, progress, earlier, moves)
        data = with_analysed(data, analysed, jobs, progress) if analysed else data
        error = train_model(recipe, data, search, output, progress)
    print(f"Wrote {output}. Validation MAE per player: {error:.1f}")


@commands.command()
def train_moves(
    files: Annotated[list[Path], typer.Argument(help="Rated games, as .pgn or .pgn.zst.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("moves.onnx"),
    start_from: Annotated[
        str | None, typer.Option(help="Go on training the move model in this file, or 'default'.")
    ] = None,
    work: Annotated[Path, typer.Option(help="For read games and checkpoints.")] = Path("runs"),
    epochs: Annotated[float, typer.Option(min=0.01)] = 1,
    cpu_minutes: Annotated[
        float | None, typer.Option(min=0.01, help="End sooner, within this much CPU time.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, help="Cores. Default: GUESSELO_CORES.")] = None,
) -> None:
    """Train a move model, for `train --moves`. Run the same command again to resume it."""
    _need_train_extra()
    import torch

    from bot.core.settings import load_settings
    from models.moves.model import move_file_in
    from models.shipped import model_path
    from models.training.moves.loop import MoveRecipe
    from models.training.moves.pipeline import train_move_model

    earlier = move_file_in(model_path(start_from)) if start_from else None
    jobs = jobs or load_settings().guesselo_cores
    # One core is left to prepare the next positions.
    torch.set_num_threads(max(jobs - 1, 1))
    output.parent.mkdir(parents=True, exist_ok=True)
    recipe = MoveRecipe(epochs, cpu_minutes, seed)
    with _progress_bars() as progress:
        positions = train_move_model(recipe, files, output, work, jobs, progress, earlier)
    print(f"Wrote {output}, which has learnt from {positions:,} positions.")


@commands.command()
def annotate(
    file: Annotated[Path, typer.Argument(help="Games, as .pgn or .pgn.zst.")],
    output: Annotated[Path, typer.Argument(help="The PGN to write.")],
    limit: Annotated[int, typer.Option(min=1, help="How many games, from the first.")] = 2000,
    nodes: Annotated[
        int | None, typer.Option(min=100, help="For every position alike. Default: the bot's pass.")
    ] = None,
) -> None:
    """Add Stockfish's evals to games, for training or evaluation."""
    from bot.core.settings import load_settings
    from bot.terminal.sources import games_in
    from games.pgn.writing import write_pgn
    from workers.annotation import annotated
    from workers.engine import Engines, find_stockfish

    settings, skipped = load_settings(), list[InputError]()
    config = settings.scorer(settings.guesselo_cores)
    path = find_stockfish(config.stockfish)
    if path is None:
        raise ServiceError("Stockfish was not found. Install it, or set STOCKFISH_PATH.")
    file.stat()
    budget = replace(config.budget, nodes=nodes, deepening=1) if nodes else config.budget
    with (
        closing(Engines(path, config.engines)) as engines,
        output.open("x", encoding="utf-8") as out,
        _progress_bars() as progress,
    ):
        for done, game in enumerate(
            annotated(islice(games_in(file, skipped), limit), engines, budget), 1
        ):
            out.write(write_pgn(game))
            progress("Analysing", done / limit)
        progress("Analysing", 1)
    print(f"Wrote {output}; skipped {len(skipped)} unreadable games.")


@commands.command()
def evaluate(
    games: Annotated[
        Path, typer.Argument(help="A folder of sets, each with SPLIT.pgn.zst; or a file.")
    ],
    model: Annotated[
        list[str] | None, typer.Option(help="A file, 'default' or 'reference'; repeatable.")
    ] = None,
    study: Annotated[
        Literal["ratings", "look-ahead", "review", "percentiles", "odds", "thesis"],
        typer.Option(help="What to measure."),
    ] = "ratings",
    split: Literal["test", "valid"] = "test",
    analysed: Annotated[
        Path | None, typer.Option(help="lichess-2026 games from `guesselo annotate`.")
    ] = None,
    plots: Annotated[Path, typer.Option(help="The picture of the first model's errors.")] = Path(
        "evaluation.png"
    ),
    limit: Annotated[int | None, typer.Option(min=1, help="Games from each set.")] = None,
) -> None:
    """Measure rating models, the review, percentiles or odds, or reproduce DeCredico's thesis."""
    _need_train_extra()
    from bot.cli import studies
    from models.shipped import model_path
    from models.training.evaluation.tables import evaluate_models

    paths = [model_path(each) for each in model or ["default"]]
    with _progress_bars() as progress:
        tables = {
            "ratings": lambda: evaluate_models(
                paths, games, split, analysed, plots, limit, progress
            ),
            "look-ahead": lambda: studies.look_ahead(games, split, paths, limit, progress),
            "review": lambda: studies.review(games, split, paths[0], limit, progress),
            "percentiles": lambda: studies.percentiles(games, split),
            "odds": lambda: studies.odds(games, split),
            "thesis": lambda: studies.thesis(games, limit, progress),
        }[study]()
    print(tables)


@fitting.command("percentiles")
def fit_percentiles(
    masters: Annotated[Path, typer.Argument(help="Analysed classical games between masters.")],
    peers: Annotated[list[Path], typer.Argument(help="Analysed rated games from Lichess.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("percentiles.json"),
) -> None:
    """Fit the distributions behind the master and peer percentiles."""
    from bot.terminal.sources import games_in
    from models.training.percentile_fit import fit_tables

    skipped: list[InputError] = []
    rated = (game for file in peers for game in games_in(file, skipped))
    output.write_text(fit_tables(games_in(masters, skipped), rated).model_dump_json() + "\n")
    print(f"Wrote {output}; skipped {len(skipped)} unreadable games.")


@fitting.command("played-like")
def fit_played_like(
    files: Annotated[list[Path], typer.Argument(help="Rated games that the model did not learn.")],
    analysed: Annotated[
        list[Path] | None,
        typer.Option(help="More games with evals, of any players, at other speeds; repeatable."),
    ] = None,
    model: Annotated[str, typer.Option(help="A file, 'default' or 'reference'.")] = "default",
    limit: Annotated[int, typer.Option(min=1, help="Games from each file, evenly spread.")] = 800,
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("played_like.json"),
) -> None:
    """Fit played-like to a rating model."""
    from bot.cli.studies import spread_sample
    from models.rating.model import RatingModel
    from models.shipped import model_path
    from models.training.played_like_fit import fit_played_like

    games, more = (
        (game for file in each for game in spread_sample(file, limit))
        for each in (files, analysed or [])
    )
    fit = fit_played_like(RatingModel(model_path(model)), games, more)
    output.write_text(fit.model_dump_json() + "\n")
    print(f"Wrote {output}.")


@fitting.command("odds")
def fit_odds(
    files: Annotated[list[Path], typer.Argument(help="Rated games, as .pgn or .pgn.zst.")],
    valid: Annotated[Path, typer.Option(help="Held-out games, to choose the features by.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("odds.json"),
) -> None:
    """Fit the model behind `predict`."""
    _need_train_extra()
    from models.training.outcomes.odds_fit import fit_odds, read_pairings

    with _progress_bars():
        model = fit_odds(read_pairings(files), read_pairings([valid]))
    output.write_text(model.model_dump_json() + "\n")
    print(f"Wrote {output}.")


def _need_train_extra() -> None:
    if not all(
        importlib.util.find_spec(name) for name in ("torch", "onnx", "matplotlib", "sklearn")
    ):
        raise InputError("That needs the train extra. In the checkout, run: pip install '.[train]'")


@contextmanager
def _progress_bars() -> Iterator[Callable[[str, float], None]]:
    from rich.console import Console
    from rich.logging import RichHandler
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    handler = RichHandler(console=console, show_path=False, show_level=False)
    logging.basicConfig(format="%(message)s", handlers=[handler])
    logging.getLogger("models").setLevel(logging.INFO)
    stages: dict[str, TaskID] = {}
    with Progress(console=console) as bars:

        def advance(stage: str, share: float) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=1)
            bars.update(stages[stage], completed=share)

        yield advance
