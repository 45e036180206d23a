"""Which mistakes make drills that teach, and which answers to them are right."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

from games.game import Eval
from models.practice.habits import Lapse, Position
from models.review.analysed_game import chance_of, mate_for
from models.tactics.facts import Explanation, Fault, Theme
from models.tactics.faults import explain_fault
from models.tactics.lines import explain_line

# In points of winning chances. An answer that loses less than `AS_GOOD` is right, and one that
# loses less than `_SURELY_GOOD` needs no second look.
AS_GOOD, _SURELY_GOOD = 4, 2
_COSTLY, _CLEAR = 10, 6
_NOT_LOST = 30
# How many of the best moves are searched. With more right answers than that, no idea is the one.
LINES = 4
# Shares of the players: of those a little stronger, and of those at the player's own level.
_FINDABLE = 0.08
_POPULAR, _TOO_EASY = 0.02, 0.85
_DANGERS = ("hung piece", "allowed tactic", "allowed mate", "lost material", "stalemate")
# The player's own moves: a longer line is no longer forced enough to be asked.
_LONGEST, _LONGEST_MATE = 3, 4
# They turn on earlier moves, which a drill's board does not show.
_NEEDS_HISTORY = ("repetition", "fifty moves")


@dataclass(frozen=True, slots=True)
class Searched:
    """A line, and its eval from White's side."""

    eval: Eval
    line: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Drill:
    """`solutions` has a line for each first move known to be right, the best first.

    `fault` says what was wrong with the move `played` in the game. `share` is how many players
    of that level find a right move, and `merit` how much the drill has to teach.
    """

    position: Position
    played: str
    fault: Fault
    solutions: tuple[Explanation, ...]
    share: float | None
    merit: float

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple(each.line[0] for each in self.solutions)

    @property
    def themes(self) -> tuple[Theme, ...]:
        return self.solutions[0].themes

    @property
    def key(self) -> str:
        """The same for the same position, whichever game it came up in."""
        return self.position.board().epd()

    def line_after(self, first: str) -> tuple[str, ...]:
        """What is to be played out after a right first move, which it starts with."""
        found = next((each for each in self.solutions if each.line[0] == first), None)
        return asked_line(found) if found else (first,)


def asked_line(found: Explanation) -> tuple[str, ...]:
    """Up to the player's last move that makes the point. A quiet move has only itself."""
    moves = (len(found.line) + 1) // 2
    is_mate = found.mate == moves and moves <= _LONGEST_MATE
    if not (is_mate or (found.material and found.tactics and moves <= _LONGEST)):
        return found.line[:1]
    return found.line[: 2 * moves - 1]


def may_teach(lapse: Lapse) -> bool:
    """What can be told before any search."""
    if lapse.fault and lapse.fault.cause in _NEEDS_HISTORY:
        return False
    return lapse.cost >= _COSTLY and lapse.before >= _NOT_LOST


def promise(lapse: Lapse) -> float:
    """Which to search first."""
    better = lapse.fault.better if lapse.fault else Explanation()
    findable = lapse.stronger_shares.get(better.line[0], 0) if better.line else 0
    return _merit(lapse.cost, findable, better)


def popular_moves(lapse: Lapse, best: Sequence[Searched]) -> list[str]:
    """Where moves beyond the `best` may be right, those that tell how many players find one."""
    side = lapse.position.board().turn
    known = {lapse.played, *(each.line[0] for each in best)}
    rest = (move for move, share in lapse.shares.items() if share >= _POPULAR and move not in known)
    return [] if _is_clear(best, side) else list(rest)[:LINES]


def best_first(lines: Sequence[Searched], lapse: Lapse) -> list[Searched]:
    side = lapse.position.board().turn
    return sorted(lines, key=lambda each: -chance_of(each.eval, side))


def drill_from(
    lapse: Lapse,
    best: Sequence[Searched],
    played: Searched,
    popular: Sequence[Searched] = (),
    *,
    insist: bool = False,
) -> Drill | None:
    """`best` are the best lines, in order, and `played` the one that starts with the game's move.

    With `insist`, a member chose the position, so it need only have a better move.
    """
    board, top = lapse.position.board(), best[0].eval
    cost = loss(top, played.eval, board.turn)
    if cost < AS_GOOD:
        return None
    right = [each for each in best if loss(top, each.eval, board.turn) < _SURELY_GOOD]
    close = [e.line[0] for e in (*best, *popular) if loss(top, e.eval, board.turn) < AS_GOOD]
    share, findable = (
        sum(shares.get(each, 0) for each in close) if shares else None
        for shares in (lapse.shares, lapse.stronger_shares)
    )
    move, *refutation = _moves(played.line)
    fault = explain_fault(board, move, refutation, _moves(best[0].line), top, played.eval)
    is_clear = _is_clear(best, board.turn)
    # With many right moves, the one idea can still be to see a danger that others miss too.
    is_a_trap = fault.cause in _DANGERS and (share is None or share <= _TOO_EASY)
    teaches = (
        cost >= _COSTLY
        and chance_of(top, board.turn) >= _NOT_LOST
        and (is_clear or is_a_trap)
        and (findable is None or findable >= _FINDABLE)
    )
    if not (teaches or insist):
        return None
    solutions = tuple(explain_line(board, _moves(each.line), each.eval) for each in right)
    merit = _merit(cost, findable or 0, solutions[0]) / len(right) ** 0.5 / (1 if is_clear else 2)
    return Drill(lapse.position, lapse.played, fault, solutions, share, round(merit, 1))


def loss(best: Eval, other: Eval, side: chess.Color) -> float:
    """The winning chances that a move gives up. Walking into mate is never as good."""
    lost = chance_of(best, side) - chance_of(other, side)
    is_mated = mate_for(other, not side) and not mate_for(best, not side)
    return max(lost, AS_GOOD) if is_mated else lost


def _is_clear(best: Sequence[Searched], side: chess.Color) -> bool:
    return len(best) < LINES or loss(best[0].eval, best[-1].eval, side) >= _CLEAR


def _merit(cost: float, findable: float, solution: Explanation) -> float:
    """Costly, with a point to see, and within reach."""
    has_point = bool(solution.tactics or solution.mate or solution.material)
    return min(cost, 50) * min(0.2 + 2 * findable, 1) * (1.5 if has_point else 1)


def _moves(line: Sequence[str]) -> list[chess.Move]:
    return [chess.Move.from_uci(each) for each in line]
