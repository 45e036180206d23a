"""Trains one network. It checkpoints after every window of shards, and resumes exactly."""

import io
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch

from models.rating.encoders import ENCODERS, Design
from models.training.batches import Window, hide_at_random
from models.training.earlier_model import EarlierModel
from models.training.networks.base import CENTRE, UNIT, Network
from models.training.networks.bennett import BennettNetwork
from models.training.networks.evidence import EvidenceNetwork
from models.training.networks.ratingnet import RatingNetNetwork
from models.training.optimiser import optimisers
from models.training.recipe import Recipe
from models.training.running import Progress, write_whole

log = logging.getLogger(__name__)
NETWORKS: dict[Design, Callable[..., Network]] = {
    "evidence": EvidenceNetwork,
    "bennett": BennettNetwork,
    "ratingnet": RatingNetNetwork,
}
_WINDOW_SHARDS = 8
_WARM_UP = 0.02
_REPORTS = 8


@dataclass
class Place:
    """How far a run has come."""

    windows: int = 0
    games: float = 0
    cpu_seconds: float = 0


def train_network(
    recipe: Recipe,
    train: Sequence[Path],
    games: int,
    valid: Sequence[Path],
    checkpoint: Path,
    progress: Progress,
    earlier: EarlierModel | None = None,
) -> tuple[Network, Place]:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.set_flush_denormal(True)
    torch.manual_seed(recipe.seed)
    network = NETWORKS[recipe.design](Window(train[:1]).plies.float(), **recipe.shape).to(device)
    if earlier:
        earlier.load_into(network)
    steppers = optimisers(
        network, recipe.learning_rate, recipe.weight_decay, muon=recipe.design != "ratingnet"
    )
    parts: list[Network | torch.optim.Optimizer] = [network, *steppers]
    place = Place()
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        place = Place(**saved["place"])
        for part, state in zip(parts, saved["states"], strict=True):
            part.load_state_dict(state)
    cpu_origin = time.process_time() - place.cpu_seconds

    def share_done() -> float:
        minutes = place.cpu_seconds / 60
        return max(place.games / (recipe.epochs * games), minutes / (recipe.cpu_minutes or np.inf))

    for paths in islice(_windows(train, recipe.seed), place.windows, None):
        if (before := share_done()) >= 1:
            break
        random = np.random.default_rng([recipe.seed, place.windows])
        torch.manual_seed(int(random.integers(2**62)))
        window, losses = Window(paths), []
        groups = window.groups(recipe.batch_size // recipe.pieces, recipe.tail_weight, random)
        steps = [groups[at : at + recipe.pieces] for at in range(0, len(groups), recipe.pieces)]
        network.train()
        for step in steps:
            place.games += len(window.lengths) / len(steps)
            place.cpu_seconds = time.process_time() - cpu_origin
            done = share_done()
            rate = recipe.learning_rate * min(done / _WARM_UP, 1, max(1.4 * (1 - done), 0.01))
            network.zero_grad()
            pieces = [window.batch(group) for group in step]
            for piece in pieces:
                hide_at_random(piece, ENCODERS[recipe.design].hideable, random)
            losses.append(0.0)
            for loss in network.losses([piece.to(device) for piece in pieces]):
                loss.backward()  # type: ignore[no-untyped-call]
                losses[-1] += loss.item()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            for stepper in steppers:
                for settings in stepper.param_groups:
                    settings["lr"] = rate
                stepper.step()
            progress("Training", min(done, 1))
            if done >= 1:
                break
        place.windows += 1
        content = io.BytesIO()
        states = [part.state_dict() for part in parts]
        torch.save({"recipe": asdict(recipe), "place": asdict(place), "states": states}, content)
        write_whole(checkpoint, content.getvalue())
        if int(before * _REPORTS) < int(share_done() * _REPORTS) < _REPORTS:
            error = mean_error(network, valid[:_WINDOW_SHARDS])
            log.info(
                "%d games seen: loss %.4f, valid MAE %.1f", place.games, np.mean(losses), error
            )
    return network.cpu().eval(), place


@torch.no_grad()
def mean_error(network: Network, shards: Sequence[Path]) -> float:
    """Mean absolute error per player."""
    network.eval()
    device = next(network.parameters()).device
    total = games = 0.0
    for path in shards:
        for batch in Window([path]).in_order(32):
            guesses = network(*batch.to(device)[:4])[:, :2, 0].cpu() * UNIT + CENTRE
            total += (guesses - batch.ratings).abs().mean(1).sum().item()
            games += len(guesses)
    return total / games


def _windows(shards: Sequence[Path], seed: int) -> Iterator[list[Path]]:
    for epoch in count():
        order = np.random.default_rng([seed, epoch, 1]).permutation(len(shards))
        for group in np.array_split(order, -(-len(order) // _WINDOW_SHARDS)):
            yield [shards[index] for index in group]
