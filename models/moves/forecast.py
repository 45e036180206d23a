"""What players of any rating would do at each ply of one game."""

from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from models.blind import MIRROR_MOVE, BlindGame
from models.moves.categories import SHORTLIST
from models.moves.circumstances import LEVELS, TYPICAL_SECONDS, level_of
from models.moves.shortlist import Shortlists

Floats = NDArray[np.float32]
# The first look's strength is in SDs of Lichess ratings.
_MEAN_LEVEL, _LEVEL_SD = 1650, 400
# Columns of `prospects.write_played`, which hold log(1 + pawns).
_PLAIN_LOSS, _DEEP_LOSS, _LEAD, _TWO_PAWNS = 4, 5, 7, 1.0


@dataclass(frozen=True)
class Forecast:
    """Ratings are on the game's own scale. Log chances are shaped (ply, level, slot or bin).

    `plain_logs` are the slots' when site, pace and clocks are unknown. `hints` and `opinions` are
    what else the network saw that tells of the players' ratings.
    """

    game: BlindGame
    shortlists: Shortlists
    slot_logs: Floats
    time_logs: Floats
    plain_logs: Floats
    hints: Floats
    opinions: Floats
    # In how many training games the position after each ply came up.
    book_games: Floats

    @property
    def played(self) -> NDArray[np.int64]:
        """For each ply, where the move played stands among `legal`."""
        return self.shortlists.played

    def legal(self, ply: int) -> list[str]:
        """As UCI, in the order of `chances`."""
        return [self.legal_at(ply, place) for place in range(self.shortlists.totals[ply])]

    def legal_at(self, ply: int, place: int) -> str:
        move = int(self.shortlists.legal[ply, place]) ^ (
            0 if self.game.white_starts else MIRROR_MOVE
        )
        return chess.Move(move & 63, move >> 6 & 63, move >> 12 or None).uci()

    def chances(self, white: float, black: float | None = None) -> Floats:
        """How often each legal move is chosen: a row a ply, padded with zeros."""
        levels, shortlists = self._levels(white, black), self.shortlists
        by_slot = _at_levels(self.slot_logs, levels)
        strength = ((levels - _MEAN_LEVEL) / _LEVEL_SD)[:, None]
        flat, slope, curve = shortlists.logits.transpose(2, 0, 1)
        is_legal = np.arange(shortlists.slots.shape[1]) < shortlists.totals[:, None]
        is_rest = shortlists.slots == SHORTLIST
        logits = np.where(is_rest, flat + strength * (slope + strength * curve), -1e4)
        shares = np.where(is_rest, _softmax(logits), is_legal)
        chances: Floats = np.take_along_axis(by_slot, shortlists.slots, 1) * shares
        return chances

    def time_chances(self, white: float, black: float | None = None) -> Floats:
        """How often the move played takes a time in each of the bins."""
        return _at_levels(self.time_logs, self._levels(white, black))

    def seconds(self, white: float, black: float | None = None) -> Floats:
        """How long the move played typically takes."""
        logs = self.time_chances(white, black) @ np.log1p(TYPICAL_SECONDS)
        seconds: Floats = np.expm1(logs)
        return seconds

    def repeats(self) -> NDArray[np.bool_]:
        """For each ply, whether the position after it had come up before."""
        positions = self.shortlists.keys - np.arange(len(self.played))
        return ~np.isin(np.arange(len(positions)), np.unique(positions, return_index=True)[1])

    def falls_short(self) -> NDArray[np.bool_]:
        """For each ply, whether the look ahead saw a move that nets more."""
        return self.shortlists.tactics[:, _DEEP_LOSS] > 0

    def gives_material(self) -> NDArray[np.bool_]:
        """For each ply, whether it nets two pawns less than another move, once exchanges end."""
        return self.shortlists.tactics[:, _PLAIN_LOSS] > _TWO_PAWNS

    def only_shots(self) -> NDArray[np.bool_]:
        """For each ply, whether the look ahead puts it two pawns above every other move."""
        return self.shortlists.tactics[:, _LEAD] > _TWO_PAWNS

    def _levels(self, white: float, black: float | None) -> Floats:
        sides = [level_of(each, self.game) for each in (white, white if black is None else black)]
        in_turn = sides if self.game.white_starts else sides[::-1]
        levels = np.resize(np.array(in_turn, np.float32), len(self.played))
        return np.clip(levels, LEVELS[0], LEVELS[-1])


def _at_levels(logs: Floats, levels: Floats) -> Floats:
    """Chances between the levels at which the network was asked."""
    weights = np.maximum(1 - abs(levels[:, None] - LEVELS) / (LEVELS[1] - LEVELS[0]), 0)
    return _softmax((weights[:, None] @ logs)[:, 0])


def _softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    shares: Floats = raised / raised.sum(-1, keepdims=True)
    return shares
