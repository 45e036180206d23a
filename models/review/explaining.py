"""The facts about one move, from its evals and from the lines that are known around it."""

from dataclasses import replace

import chess

from games.game import Eval
from models.review.analysed_game import AnalysedGame, Line, MoveLines, chance_of, mate_for
from models.review.commentary import PRAISE, SLIPS, Label, MoveNote, standing
from models.review.labels import is_engines_choice
from models.review.praise import offered_piece, praise_for
from models.review.theory import is_theory
from models.tactics.facts import Explanation
from models.tactics.faults import explain_fault
from models.tactics.lines import explain_line
from models.tactics.material import lead

# In points of winning chances. Smaller drops are within the engine's own noise.
_WORTH_BETTERING = 2
_ONLY_MOVE_MARGIN = 10
# Material that only pays for a bad position is no gain to speak of.
_NOT_WORSE, _CLEAR_LEAD = 45, 2
_PLAIN_PLIES, _CENTIPAWNS_A_PAWN, _MOST_PAWNS = 3, 60, 5


def plain_note(game: AnalysedGame, ply: int, label: Label | None) -> MoveNote:
    """All that takes no line."""
    before, after = (each and round(each, 1) for each in game.chances(ply))
    choices = game.choices
    note = MoveNote(
        label,
        before,
        after,
        chance=significant(choices.played(ply)) if choices else None,
        usual=choices.usual(ply) if choices else None,
        is_engines_choice=is_engines_choice(game, ply),
        is_theory=is_theory(game.book, game.boards, ply) if label in SLIPS else label == "book",
    )
    is_lacking = label in SLIPS or (label == "good" and (game.drop(ply) or 0) >= _WORTH_BETTERING)
    return _with_better(note, game, ply, game.better_line(ply)) if is_lacking else note


def explained(note: MoveNote, game: AnalysedGame, ply: int, lines: MoveLines) -> MoveNote:
    if note.label in SLIPS:
        return _slip(note, game, ply, lines)
    if sequel := _sequel(game, ply, lines):
        return replace(note, sequel=sequel)
    if note.label not in ("best", "good"):
        return note
    return _sound_move(note, game, ply, lines)


def significant(chance: float) -> float:
    return float(f"{chance:.3g}")


def _slip(note: MoveNote, game: AnalysedGame, ply: int, lines: MoveLines) -> MoveNote:
    before, after = game.evals[ply : ply + 2]
    board, move = game.game.board(ply), game.moves[ply]
    fault = explain_fault(board, move, _moves(lines.reply), _moves(lines.better), before, after)
    mates = mate_for(before, board.turn)
    if mates and not (fault.cause or lines.better or mate_for(after, board.turn)):
        # The game's own eval vouches for a mate that is too long for our search.
        fault = replace(fault, cause="missed mate", better=Explanation(mate=mates))
    note = _with_better(note, game, ply, lines.better)
    return replace(note, fault=fault, is_only_move=_is_only_move(game, ply, lines))


def _sequel(game: AnalysedGame, ply: int, lines: MoveLines) -> Explanation | None:
    if not game.is_last_stand(ply):
        return None
    found = explain_line(game.last_board, _moves(lines.reply), game.evals[ply + 1])
    return found if found.mate or (found.material and found.material.net > 1) else None


def _sound_move(note: MoveNote, game: AnalysedGame, ply: int, lines: MoveLines) -> MoveNote:
    mover = game.game.mover(ply)
    if praise := praise_for(game, ply, lines):
        note = replace(
            note,
            label=praise,
            better=None,
            better_chance=None,
            is_engines_choice=True,
            is_only_move=_is_only_move(game, ply, lines),
            after_usual=round(chance_of(lines.rivals[0], mover), 1),
        )
    elif lines.better:
        note = _with_better(note, game, ply, lines.better)
    mates = mate_for(game.evals[ply + 1], mover)
    verdict = Eval(mate=(mates + 1) * (1 if mover else -1)) if mates else game.evals[ply + 1]
    gain = explain_line(game.game.board(ply), [game.moves[ply], *_moves(lines.reply)], verdict)
    if not (gain.mate or _is_real_gain(gain, note, game, ply)):
        gain = Explanation(gain.line, draw=gain.draw)
    is_offer = note.label == "brilliant" or (mates and note.label in ("best", *PRAISE))
    return replace(note, gain=gain, offered=offered_piece(game, ply) if is_offer else None)


def _is_real_gain(gain: Explanation, note: MoveNote, game: AnalysedGame, ply: int) -> bool:
    """A winning eval agrees with any claim, so a slow gain must show as a swing too."""
    if not gain.material or (note.after or 0) < _NOT_WORSE:
        return False
    # Taking a sound sacrifice wins nothing.
    is_ahead = lead(game.boards[ply], game.game.mover(ply)) + gain.material.net >= _CLEAR_LEAD
    if is_ahead and standing(note.after or 0) == "level":
        return False
    if note.label in PRAISE or len(gain.line) <= _PLAIN_PLIES:
        return True
    swing = game.centipawns_lost(ply - 1) - game.centipawns_lost(ply) if ply else 0
    return swing >= _CENTIPAWNS_A_PAWN * min(gain.material.net, _MOST_PAWNS)


def _with_better(note: MoveNote, game: AnalysedGame, ply: int, line: Line) -> MoveNote:
    better = line[0] if line else None
    share = game.choices.of(ply).get(better) if game.choices and better else None
    return replace(note, better=better, better_chance=share and significant(share))


def _is_only_move(game: AnalysedGame, ply: int, lines: MoveLines) -> bool:
    """Not where another move wins too."""
    if lines.two_best is None:
        return False
    best, second = (chance_of(each, game.game.mover(ply)) for each in lines.two_best)
    return best - second >= _ONLY_MOVE_MARGIN and standing(second) != "winning"


def _moves(line: Line) -> list[chess.Move]:
    return [chess.Move.from_uci(each) for each in line]
