"""From PGN files to a move model's file. The work folder lets a run resume."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from models.moves.shortlist import MoveTables
from models.training import tables
from models.training.corpus import corpus_in
from models.training.moves.export import move_file, read_move_file
from models.training.moves.loop import MoveRecipe, train_moves
from models.training.moves.network import MoveNetwork
from models.training.running import Progress, digest, kept_arrays, write_whole

# Going on from trained weights is gentler, so that what they hold is kept.
_GOING_ON = 0.4


def train_move_model(
    recipe: MoveRecipe,
    files: Sequence[Path],
    output: Path,
    work: Path,
    jobs: int,
    progress: Progress,
    earlier: bytes | None = None,
) -> int:
    """Returns how many positions the model has learnt from."""
    games = corpus_in(work, files, jobs, progress)
    torch.manual_seed(recipe.seed)
    if earlier:
        network, known, before = read_move_file(earlier)
        recipe = replace(
            recipe,
            shape=before["recipe"]["shape"],
            learning_rate=recipe.learning_rate * _GOING_ON,
            table_rate=recipe.table_rate * _GOING_ON,
        )
    else:
        network, before = MoveNetwork(**recipe.shape), {}
        known = kept_arrays(
            games.folder / f"first-look-{recipe.seed}.npz",
            lambda: tables.first_look_tables(games, recipe.seed, progress),
        )
    book = tables.book_without(tables.kept_book(games, progress), None)
    known = {**known, **{name: book[name] for name in ("book_key_steps", "book_counts")}}
    checkpoint = games.folder / f"moves-{digest([asdict(recipe), before])}.pt"
    place = train_moves(network, recipe, games, MoveTables.from_tables(known), checkpoint, progress)
    positions: int = place.positions + before.get("positions_seen", 0)
    about = {
        "recipe": asdict(recipe),
        "positions_seen": positions,
        "cpu_minutes": round(place.cpu_seconds / 60 + before.get("cpu_minutes", 0), 1),
    }
    write_whole(output, move_file(network, known, about))
    return positions
