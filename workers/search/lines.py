"""Finds the lines that explain a move. Each search stands alone, so card and review agree."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from games.game import Eval
from models.review.analysed_game import AnalysedGame, Line, MoveLines, chance_of, mate_for
from models.review.commentary import SLIPS, Label
from models.review.praise import LEAST_MARGIN, may_be_praised, rivals
from workers.search.searcher import Searcher
from workers.uci import Verdict

# Efforts are in first looks of the engine pass.
_GLANCE, _LOOK, _TWO_LINES, _CONFIRM, _DEEPEST = 1, 5, 8, 25, 100
_FOR_A_MISTAKE, _FOR_LESS = (10, 50), (5, 25)
# A line this long shows its point.
_TELLING_PLIES = 7
# In points of winning chances. A look that finds this much more for the mover than the game's own
# eval has missed a danger.
_TOO_GOOD, _NOISE = 20, 2
# Nobody needs telling how few find a move that most play.
_COMMON = 0.55


class LineFinder:
    def __init__(self, game: AnalysedGame, searcher: Searcher) -> None:
        self._game, self._searcher, self._moves = game, searcher, game.game.moves

    def lines(self, ply: int, label: Label | None, *, wants_better: bool = False) -> MoveLines:
        if label in SLIPS:
            return self._of_slip(ply, label in ("mistake", "blunder"))
        if self._game.is_last_stand(ply):
            return MoveLines(reply=self._played_on(ply + 1, self._reply(ply, _FOR_LESS)[0]))
        if label not in ("best", "good"):
            return MoveLines()
        if may_be_praised(self._game, ply) and (praise := self._of_praise(ply)):
            return praise
        lines = MoveLines(reply=self._follow_up(ply))
        return replace(lines, better=self._better(ply, _FOR_LESS, None)) if wants_better else lines

    def _of_slip(self, ply: int, is_grave: bool) -> MoveLines:
        efforts, known = _FOR_A_MISTAKE if is_grave else _FOR_LESS, self._game.known_lines(ply)
        reply, verdict = self._reply(ply, efforts)
        better = self._better(ply, efforts, verdict) or known.better
        choices = self._game.choices
        is_rare = is_grave and better and choices and choices.of(ply).get(better[0], 0) <= _COMMON
        two_best = self._two_best(ply, better[0]) if is_rare else None
        reply = reply or known.reply
        if is_grave:
            better, reply = self._played_on(ply, better), self._played_on(ply + 1, reply)
        return MoveLines(better, reply, two_best)

    def _played_on(self, plies: int, line: Line) -> Line:
        """The engine cuts a line short where it finds the rest in its hash."""
        if not line or self._is_telling(line, plies):
            return line
        nodes = _LOOK * self._searcher.budget.nodes
        rest = self._searcher.look((*self._moves[:plies], *line), nodes)
        shown = self._game.chance(plies, chess.WHITE)
        if not rest or shown is None or abs(chance_of(rest.eval, chess.WHITE) - shown) > _TOO_GOOD:
            return line
        return (*line, *rest.line)

    def _two_best(self, ply: int, move: str) -> tuple[Eval, Eval] | None:
        """None if the search prefers another move, which shows that this one was not needed."""
        verdict = self._searcher.look(
            self._moves[:ply], _TWO_LINES * self._searcher.budget.nodes, lines=2
        )
        is_best = verdict and verdict.best == move and verdict.others
        return (verdict.eval, verdict.others[0].eval) if verdict and is_best else None

    def _reply(self, ply: int, efforts: tuple[int, ...]) -> tuple[Line, Verdict | None]:
        """Looks harder until the engine sees what the game's evals say of the move."""
        known, verdict = self._game.engine_line(ply + 1), None
        if self._is_telling(known, ply + 1):
            return known, None
        for effort in efforts:
            verdict = self._look(ply + 1, effort)
            if verdict is None or self._agrees(verdict, ply, ply + 1):
                break
            if known:
                return known, None
        return (verdict.line if verdict else known), verdict

    def _better(self, ply: int, efforts: tuple[int, ...], after: Verdict | None) -> Line:
        """Empty if no search finds a move that beats the one played."""
        known, mover = self._game.better_line(ply), self._game.game.mover(ply)
        if self._is_telling(known, ply):
            return known
        if known:
            verdict = self._look(ply, efforts[0], only=known[:1])
            return verdict.line if verdict and self._agrees(verdict, ply, ply) else known
        for effort in efforts:
            verdict = self._look(ply, effort, without=self._moves[ply : ply + 1])
            if (
                verdict
                and chance_of(verdict.eval, mover)
                > (self._game.chance(ply, mover) or 0) + _TOO_GOOD
            ):
                verdict = self._look(ply, _DEEPEST, without=self._moves[ply : ply + 1])
                break
            if verdict is None or self._agrees(verdict, ply, ply):
                return verdict.line if verdict else ()
        played = after.eval if after else self._game.evals[ply + 1]
        if verdict is None or played is None:
            return ()
        # A slower mate is better too, though the chances are the same.
        lasts = mate_for(verdict.eval, not mover), mate_for(played, not mover)
        is_slower = lasts[0] and lasts[1] and lasts[0] > lasts[1]
        is_better = chance_of(verdict.eval, mover) > chance_of(played, mover)
        return verdict.line if is_better or is_slower else ()

    def _of_praise(self, ply: int) -> MoveLines | None:
        """None unless the usual move is much worse and a deep search chooses this one."""
        game, played = self._game, self._moves[ply]
        mover, others = game.game.mover(ply), list(rivals(game, ply))
        usual = self._look(ply, _GLANCE, only=others[:1])
        if (
            not usual
            or (game.chance(ply + 1, mover) or 0) - chance_of(usual.eval, mover) < LEAST_MARGIN
        ):
            return None
        known, shown = game.engine_line(ply), game.evals[ply + 1]
        deep = self._look(ply, _CONFIRM)
        if deep and shown and known[:1] == (played,):
            # The engine pass may have seen further, with the game's later moves to guide it.
            is_refuted = chance_of(deep.eval, mover) - chance_of(shown, mover) > _NOISE
            if deep.best != played and is_refuted:
                return None
            line, confirmed = (deep.line if deep.best == played else known), shown
        elif deep and deep.best == played:
            line, confirmed = deep.line, deep.eval
        else:
            return None
        after = [self._look(ply, _LOOK, only=[each]) for each in others]
        runner_up = self._look(ply, _LOOK, without=[played])
        if not (runner_up and all(after)):
            return None
        return MoveLines(
            (),
            line[1:],
            (confirmed, runner_up.eval),
            confirmed,
            tuple(each.eval for each in after if each),
        )

    def _follow_up(self, ply: int) -> Line:
        """What a sound move leads to, where there may be something to show."""
        game, mover = self._game, self._game.game.mover(ply)
        if game.engine_line(ply)[:1] == self._moves[ply : ply + 1]:
            return game.engine_line(ply)[1:]
        is_gift = ply and game.judgments[ply - 1] in ("mistake", "blunder")
        if game.is_mate(ply) or not (is_gift or mate_for(game.evals[ply + 1], mover)):
            return ()
        verdict = self._look(ply + 1, _LOOK)
        return verdict.line if verdict else ()

    def _look(
        self, plies: int, effort: int, only: Sequence[str] = (), without: Sequence[str] = ()
    ) -> Verdict | None:
        if without:
            legal = (move.uci() for move in self._game.boards[plies].legal_moves)
            if not (only := [move for move in legal if move not in without]):
                return None
        return self._searcher.look(self._moves[:plies], effort * self._searcher.budget.nodes, only)

    def _is_telling(self, line: Line, plies: int) -> bool:
        mates = mate_for(self._game.evals[plies], self._game.game.mover(plies))
        return len(line) >= (min(_TELLING_PLIES, 2 * mates - 1) if mates else _TELLING_PLIES)

    def _agrees(self, verdict: Verdict, ply: int, plies: int) -> bool:
        """Whether it is nearer the eval at `plies` than the one on the move's other side."""
        own, other = self._game.evals[plies], self._game.evals[2 * ply + 1 - plies]
        if own is None or other is None:
            return False
        if own.mate:
            return mate_for(verdict.eval, own.mate > 0) is not None
        seen, wanted, unwanted = (
            chance_of(each, chess.WHITE) for each in (verdict.eval, own, other)
        )
        return abs(seen - wanted) <= max(abs(seen - unwanted), _NOISE)
