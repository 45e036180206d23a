"""All that decides a training run, and the random search over it."""

from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from models.rating.encoders import Design


@dataclass(frozen=True)
class Recipe:
    """Training ends after `epochs`, or sooner if `cpu_minutes` run out.

    A batch is run in `pieces`, each of its own game length and small enough for a CPU's cache.
    """

    design: Design
    learning_rate: float
    weight_decay: float = 0.0
    batch_size: int = 128
    pieces: int = 1
    epochs: float = 6
    cpu_minutes: float | None = None
    tail_weight: float = 1
    seed: int = 0
    most_games: int | None = None
    shape: dict[str, Any] = field(default_factory=dict)


RECIPES: dict[Design, Recipe] = {
    "evidence": Recipe("evidence", learning_rate=2e-3, weight_decay=0.1, batch_size=192, pieces=6),
    # The paper's rate of 8.8e-3 and batches of 256 need far more steps than a CPU gives.
    "bennett": Recipe("bennett", learning_rate=3e-3, batch_size=96, pieces=4),
    "ratingnet": Recipe("ratingnet", learning_rate=3e-3, batch_size=32, pieces=4),
}


def continuing(recipe: Recipe, earlier_shape: dict[str, Any]) -> Recipe:
    """For going on from trained weights: gently, so that what they hold is kept."""
    return replace(recipe, learning_rate=recipe.learning_rate / 4, shape=earlier_shape)


def random_variant(recipe: Recipe, random: Random) -> Recipe:
    """For Bennett's design, the search space of his section 4.4."""
    shape: dict[str, Any]
    if recipe.design == "bennett":
        shape = {
            "lstm": [random.randint(16, 256) for _ in range(random.randint(1, 3))],
            "dense": [
                (random.randint(8, 128), random.choice(["tanh", "relu"]))
                for _ in range(random.randint(1, 4))
            ],
        }
        return replace(recipe, shape=shape, learning_rate=10 ** -random.uniform(2, 6))
    if recipe.design == "ratingnet":
        shape = {"channels": random.choice([8, 16, 32]), "width": random.choice([32, 64, 128])}
    else:
        shape = {
            "width": random.choice([48, 72, 96, 120, 144]),
            "blocks": random.randint(1, 5),
            "dropout": round(random.uniform(0, 0.25), 2),
        }
    return replace(recipe, shape=shape, learning_rate=10 ** -random.uniform(2.2, 3.3))
