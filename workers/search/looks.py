"""What the engine has seen of a game so far, and the evals that follow from it."""

from dataclasses import dataclass, replace

import chess

from games.game import Eval, Game
from models.accuracy.lichess import is_forced, missing_evals, scored_evals
from models.review.analysed_game import chance_of
from workers.uci import Verdict

# A move cannot gain winning chances. One that seems to gain this much was not foreseen.
UNFORESEEN = 5
# A look this deep after the move outweighs any look before it.
TRUSTED_DEPTH = 2
# Hindsight tests only the move played, so another must lead by this much to be called better.
CLEARLY_BETTER = 10
# In centipawns. Once so few men are left, a smaller lead is crushing.
_CRUSHING, _CRUSHING_WHEN_BARE, _BARE = 800, 550, 14


@dataclass(frozen=True, slots=True)
class Look:
    """`depth` is 0 for a first look. `shift` is how far it moved the winning chances.

    One that hindsight brought back to an earlier position was taken `ahead` plies later.
    """

    verdict: Verdict
    depth: int
    shift: float = 0
    ahead: int = 0


class Looks:
    """Positions go by the plies played. `open` are those that are the engine's to judge."""

    def __init__(self, game: Game) -> None:
        self.game = game
        missing = set(missing_evals(game))
        if game.evals is None or (game.start_fen and not game.start_eval):
            missing.add(0)
        self.forced = {
            plies
            for plies, (board, _) in zip(
                range(max(missing, default=0)), game.replay(), strict=False
            )
            if {plies, plies + 1} <= missing and is_forced(board)
        }
        self.open = missing - self.forced
        self._men = [board.occupied.bit_count() for board, _ in game.replay()] if missing else []
        self.found: dict[int, Look] = {}
        # The best move other than the one played, where the engine chose that and regretted it.
        self.alternatives: dict[int, Look] = {}

    def add(self, plies: int, verdict: Verdict, depth: int) -> None:
        earlier = self.found.get(plies)
        shift = _gain(earlier.verdict.eval, verdict.eval, chess.WHITE) if earlier else 0
        self.found[plies] = Look(verdict, depth, abs(shift))

    def settled(self) -> dict[int, Look]:
        """From the end back: a position is worth at least what the game's move turned out to be."""
        settled: dict[int, Look] = {}
        for plies in sorted({*self.found, *self.forced}, reverse=True):
            own, later = self.found.get(plies), settled.get(plies + 1)
            played = later and self._backed_up(plies, later)
            if look := self._better(plies, own, played) if own and played else own or played:
                settled[plies] = look
        return settled

    def is_past_the_horizon(self, ply: int, settled: dict[int, Look]) -> bool:
        """A mate beside a crushing eval. Deeper searches mostly find the mate on both sides."""
        if not {ply, ply + 1} <= settled.keys():
            return False
        before, after = (settled[plies].verdict.eval for plies in (ply, ply + 1))
        mate, cp = before.mate or after.mate or 0, before.cp or after.cp or 0
        least = _CRUSHING_WHEN_BARE if self._men[ply] <= _BARE else _CRUSHING
        return mate * cp > 0 and abs(cp) >= least

    def filled(self, settled: dict[int, Look]) -> Game:
        """Only deeper looks leave their lines, so a game's lines can be shown."""
        game, count = self.game, len(self.game.moves)
        evals: list[Eval | None] = [game.start_eval, *(game.evals or [None] * count)]
        best: list[str | None] = list(game.best_moves or [None] * count)
        lines: list[tuple[str, ...] | None] = list(game.lines or [None] * count)
        for plies, look in settled.items():
            evals[plies] = look.verdict.eval if plies or game.start_fen else None
            if plies < count:
                best[plies] = look.verdict.best
                lines[plies] = (look.verdict.line or None) if look.depth else None
            if self.is_past_the_horizon(plies, settled):
                best[plies] = game.moves[plies]
        return replace(
            game,
            start_eval=evals[0],
            evals=tuple(evals[1:]),
            best_moves=tuple(best),
            lines=tuple(lines),
        )

    def evals(self, settled: dict[int, Look]) -> list[Eval | None]:
        """As they would be judged: the start's, then one per ply."""
        evals = scored_evals(self.filled(settled))
        return evals + [None] * (len(self.game.moves) + 1 - len(evals))

    def _backed_up(self, plies: int, later: Look) -> Look:
        score, sign = later.verdict.eval, 1 if self.game.mover(plies) else -1
        if score.mate and score.mate * sign > 0:
            score = Eval(mate=score.mate + sign)
        verdict = Verdict(score, (self.game.moves[plies], *later.verdict.line))
        return replace(later, verdict=verdict, ahead=later.ahead + 1)

    def _better(self, plies: int, own: Look, played: Look) -> Look:
        mover = self.game.mover(plies)
        other = self.alternatives.get(plies)
        if other and other.depth >= own.depth:
            is_better = _gain(played.verdict.eval, other.verdict.eval, mover) >= CLEARLY_BETTER
            return other if is_better else played
        is_informed = played.depth >= min(max(1, own.depth), TRUSTED_DEPTH)
        gain = _gain(own.verdict.eval, played.verdict.eval, mover)
        is_own_choice = own.verdict.best == played.verdict.best
        is_news = gain >= UNFORESEEN or (is_own_choice and -CLEARLY_BETTER < gain <= -UNFORESEEN)
        return played if is_informed and is_news else own


def _gain(before: Eval, after: Eval, mover: chess.Color) -> float:
    return chance_of(after, mover) - chance_of(before, mover)
