"""A move in a sentence or two: what it did, then what players of that level do."""

import chess

from games.game import Game, went_berserk
from models.review.commentary import Cause, Label
from models.review.findings import Finding, what_it_achieved, what_went_wrong, written
from models.review.labels import Find
from models.review.study import Inquiry, Study, mate_for
from models.review.tactics import is_sacrifice, name_at

_STANDINGS = ((75, "winning"), (60, "better"), (40, "level"), (25, "worse"), (-1, "losing"))
_HASTY_SECONDS, _LAST_SECONDS = 2, 10
# Below this many seconds on the clock, a quick move is a need and not haste.
_AMPLE_SECONDS = 90
# Everyone plays the first two moves at once.
_FIRST_THOUGHT = 4


def about_slip(study: Study, ply: int, inquiry: Inquiry | None) -> tuple[str, Cause | None]:
    board = study.boards[ply]
    finding = what_went_wrong(study, ply, inquiry)
    better = next(iter(study.better_line(ply)), None)
    move = written(board, study.moves[ply])
    is_gambit = finding and finding.cause == "lost material" and study.judgments[ply] != "blunder"
    if ply < study.book and (is_gambit or not finding):
        preferred = f" prefers {written(board, better)}" if better else " does not like it"
        return f"{move} is known theory, though the engine{preferred}.", None
    does = finding.does if finding else _cost(study, ply)
    advice = _advice(study, ply, better, is_named=bool(finding and finding.names_better))
    text = f"{move}{_clock(study.game, ply)} {does}. {advice}"
    return text.rstrip(), finding.cause if finding else None


def about_sound_move(study: Study, ply: int, label: Label | None, find: Find | None) -> str:
    board, move = study.boards[ply], study.moves[ply]
    text = written(board, move)
    if label == "forced":
        return f"{text} is the only legal move."
    if label in ("book", None) or (label == "good" and not find):
        return _about_ordinary(study, ply, label)
    finding = what_it_achieved(study, ply, is_confirmed=find is not None)
    mates = mate_for(study.evals[ply + 1], board.turn)
    if label == "brilliant" or (mates and is_sacrifice(board, move)):
        result = finding.does if finding else _keeps(study, ply)
        does = f"offers the {name_at(board, move.from_square)} and {result}"
    elif finding and not (find and _is_a_save(find, finding)):
        does = finding.does
    elif find and study.choices:
        usual = written(board, chess.Move.from_uci(study.choices.usual(ply)))
        does = f"{_keeps(study, ply)}, where the usual {usual} {_falls(find)}"
    elif ply and study.judgments[ply - 1] in ("mistake", "blunder"):
        fault = written(study.boards[ply - 1], study.moves[ply - 1])
        does = (
            f"is {'the right' if study.engine_move(ply) == move else 'a strong'} answer to {fault}"
        )
    else:
        does = "is the best move" if study.engine_move(ply) == move else "is accurate"
    found = f" {_share(study.choices.played(ply), 'find', 'it')}" if study.choices else ""
    return f"{text} {does}.{found}"


def _is_a_save(find: Find, finding: Finding) -> bool:
    """Where the usual move loses, that is the point, and not the material that comes later."""
    return _standing(find.usual_chance) == "losing" and "mate" not in finding.does.split()


def _about_ordinary(study: Study, ply: int, label: Label | None) -> str:
    board = study.boards[ply]
    text, better = written(board, study.moves[ply]), study.better_line(ply)
    chance = study.chance(ply, board.turn)
    if label is None:
        return _share(study.choices.played(ply), "play", text) if study.choices else text
    if label == "book":
        first = f"{text} is a book move."
    elif chance is not None and not 10 < chance < 90:
        first = f"{text} does not change the outcome: {_side(chance > 50, board)} is winning."
    elif better and is_worth_bettering(study, ply):
        first = f"{text} is playable, but {written(board, better[0])} was a little better."
    else:
        first = f"{text} is a good move."
    return f"{first} {_share(study.choices.played(ply), 'play', 'it')}" if study.choices else first


def is_worth_bettering(study: Study, ply: int) -> bool:
    """Smaller drops are within the engine's own noise."""
    return (study.drop(ply) or 0) >= 2


def _side(is_mover: bool, board: chess.Board) -> str:
    return chess.COLOR_NAMES[board.turn == is_mover].title()


def _standing(chance: float) -> str:
    return next(name for least, name in _STANDINGS if chance > least)


def _cost(study: Study, ply: int) -> str:
    board = study.boards[ply]
    before, after = (study.chance(each, board.turn) or 0 for each in (ply, ply + 1))
    if before - after >= 10 and _standing(before) != _standing(after):
        return _change(study, ply, _standing(before), _standing(after))
    if before - after < 5:
        if before < 50:
            return "makes a lost position worse"
        return f"gives ground, though {_side(True, board)} is still winning"
    return f"lowers {_side(True, board)}'s winning chances from {before:.0f}% to {after:.0f}%"


def _change(study: Study, ply: int, had: str, has: str) -> str:
    other, reply = _side(False, study.boards[ply]), study.reply(ply)
    if has == "losing" and had != "winning":
        then = f" after {written(study.boards[ply + 1], reply[0])}" if reply else ""
        return f"gives {other} a winning position{then}"
    if had == "winning":
        return {
            "better": "lets a winning position slip to a mere advantage",
            "level": "throws away a winning position",
            "worse": f"throws away a winning position and puts {other} on top",
            "losing": "turns a winning position into a losing one",
        }[has]
    return "lets the advantage slip" if has == "level" else f"hands {other} the advantage"


def _keeps(study: Study, ply: int) -> str:
    board = study.boards[ply]
    return {
        "winning": f"leaves {_side(True, board)} winning",
        "better": f"keeps {_side(True, board)} on top",
        "level": "holds the balance",
    }.get(
        _standing(study.chance(ply + 1, board.turn) or 0), f"keeps {_side(True, board)} in the game"
    )


def _falls(find: Find) -> str:
    if _standing(find.usual_chance) == _standing(find.chance):
        return "is clearly weaker"
    return {
        "better": "keeps only an edge",
        "level": "lets the advantage slip",
        "worse": "runs into trouble",
        "losing": "loses",
    }[_standing(find.usual_chance)]


def _advice(study: Study, ply: int, better: chess.Move | None, *, is_named: bool) -> str:
    """The better move, and what players of this level make of the position."""
    board = study.boards[ply]
    instead = written(board, better) if better else None
    if not study.choices:
        return f"Better was {instead}." if instead and not is_named else ""
    shares = study.choices.of(ply)
    usual = next(iter(shares))
    if better and better.uci() in shares:
        found = _share(shares[better.uci()], "find", "it")
        if is_named:
            return found
        if usual == study.game.moves[ply]:
            return f"It is the commonest move at this level, but better was {instead}."
        return f"Better was {instead}: {found[0].lower()}{found[1:]}"
    if usual == study.game.moves[ply]:
        return "It is the commonest move at this level."
    return _share(shares[usual], "play", written(board, chess.Move.from_uci(usual)))


def _share(chance: float, verb: str, move: str) -> str:
    if chance > 0.55:
        return f"Most players at this level {verb} {move}."
    if chance > 0.41:
        return f"About half of players at this level {verb} {move}."
    if chance < 0.01:
        return f"Fewer than 1 in 100 players at this level {verb} {move}."
    one_in = round(1 / chance) if chance > 0.05 else round(0.1 / chance) * 10
    return f"About 1 in {max(3, one_in)} players at this level {verb}s {move}."


def _clock(game: Game, ply: int) -> str:
    """Electronic boards' clocks jump and stick, so over the board nothing is said."""
    control = game.time_control
    if (
        ply < _FIRST_THOUGHT
        or not game.clocks
        or not control
        or control.daily
        or game.over_the_board
    ):
        return ""
    had, has = game.clocks[ply - 2], game.clocks[ply]
    if had is None or has is None:
        return ""
    if had <= _LAST_SECONDS:
        return f", with {_seconds(had)} left,"
    is_berserk = went_berserk(game.site, control, game.clocks[ply % 2])
    spent = had - has + (0 if is_berserk else control.increment)
    if had < _AMPLE_SECONDS or control.speed in ("ultrabullet", "bullet"):
        return ""
    if not 0 <= spent <= _HASTY_SECONDS:
        return ""
    return ", played at once," if spent < 1 else f", played in {_seconds(spent)},"


def _seconds(seconds: float) -> str:
    whole = round(seconds)
    return "under a second" if seconds < 1 else f"{whole} second{'s' * (whole != 1)}"
