"""Fills in a game's missing evals: a cheap look everywhere, then deeper ones where in doubt."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from games.game import Game
from models.accuracy.lichess import judge
from models.review.analysed_game import AnalysedGame, chance_of
from models.review.reviewing import outline_of
from workers.search.looks import CLEARLY_BETTER, TRUSTED_DEPTH, UNFORESEEN, Look, Looks
from workers.search.searcher import Searcher
from workers.uci import Query

_CHUNK_PLIES = 32
_DEEPEST = 3
_MOST_ROUNDS = 30
# What a game may cost, in first looks. Checking each fault once may go beyond it.
_FOR_A_GAME, _FOR_A_PLY, _FOR_A_MISTAKE = 130, 3, 16
_FOR_A_START, _FOR_CARE, _FOR_MOMENTS = 100, 700, 1000
_SLOW, _PLIES_A_MISTAKE = (None, "classical", "correspondence"), 15
# In points of winning chances; Lichess calls a drop of 5 an inaccuracy, and of 15 a blunder.
_LARGE_GAIN, _MISTAKE, _BLUNDER, _PLAIN_BLUNDER = 8, 10, 15, 25
# A move is natural if strong players choose it this often.
_NATURAL = 0.3
# The harm of showing one, against that of calling a mistake a blunder.
_FALSE_MOMENT, _FALSE_INACCURACY = 3, 0.3
# A look is not worth taking for less than this chance of a changed verdict, per first look's cost.
_LEAST_WORTH = 0.0002


@dataclass(frozen=True, order=True)
class _Step:
    """A look at one position. `is_alternative` leaves out the move that was played there."""

    plies: int
    depth: int
    is_alternative: bool = False


@dataclass(frozen=True)
class _Swing:
    """A move whose evals differ, with the looks that are open to doubt on either side of it."""

    ply: int
    drop: float
    is_fault: bool
    natural: float
    sides: Mapping[int, Look]


def analyse(game: Game, searcher: Searcher, natural: Callable[[int], float] | None = None) -> Game:
    """`natural` is how often strong players choose each move: a fault there is likelier ours."""
    looks = Looks(game)
    if not looks.open:
        return game
    deepening = searcher.budget.deepening
    left = _FOR_A_GAME + _FOR_A_PLY * len(looks.open)
    steps = _first_steps(looks, deepening)
    for _ in range(_MOST_ROUNDS if deepening > 1 else 1):
        _take(steps, looks, searcher)
        if searcher.trouble:
            break
        left -= sum(deepening**step.depth for step in steps)
        swings = list(_swings(looks, natural))
        checks = {step for swing in swings for step in _checks(swing, looks)}
        is_careful = _is_careful(game, swings)
        spare = left + _FOR_A_MISTAKE * _mistakes(swings) + _FOR_CARE * is_careful
        steps = checks or _doubts(swings, looks, deepening, spare)
        if not steps and is_careful and spare + _FOR_MOMENTS > 0:
            steps = _confirmation(swings, looks)
        if not steps:
            break
    return looks.filled(looks.settled()) if looks.found else game


def _first_steps(looks: Looks, deepening: int) -> set[_Step]:
    """A short game can afford more everywhere. No later move corrects the last position."""
    affordable = (d for d in range(_DEEPEST) if len(looks.open) * deepening**d <= _FOR_A_START)
    depth, end = max(affordable, default=0) * (deepening > 1), len(looks.game.moves)
    return {_Step(plies, depth + (plies == end and deepening > 1)) for plies in looks.open}


def _mistakes(swings: Sequence[_Swing]) -> int:
    return sum(swing.drop >= _MISTAKE for swing in swings)


def _is_careful(game: Game, swings: Sequence[_Swing]) -> bool:
    """In a slow game with few mistakes, the players may well have seen further than our looks."""
    return game.speed in _SLOW and _mistakes(swings) * _PLIES_A_MISTAKE <= len(game.moves)


def _take(steps: set[_Step], looks: Looks, searcher: Searcher) -> None:
    """Last position first: the hash then already knows what the game's moves led to."""
    game, budget = looks.game, searcher.budget

    def query(step: _Step) -> Query:
        legal = game.board(step.plies).legal_moves if step.is_alternative else ()
        others = tuple(uci for move in legal if (uci := move.uci()) != game.moves[step.plies])
        return Query(game.moves[: step.plies], budget.nodes * budget.deepening**step.depth, others)

    queries = {step: query(step) for step in sorted(steps, reverse=True)}
    chunks = groupby(queries, lambda step: max(step.plies - 1, 0) // _CHUNK_PLIES)
    verdicts = searcher.ask([[queries[step] for step in chunk] for _, chunk in chunks])
    for step in reversed(queries):
        if verdict := verdicts.get(queries[step]):
            if step.is_alternative:
                looks.alternatives[step.plies] = Look(verdict, step.depth)
            else:
                looks.add(step.plies, verdict, step.depth)


def _swings(looks: Looks, natural: Callable[[int], float] | None) -> Iterator[_Swing]:
    """Decided positions have none."""
    game, settled = looks.game, looks.settled()
    evals = looks.evals(settled)
    for ply in range(len(game.moves)):
        before, after, mover = evals[ply], evals[ply + 1], game.mover(ply)
        if before is None or after is None or ply in looks.forced:
            continue
        drop = chance_of(before, mover) - chance_of(after, mover)
        is_own_choice = ply in settled and settled[ply].verdict.best == game.moves[ply]
        is_fault = drop >= UNFORESEEN or bool(judge(before, after, mover) and not is_own_choice)
        if is_fault or drop <= -_LARGE_GAIN:
            sides = {plies: settled[plies] for plies in (ply, ply + 1) if plies in settled}
            is_shown = is_fault and not looks.is_past_the_horizon(ply, settled)
            yield _Swing(ply, drop, is_shown, natural(ply) if natural else _NATURAL, sides)


def _steps(swing: _Swing, looks: Looks, depth: int) -> set[_Step]:
    """What brings both sides of a swing to that depth."""
    steps = set()
    for plies, look in swing.sides.items():
        # First the position itself, then the later one whose eval it rests on.
        sources = (each for each in (plies, plies + look.ahead) if each in looks.found)
        shallow = next((each for each in sources if looks.found[each].depth < depth), None)
        if look.depth < depth and shallow is not None:
            steps.add(_Step(shallow, depth))
    return steps


def _checks(swing: _Swing, looks: Looks) -> set[_Step]:
    """The looks that a swing must have, whatever they cost. No fault is shown on a first look."""
    if steps := _steps(swing, looks, 1):
        return steps
    before = swing.sides.get(swing.ply)
    if before is None:
        return set()
    if swing.drop < 0:
        return _steps(swing, looks, min(before.depth, TRUSTED_DEPTH))
    is_own_choice = before.verdict.best == looks.game.moves[swing.ply]
    if swing.drop >= _MISTAKE and swing.natural >= _NATURAL and not is_own_choice:
        return _steps(swing, looks, TRUSTED_DEPTH)
    if not is_own_choice:
        return set()
    # The engine would have played it too, so it is a fault only if another move does better.
    steps, depth = _steps(swing, looks, before.depth), max(before.depth, TRUSTED_DEPTH)
    tried = looks.alternatives.get(swing.ply)
    if steps or swing.drop < CLEARLY_BETTER or (tried and tried.depth >= depth):
        return steps
    return {_Step(swing.ply, depth, is_alternative=True)}


def _doubts(
    swings: Sequence[_Swing],
    looks: Looks,
    deepening: int,
    left: float,
) -> set[_Step]:
    """The looks that are likeliest to change a verdict, for their cost."""
    offers, worst = [], max((swing.drop for swing in swings if swing.is_fault), default=0)
    for swing in swings:
        depth = min((look.depth for look in swing.sides.values()), default=_DEEPEST)
        if swing.is_fault and depth < _DEEPEST and (steps := _steps(swing, looks, depth + 1)):
            # In a quiet game, even an inaccuracy is what the card shows.
            is_shown = swing.drop >= min(_MISTAKE, worst)
            risk = _risk(swing, depth, _FALSE_MOMENT if is_shown else _FALSE_INACCURACY)
            offers.append((risk / len(steps) / deepening ** (depth + 1), swing.ply, steps))
    chosen: set[_Step] = set()
    spent = 0
    for worth, _, steps in sorted(offers, key=lambda offer: offer[:2], reverse=True):
        cost = sum(deepening**step.depth for step in steps - chosen)
        # Half is kept back, since these looks will raise new doubts.
        if worth >= _LEAST_WORTH and spent + cost <= (left / 2 if chosen else left):
            chosen |= steps
            spent += cost
    return chosen


def _confirmation(swings: Sequence[_Swing], looks: Looks) -> set[_Step]:
    """The next looks at the review's moments, the gravest first, until they are the deepest."""
    moments = outline_of(AnalysedGame(looks.filled(looks.settled()))).worst
    for swing in (each for ply in moments for each in swings if each.ply == ply):
        # Hindsight holds only if no better defence was passed over on the way.
        passed = [p + step for p, look in swing.sides.items() for step in range(1, look.ahead)]
        shallow = (p for p in passed if p in looks.found and looks.found[p].depth < TRUSTED_DEPTH)
        steps = {_Step(plies, TRUSTED_DEPTH) for plies in shallow}
        if not steps and (passed or swing.drop < _PLAIN_BLUNDER):
            steps = _steps(swing, looks, _DEEPEST)
        if steps:
            return steps
    return set()


def _risk(swing: _Swing, depth: int, harm: float) -> float:
    """That a deeper look denies the fault, or moves it across the line between blunder and less."""
    shift = max(look.shift for look in swing.sides.values())
    noise = (5 + 0.3 * shift) * 0.7 ** (depth - 1)
    unseen = (0.02 + 0.25 * swing.natural + 0.003 * shift) * 0.5 ** (depth - 1)
    denied = unseen + _beyond(max(swing.drop, 0) / 2, noise)
    return _beyond(abs(swing.drop - _BLUNDER), noise) + denied * harm


def _beyond(distance: float, noise: float) -> float:
    return math.erfc(distance / noise / math.sqrt(2)) / 2
