"""From PGN files to an ONNX model. Each stage is kept in the work folder, so a run resumes."""

import hashlib
import json
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random

from games.errors import InputError
from models.rating.encoders import ENCODERS
from models.rating.model import FORMAT
from models.training.calibration import calibrate
from models.training.corpus import Corpus, build_corpus
from models.training.earlier_model import EarlierModel
from models.training.export import export
from models.training.loop import Place, mean_error, train_network
from models.training.networks.base import Network
from models.training.recipe import Recipe, random_variant
from models.training.running import Progress
from models.training.scale_fit import fit_scales
from models.training.shards import Encoding

log = logging.getLogger(__name__)
_MOST_VALID_SHARDS = 32
_LEAST_GAMES = 50
_ANALYSED_SHOWINGS = 3
_GAMES_OF_A_TRAINING_DAY = 1000


@dataclass(frozen=True)
class Data:
    encoding: Encoding
    train: Corpus
    train_shards: list[Path]
    valid: Corpus
    valid_shards: list[Path]
    earlier: EarlierModel | None


def prepare(
    recipe: Recipe,
    train: Sequence[Path],
    valid: Sequence[Path],
    work: Path,
    jobs: int,
    progress: Progress,
    earlier: EarlierModel | None = None,
) -> Data:
    sources = [_stamps([*train, *valid]), len(train), recipe.seed]
    folder = work / f"data-{_digest(sources)}"
    habits = earlier.habits if earlier else None
    if earlier and habits and not Encoding(recipe.design, folder).has_habits(habits):
        folder = work / f"data-{_digest([sources, _stamps([earlier.path])])}"
    games = build_corpus(train, folder / "train", jobs, progress)
    held_out = build_corpus(valid, folder / "valid", jobs, progress) if valid else None
    if held_out is None:
        games, held_out = _hold_out(games, folder / "valid")
    held_out = replace(held_out, shards=min(held_out.shards, _MOST_VALID_SHARDS))
    if min(games.games, held_out.games) < _LEAST_GAMES:
        raise InputError(f"Training and validation need {_LEAST_GAMES} usable games each.")
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in games.skipped.items())
    log.info("Training on %s games; skipped %s.", f"{games.games:,}", skipped or "none")
    encoding = Encoding(recipe.design, folder)
    encoding.fit(games, recipe.seed, progress, habits)
    return Data(
        encoding,
        games,
        encoding.encode(games, jobs, progress, trains=True),
        held_out,
        encoding.encode(held_out, jobs, progress, trains=False),
        earlier,
    )


def with_analysed(data: Data, files: Sequence[Path], jobs: int, progress: Progress) -> Data:
    """Adds games with both clocks and evals. They are few, so each epoch shows them often."""
    name = f"analysed-{_digest(_stamps(files))}"
    games = build_corpus(files, data.encoding.folder / name, jobs, progress)
    shards = data.encoding.encode(games, jobs, progress, trains=True)
    return replace(data, train_shards=[*data.train_shards, *shards * _ANALYSED_SHOWINGS])


def train_model(recipe: Recipe, data: Data, trials: int, output: Path, progress: Progress) -> float:
    """Tries the recipe and `trials` random variants, writes the best, and returns its error."""
    random = Random(recipe.seed)
    best: tuple[float, Recipe, Network, Place] | None = None
    shards, earlier = data.train_shards, data.earlier
    sources = [[str(shard.resolve()) for shard in shards], earlier and _stamps([earlier.path])]
    for each in [recipe, *(random_variant(recipe, random) for _ in range(trials))]:
        checkpoint = data.encoding.folder / f"{each.design}-{_digest([asdict(each), sources])}.pt"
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
    calibration = calibrate(network, recipe.design, data.valid, data.valid_shards)
    scales = fit_scales(network, recipe.design, data.train, data.train_shards)
    about = {
        "format": FORMAT,
        "design": recipe.design,
        "encoder_version": encoder.version,
        "recipe": asdict(recipe),
        "games": data.train.games,
        "games_seen": round(place.games) + before.get("games_seen", 0),
        "cpu_minutes": round(place.cpu_seconds / 60 + before.get("cpu_minutes", 0), 1),
        "lichess_days": sorted(days.union(before.get("lichess_days", ()))),
        "calibration": asdict(replace(calibration, scales=scales)),
    }
    sample = encoder(tables).encode(data.valid.shard(0)[0].game)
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


def _stamps(files: Sequence[Path]) -> list[tuple[str, int, float]]:
    return [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime) for file in files]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]
