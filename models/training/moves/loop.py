"""Trains the move network on games as they are read, so that no position is stored."""

import io
import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.moves.circumstances import UNTIMED
from models.moves.shortlist import MoveTables
from models.training.corpus import Corpus
from models.training.moves.bags import summed
from models.training.moves.network import MoveNetwork, slot_marks
from models.training.moves.positions import Positions, positions_of
from models.training.optimiser import HAS_BFLOAT16, Muon
from models.training.running import Progress, write_whole

log = logging.getLogger(__name__)
_WARM_UP, _COOLING = 0.01, 0.75
_TIME_WEIGHT = 0.25
_OPINION_WEIGHTS = (0.05, 0.15, 0.15, 0.1)
_SHARDS_A_CHECKPOINT, _SHARDS_A_REPORT = 4, 16


@dataclass(frozen=True)
class MoveRecipe:
    """A batch is run in pieces small enough for a CPU's cache."""

    epochs: float = 1
    cpu_minutes: float | None = None
    seed: int = 0
    learning_rate: float = 3e-3
    table_rate: float = 5e-3
    piece: int = 512
    pieces: int = 4
    shape: dict[str, int] = field(default_factory=dict)


@dataclass
class MovePlace:
    """How far a run has come."""

    shards: int = 0
    positions: int = 0
    cpu_seconds: float = 0


def train_moves(
    network: MoveNetwork,
    recipe: MoveRecipe,
    games: Corpus,
    known: MoveTables,
    checkpoint: Path,
    progress: Progress,
) -> MovePlace:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.set_flush_denormal(True)
    network.to(device).train()
    steppers, place = _optimisers(network, recipe), MovePlace()
    rates = [group["lr"] for stepper in steppers for group in stepper.param_groups]
    parts: list[MoveNetwork | torch.optim.Optimizer] = [network, *steppers]
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        place = MovePlace(**saved["place"])
        for part, state in zip(parts, saved["states"], strict=True):
            part.load_state_dict(state)
    groups = [group for stepper in steppers for group in stepper.param_groups]
    cpu_origin, recent = time.process_time() - place.cpu_seconds, []

    def share_done(within_shard: float) -> float:
        minutes = (time.process_time() - cpu_origin) / 60
        shards = (place.shards + within_shard) / (recipe.epochs * games.shards)
        return max(shards, minutes / (recipe.cpu_minutes or np.inf))

    order = islice(_shard_order(games.shards, recipe.seed), place.shards, None)
    for positions in _read_ahead(games, order, known):
        if share_done(0) >= 1:
            break
        random = np.random.default_rng([recipe.seed, place.shards])
        for index, piece in enumerate(positions.shuffled(recipe.piece, random), 1):
            piece = piece.to(device)
            board = summed(network.board_table, piece.board_bags)
            losses = _losses(network, board, summed(network.move_table, piece.move_bags), piece)
            losses[0].backward()  # type: ignore[no-untyped-call]
            recent.append(losses.tolist())
            place.positions += recipe.piece
            if place.positions % (recipe.piece * recipe.pieces):
                continue
            done = share_done(index * recipe.piece / len(positions.totals))
            for group, rate in zip(groups, rates, strict=True):
                group["lr"] = rate * min(done / _WARM_UP, 1, max((1 - done) / _COOLING, 0.005))
            for stepper in steppers:
                stepper.step()
            network.zero_grad(set_to_none=False)
            progress("Learning moves", min(done, 1))
        place.shards += 1
        place.cpu_seconds = time.process_time() - cpu_origin
        if place.shards % _SHARDS_A_CHECKPOINT == 0 or share_done(0) >= 1:
            content = io.BytesIO()
            states = [part.state_dict() for part in parts]
            torch.save({"place": asdict(place), "states": states}, content)
            write_whole(checkpoint, content.getvalue())
        if place.shards % _SHARDS_A_REPORT == 0:
            _, moves, named, times = np.mean(recent, 0)
            report = "%d positions: slot loss %.4f, named %.4f, time loss %.4f"
            log.info(report, place.positions, moves, named, times)
            recent.clear()
    network.cpu().eval()
    return place


def _losses(network: MoveNetwork, board: Tensor, moves: Tensor, batch: Positions) -> Tensor:
    """The loss to learn from; then, for the log, the moves', the share named and the times'."""
    shut, played = slot_marks(batch.totals, batch.played_slot)
    with torch.autocast(board.device.type, torch.bfloat16, enabled=HAS_BFLOAT16):
        if HAS_BFLOAT16:
            board, moves = board.bfloat16(), moves.bfloat16()
        reading = network.read(board, moves, batch.priors, shut, played)
    slots, bins = network.foresee(
        reading, shut, played, batch.situations[:, None], batch.levels[:, None]
    )
    surprises = -(slots[:, 0] * played).sum(-1)
    move_loss = surprises @ batch.weights / batch.weights.sum()
    time_loss = functional.nll_loss(
        bins[:, 0], batch.time_bins, ignore_index=UNTIMED, reduction="sum"
    ) / len(played)
    misses = (reading.opinions - batch.facts.nan_to_num()) * ~batch.facts.isnan()
    opinion_loss = (misses.square().mean(0) * misses.new_tensor(_OPINION_WEIGHTS)).sum()
    named = (slots[:, 0, :-1].argmax(-1) == batch.played_slot).float().mean()
    total = move_loss + _TIME_WEIGHT * time_loss + opinion_loss
    return torch.stack([total, surprises.detach().mean(), named, time_loss.detach()])


def _optimisers(network: MoveNetwork, recipe: MoveRecipe) -> list[torch.optim.Optimizer]:
    tables = [network.move_table, network.board_table]
    others = [each for name, each in network.named_parameters() if not name.endswith("_table")]
    matrices = [each for each in others if each.ndim == 2 and min(each.shape) >= 32]
    rest = [each for each in others if not any(each is matrix for matrix in matrices)]
    groups = [
        {"params": tables, "lr": recipe.table_rate, "weight_decay": 0.03, "eps": 1e-5},
        {"params": rest, "lr": recipe.learning_rate, "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.995), fused=True)
    return [adam, Muon(matrices, recipe.learning_rate, 0.05)]


def _read_ahead(games: Corpus, order: Iterator[int], known: MoveTables) -> Iterator[Positions]:
    """The compiled encoder lets go of the GIL, so a second core prepares the next shard."""

    def read() -> Positions:
        return positions_of(games.shard(next(order)), known, in_book=True)

    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(read)
        while True:
            ready, coming = coming.result(), reader.submit(read)
            yield ready


def _shard_order(shards: int, seed: int) -> Iterator[int]:
    for epoch in count():
        yield from np.random.default_rng([seed, epoch]).permutation(shards).tolist()
