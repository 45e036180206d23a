"""From PGN files to an ONNX model. Each stage is kept in the work folder, so a run resumes."""

import logging
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np

from games.errors import InputError
from models.moves.model import move_file_in
from models.rating.crowds import Crowds
from models.rating.encoders import ENCODERS
from models.rating.model import FORMAT, range_group
from models.shipped import DEFAULT_MODEL
from models.training.calibration import calibrate
from models.training.corpus import SHARD_GAMES, Corpus, corpus_in
from models.training.crowds import serving_crowds, thinned
from models.training.earlier_model import EarlierModel
from models.training.export import export
from models.training.loop import Place, mean_error, train_network
from models.training.networks.base import Network
from models.training.recipe import Recipe, random_variant
from models.training.running import Progress, digest, stamps
from models.training.shards import Encoding

log = logging.getLogger(__name__)
_MOST_VALID_SHARDS = 32
_LEAST_GAMES = 50
_ANALYSED_SHOWINGS = 3
_GAMES_OF_A_TRAINING_DAY = 1000
_SAMPLE_SHARDS, _OFTEN = 24, 0.1


@dataclass(frozen=True)
class Data:
    work: Path
    encoding: Encoding
    train: Corpus
    train_shards: list[Path]
    valid: Corpus
    valid_shards: list[Path]
    earlier: EarlierModel | None
    groups_with_evals: frozenset[str]
    crowds: Crowds | None


def prepare(
    recipe: Recipe,
    train: Sequence[Path],
    valid: Sequence[Path],
    work: Path,
    jobs: int,
    progress: Progress,
    earlier: EarlierModel | None = None,
    moves: Path | None = None,
) -> Data:
    """The move model is the one in `moves`, or else the earlier model's, or else the default's."""
    has_own_moves = earlier and earlier.about["design"] == "evidence"
    move_file = move_file_in(
        moves or (earlier.path if earlier and has_own_moves else DEFAULT_MODEL)
    )
    games = corpus_in(work, train, jobs, progress)
    held_out = corpus_in(work, valid, jobs, progress) if valid else None
    if held_out is None:
        games, held_out = _hold_out(games, games.folder / "held-out")
    held_out = replace(held_out, shards=min(held_out.shards, _MOST_VALID_SHARDS))
    if min(games.games, held_out.games) < _LEAST_GAMES:
        raise InputError(f"Training and validation need {_LEAST_GAMES} usable games each.")
    learnt = games
    if recipe.most_games and recipe.most_games < games.games:
        first = replace(games, shards=-(-recipe.most_games // SHARD_GAMES), games=recipe.most_games)
        # Only the default design allows for which levels it is shown.
        learnt = thinned(games, recipe.most_games) if recipe.design == "evidence" else first
    encoding = Encoding.fitted(recipe.design, games, learnt, move_file, progress)
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in games.skipped.items())
    log.info("Training on %s games; skipped %s.", f"{learnt.games:,}", skipped or "none")
    return Data(
        work,
        encoding,
        learnt,
        encoding.encode(learnt, jobs, progress, trains=True),
        held_out,
        encoding.encode(held_out, jobs, progress, trains=False),
        earlier,
        _groups_with_evals(games),
        serving_crowds(games.examples()) if encoding.crowds else None,
    )


def with_analysed(data: Data, files: Sequence[Path], jobs: int, progress: Progress) -> Data:
    """Adds games with both clocks and evals. They are few, so each epoch shows them often."""
    games = corpus_in(data.work, files, jobs, progress)
    shards = data.encoding.encode(games, jobs, progress, trains=True)
    return replace(
        data,
        train_shards=[*data.train_shards, *shards * _ANALYSED_SHOWINGS],
        groups_with_evals=data.groups_with_evals | _groups_with_evals(games),
    )


def _groups_with_evals(games: Corpus) -> frozenset[str]:
    """The kinds of game that often have evals. Training also hides the clocks of some."""
    every: Counter[str] = Counter()
    analysed: Counter[str] = Counter()
    sample = range(0, games.shards, max(games.shards // _SAMPLE_SHARDS, 1))
    for example in chain.from_iterable(map(games.shard, sample)):
        groups = {range_group(example.game), range_group(example.game.without_clocks())}
        every.update(groups)
        analysed.update(groups if example.game.has_evals else ())
    return frozenset(each for each in analysed if analysed[each] >= _OFTEN * every[each])


def train_model(recipe: Recipe, data: Data, trials: int, output: Path, progress: Progress) -> float:
    """Tries the recipe and `trials` random variants, writes the best, and returns its error."""
    random = Random(recipe.seed)
    best: tuple[float, Recipe, Network, Place] | None = None
    shards, earlier = data.train_shards, data.earlier
    sources = [[str(shard.resolve()) for shard in shards], earlier and stamps([earlier.path])]
    for each in [recipe, *(random_variant(recipe, random) for _ in range(trials))]:
        checkpoint = data.train.folder / f"{each.design}-{digest([asdict(each), sources])}.pt"
        network, place = train_network(
            each, shards, data.train.games, data.valid_shards, checkpoint, progress, earlier
        )
        error = mean_error(network, data.valid_shards)
        log.info(
            "Valid MAE %.1f with rate %.2g and shape %s", error, each.learning_rate, each.shape
        )
        if best is None or error < best[0]:
            best = error, each, network, place
    assert best is not None
    write_model(*best[1:], data, output)
    return best[0]


def write_model(recipe: Recipe, network: Network, place: Place, data: Data, output: Path) -> None:
    encoder, tables = ENCODERS[recipe.design], data.encoding.tables()
    days = {day for day, games in data.train.days.items() if games >= _GAMES_OF_A_TRAINING_DAY}
    before = data.earlier.about if data.earlier else {}
    calibration = calibrate(network, recipe.design, data.valid, data.valid_shards, data.crowds)
    about = {
        "format": FORMAT,
        "design": recipe.design,
        "encoder_version": encoder.version,
        "recipe": asdict(recipe),
        "games": data.train.games,
        "games_seen": round(place.games) + before.get("games_seen", 0),
        "cpu_minutes": round(place.cpu_seconds / 60 + before.get("cpu_minutes", 0), 1),
        "lichess_days": sorted(days.union(before.get("lichess_days", ()))),
        "calibration": asdict(calibration),
        "reads_evals_in": sorted(data.groups_with_evals),
    }
    sample = encoder(tables).encode(data.valid.shard(0)[0].game)
    if data.crowds:
        tables = {**tables, **data.crowds.tables()}
        sample = replace(sample, game=np.hstack([sample.game, data.crowds.shares["any"]]))
    export(network, sample, tables, about, output)


def _hold_out(corpus: Corpus, folder: Path) -> tuple[Corpus, Corpus]:
    """Sets the last twentieth of the shards aside."""
    if corpus.shards < 3:
        raise InputError("With under about 2,000 games, name validation games with --valid.")
    held = min(max(2, corpus.shards // 20), _MOST_VALID_SHARDS)
    kept = corpus.shards - held
    folder.mkdir(exist_ok=True)
    for index in range(held):
        shutil.copy(corpus.folder / f"{kept + index}.pickle", folder / f"{index}.pickle")
    games = sum(len(corpus.shard(kept + index)) for index in range(held))
    return replace(corpus, shards=kept, games=corpus.games - games), Corpus(folder, held, games, {})
