"""Finds why each of a game's mistakes was one, at a fraction of what its review would cost."""

import chess

from models.review.analysed_game import AnalysedGame, chance_of
from models.tactics.facts import Fault
from models.tactics.faults import explain_fault
from workers.search.searcher import Searcher
from workers.uci import Query

# In first looks of the engine pass.
_EFFORTS = (3, 12)
# In points of winning chances. A line that is further from the game's eval explains another game.
_AGREES = 12


def explain_mistakes(game: AnalysedGame, searcher: Searcher | None) -> dict[int, Fault]:
    """By ply, for both sides' mistakes and blunders."""
    plies = [ply for ply, each in enumerate(game.judgments) if each in ("mistake", "blunder")]
    lines = _lines(game, {*plies, *(ply + 1 for ply in plies)}, searcher) if searcher else {}
    faults = {}
    for ply in plies:
        known = game.known_lines(ply)
        reply, better = (
            [chess.Move.from_uci(each) for each in lines.get(at, otherwise)]
            for at, otherwise in ((ply + 1, known.reply), (ply, known.better))
        )
        before, after = game.evals[ply : ply + 2]
        board = game.game.board(ply)
        faults[ply] = explain_fault(board, game.moves[ply], reply, better, before, after)
    return faults


def _lines(game: AnalysedGame, wanted: set[int], searcher: Searcher) -> dict[int, tuple[str, ...]]:
    """Last position first, so that the hash knows what the game's moves led to."""
    lines = {at: line for at in wanted if len(line := game.engine_line(at)) > 2}
    for effort in _EFFORTS:
        queries = {
            at: Query(game.game.moves[:at], effort * searcher.budget.nodes)
            for at in sorted(wanted - lines.keys(), reverse=True)
        }
        verdicts = searcher.ask([list(queries.values())])
        for at, query in queries.items():
            verdict, shown = verdicts.get(query), game.chance(at, chess.WHITE) or 0
            if verdict and abs(chance_of(verdict.eval, chess.WHITE) - shown) <= _AGREES:
                lines[at] = verdict.line
    return lines
