"""The default network: each ply casts a weighted vote, and a head reads each side's tally.

Tallies are sums, so the guess after any ply, or without any one ply, costs only the head.
The head says how likely the game is at each level, and the game's crowd does the rest.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.board.traits import MOVE_TRAIT_VALUES
from models.rating.evidence import CHESSCOM, CLOCKS, ENDING, ERA, PACE, SETTING
from models.rating.studied import OVER_THE_BOARD, STUDY, TACTICS, YEARS
from models.training.batches import Batch
from models.training.networks import levels
from models.training.networks.base import CENTRE, UNIT, Network, Standardise, targets
from models.training.optimiser import HAS_BFLOAT16

_TALLIES = 8
_EMBEDDING = 32
_GAP_SCALE = 0.3
_CROWD = slice(YEARS.stop, None)
# A range trusts the crowd less than a guess does, so that it also holds the rarer players.
_RANGE_TRUST = 0.5
# A few weights have far to go, so each step counts this many times.
_HASTE = 10


def _spans(width: int, offsets: Sequence[int]) -> Iterator[tuple[slice, slice, slice]]:
    """For each offset: its share of the channels, the plies that give, and those that get."""
    share = width // len(offsets)
    for index, offset in enumerate(offsets):
        early, late = slice(None, -abs(offset)), slice(abs(offset), None)
        channels = slice(index * share, (index + 1) * share)
        yield (channels, early, late) if offset > 0 else (channels, late, early)


class _WithNeighbours(torch.autograd.Function):
    """Appends channels from nearby plies. By hand, as autograd's slices copy thrice as much."""

    @staticmethod
    def forward(context: Any, states: Tensor, offsets: Sequence[int]) -> Tensor:
        context.offsets, width = offsets, states.shape[-1]
        joined = states.new_zeros(*states.shape[:2], 2 * width)
        joined[..., :width] = states
        for channels, givers, getters in _spans(width, offsets):
            joined[..., width:][:, getters, channels] = states[:, givers, channels]
        return joined

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        own, near = gradient.chunk(2, -1)
        own = own.clone(memory_format=torch.contiguous_format)
        for channels, givers, getters in _spans(own.shape[-1], context.offsets):
            own[:, givers, channels].add_(near[:, getters, channels])
        return own, None


def _with_neighbours(states: Tensor, offsets: Sequence[int]) -> Tensor:
    """The same, in a form that exports."""
    thirds = zip(states.chunk(len(offsets), -1), offsets, strict=True)
    near = [functional.pad(part, (0, 0, offset, -offset)) for part, offset in thirds]
    return torch.cat([states, *near], -1)


class _Block(nn.Module):
    """Lets a ply see the move it answers, the reply it met, and its player's earlier move."""

    def __init__(self, width: int, reach: int) -> None:
        super().__init__()
        self.offsets = (2 * reach - 1, -1, 2 * reach)
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear(2 * width, width * 3 // 2)
        self.out = nn.Linear(width * 3 // 2, width)
        nn.init.normal_(self.out.weight, std=0.02)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        join = _WithNeighbours.apply if self.training else _with_neighbours
        joined = join(self.norm(states) * mask, self.offsets)
        change: Tensor = self.out(self.mix(joined.flatten(0, 1)).relu_()).view_as(states)
        return states + change


class EvidenceNetwork(Network):
    outputs = ("ratings", "line", "influence")
    newer_weights = (
        "read_tactics.weight",
        "read_site_clocks.weight",
        "site_line",
        "to_likelihood",
        "year_stretch",
    )

    def __init__(
        self, sample: Tensor, width: int = 96, blocks: int = 3, dropout: float = 0.1
    ) -> None:
        super().__init__()
        self.standardise = Standardise(sample[:, : STUDY.start])
        self.traits = nn.EmbeddingBag(MOVE_TRAIT_VALUES, _EMBEDDING, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1)
        self.read = nn.Linear(STUDY.start + _EMBEDDING, width)
        self.read_setting = nn.Linear(SETTING.stop, width)
        self.blocks = nn.ModuleList(_Block(width, 1 + index // 2) for index in range(blocks))
        self.vote = nn.Linear(width, width)
        self.weigh = nn.Linear(width, _TALLIES)
        self.dropout = dropout
        self.head = nn.Sequential(
            nn.Linear(2 * (width + _TALLIES) + ENDING.stop + 1, 160),
            nn.SiLU(),
            nn.Linear(160, 96),
            nn.SiLU(),
            nn.Linear(96, 6),
        )
        self.drift = nn.Parameter(torch.zeros(2))
        self.standardise_study = Standardise(sample[:, STUDY])
        self.read_study = nn.Linear(STUDY.stop - STUDY.start, width, bias=False)
        nn.init.zeros_(self.read_study.weight)
        self.read_venue = nn.Parameter(torch.zeros(width))
        self.head_venue = nn.Parameter(torch.zeros(160))
        self.year_drift = nn.Parameter(torch.zeros(YEARS.stop - YEARS.start, 1))
        self.year_stretch = nn.Parameter(torch.zeros(YEARS.stop - YEARS.start, 1))
        self.read_tactics = nn.Linear(TACTICS.stop - TACTICS.start, width, bias=False)
        self.read_site_clocks = nn.Linear(CLOCKS.stop - CLOCKS.start, width, bias=False)
        for layer in (self.read_tactics, self.read_site_clocks):
            nn.init.zeros_(layer.weight)
        # By site: a shift and a stretch of the likeliest level, and a change in the doubt.
        self.site_line = nn.Parameter(torch.zeros(3, 3))
        self.to_likelihood = nn.Parameter(torch.tensor([1.2, 0.0, -1.5]))

    def votes(self, plies: Tensor, ids: Tensor, game: Tensor, mask: Tensor) -> Tensor:
        """Each ply's weighted vote, followed by its weights."""
        if self.training:
            traits = self.traits(ids.flatten(0, 1)).view(*ids.shape[:2], -1)
        else:  # The same sum, in a form that exports without a loop.
            traits = functional.embedding(ids, self.traits.weight).sum(2)
        venue = game[:, OVER_THE_BOARD, None] * self.read_venue
        setting = self.read_setting(_without_site(game)[:, SETTING]) + venue
        mask = mask[..., None]
        with torch.autocast(plies.device.type, torch.bfloat16, self.training and HAS_BFLOAT16):
            states = self.read(torch.cat([self.standardise(plies[..., : STUDY.start]), traits], -1))
            states = states + self.read_study(self.standardise_study(plies[..., STUDY]))
            states = states + self.read_tactics(2 * plies[..., TACTICS])
            clocks = plies[..., CLOCKS] * game[:, None, CHESSCOM, None]
            states = states + self.read_site_clocks(clocks)
            states = states + setting[:, None].to(states.dtype)
            for block in self.blocks:
                states = block(states, mask.to(states.dtype))
            weights, votes = self.weigh(states).float(), self.vote(states.flatten(0, 1)).float()
        weights = weights.sigmoid() * mask
        if self.training:
            weights = weights * (torch.rand_like(mask) >= self.dropout / 2) / (1 - self.dropout / 2)
        votes = votes.relu().view(*weights.shape, -1) * weights[..., None]
        return torch.cat([votes.flatten(2), weights], -1)

    def _weighed(self, tallies: Tensor, game: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From summed votes, shaped (games, side, vote).

        Gives the log likelihood of each mean level, half of White's lead, and how much further a
        player's range reaches than the mean's.
        """
        votes, weights = tallies[..., :-_TALLIES], tallies[..., -_TALLIES:].clamp(min=0)
        means = (torch.unflatten(votes, -1, (_TALLIES, -1)) / (weights[..., None] + 2)).flatten(2)
        own = torch.cat(
            [functional.dropout(means, self.dropout, self.training), weights.log1p() - 2], -1
        )
        side = torch.tensor([1.0, -1.0], device=game.device)[None, :, None]
        facts = _without_site(game)[:, None, : ENDING.stop].expand(-1, 2, -1)
        won = facts[..., ENDING.start : ENDING.start + 1] * side
        inputs = [own, own.flip(1), facts[..., : ENDING.start], won, facts[..., ENDING.start + 1 :]]
        venue = game[:, None, OVER_THE_BOARD, None] * self.head_venue
        out = self.head[1:](self.head[0](torch.cat([*inputs, side.expand_as(won)], -1)) + venue)
        mean = out[..., 0].mean(1, keepdim=True) * self.to_likelihood[0]
        # Linear, so that it carries over to old games of kinds that training never saw.
        mean = mean + game[:, ERA, None] * (self.drift[0] + 0.3 * self.drift[1] * mean)
        # Chess.com's low ratings have fallen over the years, and its high ones have not.
        years = game[:, YEARS]
        mean = mean + years @ self.year_drift + years @ self.year_stretch * mean
        # A site can only tilt the scale, so it cannot learn who happened to be in its games.
        sites = [game[:, CHESSCOM], game[:, CHESSCOM] * game[:, PACE], game[:, OVER_THE_BOARD]]
        shift, stretch, unsure = (_HASTE * torch.stack(sites, 1) @ self.site_line).chunk(3, 1)
        doubt = out[..., 4:].mean((1, 2))[:, None] + self.to_likelihood[1] + unsure
        likelihood = levels.log_likelihood(
            mean + shift + stretch * mean, functional.softplus(doubt)
        )
        half_gap = _GAP_SCALE * (out[:, :1, 1] - out[:, 1:, 1])
        return likelihood, half_gap, functional.softplus(out[..., 2:4] + self.to_likelihood[2])

    def verdict(self, tallies: Tensor, game: Tensor) -> Tensor:
        return _ratings(*self._weighed(tallies, game), game[:, _CROWD], _RANGE_TRUST)

    def _guesses(self, tallies: Tensor, game: Tensor) -> Tensor:
        """White's and Black's alone, which spares working out ranges."""
        likelihood, half_gap, _ = self._weighed(tallies, game)
        mean = levels.expected(likelihood + game[:, _CROWD])
        return torch.cat([mean + half_gap, mean - half_gap], 1)

    def forward(self, plies: Tensor, ids: Tensor, game: Tensor, mask: Tensor) -> Tensor:
        return self.verdict(_movers(mask) @ self.votes(plies, ids, game, mask), game)

    def losses(self, pieces: Sequence[Batch]) -> Iterator[Tensor]:
        return (self._loss(piece) / len(pieces) for piece in pieces)

    def _loss(self, batch: Batch) -> Tensor:
        """Also trains on a random first part of each game, for the move-by-move line."""
        votes, movers = self.votes(*batch[:4]), _movers(batch.mask)
        cut = torch.rand_like(batch.mask[:, :1]) * (batch.mask.sum(1, keepdim=True) - 2)
        early = movers * (batch.mask.cumsum(1) <= cut)[:, None]
        tallies = torch.cat([movers, early], 1) @ votes
        whole = self._weighed(tallies[:, :2], batch.game)
        partial = self._weighed(tallies[:, 2:], _before_the_end(batch.game))
        crowd, truth = batch.game[:, _CROWD], targets(batch)
        return _error(*whole, crowd, truth) + 0.15 * _error(*partial, crowd, truth)

    def serve(self, plies: Tensor, ids: Tensor, game: Tensor) -> tuple[Tensor, ...]:
        mask = torch.ones_like(plies[None, :, 0])
        votes = self.votes(plies[None], ids[None], game[None], mask)[0]
        movers = _movers(mask)[0].T
        by_side = movers[..., None] * votes[:, None]
        total = by_side.sum(0, keepdim=True)
        games = game[None].expand(plies.shape[0], -1)
        ratings = self.verdict(total, game[None])[0]
        so_far = self._guesses(by_side.cumsum(0), _before_the_end(games))[:-1]
        line = torch.cat([so_far, ratings[None, :2, 0]])
        without = self._guesses(total - by_side, games)
        influence = ((ratings[:2, 0] - without) * movers).sum(1)
        return ratings * UNIT + CENTRE, line * UNIT + CENTRE, influence * UNIT


def _movers(mask: Tensor) -> Tensor:
    """Shaped (games, side, ply): 1 where that side made that ply."""
    is_white = (mask.cumsum(1).long() % 2).float()
    return torch.stack([is_white * mask, (1 - is_white) * mask], 1)


def _before_the_end(game: Tensor) -> Tensor:
    return torch.cat([game[:, SETTING], game[:, ENDING] * 0, game[:, ERA:]], 1)


def _without_site(game: Tensor) -> Tensor:
    return torch.cat([game[:, :CHESSCOM], game[:, CHESSCOM, None] * 0, game[:, CHESSCOM + 1 :]], 1)


def _ratings(
    likelihood: Tensor, half_gap: Tensor, further: Tensor, crowd: Tensor, trust: float
) -> Tensor:
    mean = levels.expected(likelihood + crowd)
    guesses = torch.cat([mean + half_gap, mean - half_gap, mean], 1)
    low, high = levels.central_range(likelihood + trust * crowd).chunk(2, 1)
    own = torch.cat([mean - low, high - mean], 1).detach().clamp(min=0.1)[:, None]
    reach = torch.cat([(own * own + further * further).sqrt(), own], 1)
    fixed = guesses.detach()
    return torch.stack([guesses, fixed - reach[..., 0], fixed + reach[..., 1]], -1)


def _error(
    likelihood: Tensor, half_gap: Tensor, further: Tensor, crowd: Tensor, truth: Tensor
) -> Tensor:
    ratings = _ratings(likelihood, half_gap, further, crowd, 1)
    surprise = levels.surprise(likelihood + crowd, truth[:, 2])
    misses = truth[..., None] - ratings
    guess = functional.smooth_l1_loss(ratings[..., 0], truth, beta=0.6)
    gap = functional.smooth_l1_loss(misses[:, 0, 0], misses[:, 1, 0], beta=0.8)
    low, high = misses[..., 1], misses[..., 2]
    pinball = torch.maximum(0.1 * low, -0.9 * low) + torch.maximum(0.9 * high, -0.1 * high)
    return guess + 0.7 * gap + 0.5 * pinball.mean() + 0.15 * surprise
