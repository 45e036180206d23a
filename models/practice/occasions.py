"""Each occasion in a game on which one player could have gone wrong, and whether they did."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import chess

from models.accuracy.phases import divide
from models.practice.habits import ALLOWED, MISSED, PHASES, Habit, Motif, motif_of
from models.review.analysed_game import AnalysedGame
from models.review.choices import Choices
from models.review.clocks import Clocks
from models.tactics.facts import Fault
from models.tactics.material import VALUES, best_capture, captured, exchange, played

# In points of winning chances.
_WON, _WORSE, _LOST = 80, 35, 15
_AFTER_THEORY = 20
# Time trouble is a clock under this share of what it began with.
_SHORT_OF_TIME = 0.1
# The pace of a game without a time control, and the slowest that the yardstick has seen.
_SLOWEST_SECONDS = 1500
# The yardstick has seen few clocks of weaker players, and would expect too little haste of them.
_WEAKEST_CLOCKED = 1400
# Moves that fewer players choose are not looked at.
_LEAST_SHARE = 0.01


@dataclass(frozen=True, slots=True)
class Occasion:
    """`traits` tell how hard it was. `plies` are the mistakes that show it."""

    habit: Habit
    traits: tuple[float, ...]
    went_wrong: bool
    plies: tuple[int, ...] = ()


class PlayedSide:
    """One player's part in a game. `faults` explains every mistake and blunder of both sides.

    `choices` are at the player's own level, and `level` is that as a Lichess rating.
    """

    def __init__(
        self,
        game: AnalysedGame,
        side: chess.Color,
        faults: Mapping[int, Fault],
        choices: Choices,
        level: int,
    ) -> None:
        self._analysed, self._game, self._side = game, game.game, side
        self._faults, self._choices = faults, choices
        self._plies = [
            ply
            for ply in range(len(game.moves))
            if self._game.mover(ply) == side and game.drop(ply) is not None
        ]
        self._mistakes = [ply for ply in self._plies if ply in faults]
        control = self._game.time_control
        seconds = control.expected_seconds if control and not control.daily else _SLOWEST_SECONDS
        seconds = max(30, min(seconds, _SLOWEST_SECONDS))
        self._player = _player_traits(level, seconds)
        self._clocked_player = _player_traits(max(level, _WEAKEST_CLOCKED), seconds)

    def occasions(self) -> list[Occasion]:
        if not self._plies:
            return []
        return [*self._of_moves(), *self._of_chances(), *self._of_clock(), *self._of_result()]

    @cached_property
    def theory_ends(self) -> int:
        """The first ply after the last one in the book."""
        return max(self._analysed.book, default=-1) + 1

    def _of_moves(self) -> Iterator[Occasion]:
        phases, clocks = divide(self._game), Clocks(self._game)
        for ply in self._plies:
            traits, fault = self._traits_of(ply), self._faults.get(ply)
            motif = motif_of(fault.refutation) if fault and not fault.is_missed else None
            for each, habit in ALLOWED.items():
                yield _occasion(habit, traits, each == motif, ply)
            yield _occasion(PHASES[phases.of(ply)], traits, fault is not None, ply)
            if self._has_clock and self._game.speed not in ("ultrabullet", "bullet"):
                pressure = clocks.pressure(ply) if fault else None
                clocked = (*self._clocked_player, *traits[len(self._player) :])
                yield _occasion("haste", clocked, bool(pressure and pressure.kind == "haste"), ply)

    def _of_chances(self) -> Iterator[Occasion]:
        """The tactics that the other side's mistakes allowed."""
        for ply in self._plies:
            gift = self._faults.get(ply - 1)
            motif: Motif | None = motif_of(gift.refutation) if gift else None
            if not (gift and motif):
                continue
            line = gift.refutation.line
            found = self._choices.of(ply).get(line[0], 0)
            is_missed = ply in self._faults and self._game.moves[ply] != line[0]
            traits = (*self._player, _logit(found), math.log(len(line)))
            yield _occasion(MISSED[motif], traits, is_missed, ply)

    def _of_clock(self) -> Iterator[Occasion]:
        control, clocks = self._game.time_control, self._game.clocks
        if not (self._has_clock and control and clocks):
            return
        increment = 40 * control.increment / control.expected_seconds
        length = math.log(len(self._game.moves) / 70)
        traits = (*self._player, increment, float(increment > 0), length, length * increment)
        limit = _SHORT_OF_TIME * control.initial
        short = [ply for ply in self._plies if (left := clocks[ply]) is not None and left < limit]
        # Without a mistake in the scramble itself, the last one made is the nearest to it.
        rushed = (*(ply for ply in self._mistakes if ply in short),) or (*self._mistakes[-1:],)
        yield Occasion("time trouble", traits, bool(short), rushed if short else ())
        flagged = self._game.ending == "time" and self._score == 0
        yield Occasion("lost on time", traits, flagged, rushed if flagged else ())

    def _of_result(self) -> Iterator[Occasion]:
        own, rival = (self._game.player(each).rating for each in (self._side, not self._side))
        edge = max(-1.5, min(1.5, (own - rival) / 400)) if own and rival else 0
        chances = {ply: self._analysed.chance(ply, self._side) or 0 for ply in self._plies}
        traits = (*self._player, edge)
        settled = next(
            (ply for ply in self._plies if ply >= self.theory_ends + _AFTER_THEORY), None
        )
        if settled is not None:
            early = tuple(ply for ply in self._mistakes if ply < settled)
            is_worse = chances[settled] < _WORSE
            yield Occasion(
                "after theory", (*traits, float(self._side)), is_worse, early if is_worse else ()
            )
        if self._score is None:
            return
        lost = tuple(self._mistakes) if self._score == 0 else ()
        yield Occasion("as White" if self._side else "as Black", traits, self._score == 0, lost)
        # Twice running, so that a blunder that neither player saw does not count.
        held = [(ply, chances[ply], chances[ply + 2]) for ply in chances if ply + 2 in chances]
        if won := [ply for ply, *both in held if min(both) >= _WON]:
            thrown = tuple(ply for ply in self._mistakes if ply >= won[0] and chances[ply] > 60)
            yield Occasion("converting", traits, self._score < 1, thrown if self._score < 1 else ())
        if bad := [ply for ply, *both in held if min(both) > _LOST and max(both) <= _WORSE]:
            later = tuple(ply for ply in lost if ply >= bad[0])
            yield Occasion("defending", traits, self._score == 0, later)

    def _traits_of(self, ply: int) -> tuple[float, ...]:
        """How open the game is, and how much the move model's players go astray just here."""
        board, chance = self._analysed.boards[ply], (self._analysed.chance(ply, self._side) or 0)
        shares = self._choices.of(ply)
        likely = {move: share for move, share in shares.items() if share >= _LEAST_SHARE}
        risk = sum(share for move, share in likely.items() if _drops_material(board, move))
        doubt = -sum(share * math.log(share) for share in shares.values() if share > 0)
        balance = chance / 100
        return (
            *self._player,
            math.log(4 * balance * (1 - balance) + 0.05),
            balance - 0.5,
            _logit(risk),
            doubt,
            board.occupied.bit_count() / 32,
            float(ply < self.theory_ends),
        )

    @property
    def _has_clock(self) -> bool:
        control, game = self._game.time_control, self._game
        return bool(game.clocks and control and control.initial and not control.daily) and (
            not game.over_the_board
        )

    @property
    def _score(self) -> float | None:
        white = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}.get(self._game.result)
        return white if white is None or self._side else 1 - white


def _player_traits(level: int, seconds: float) -> tuple[float, ...]:
    strength, pace = (level - 1600) / 500, math.log(seconds / 300)
    return strength, strength**2, pace, pace**2, strength * pace


def _occasion(habit: Habit, traits: tuple[float, ...], went_wrong: bool, ply: int) -> Occasion:
    return Occasion(habit, traits, went_wrong, (ply,) if went_wrong else ())


def _drops_material(board: chess.Board, uci: str) -> bool:
    move = chess.Move.from_uci(uci)
    after, victim = played(board, move), captured(board, move)
    reply = best_capture(after)
    return reply is not None and exchange(after, reply) - (VALUES[victim] if victim else 0) >= 2


def _logit(share: float) -> float:
    share = min(max(share, 0.005), 0.995)
    return math.log(share / (1 - share))
