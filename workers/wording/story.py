"""How a game was won or lost, in a sentence or two."""

import chess

from games.game import Game
from models.review.commentary import SLIPS, ClockFact, Commentary, Finish, MoveNote, Story, standing
from models.tactics.facts import Cause
from workers.wording.moves import duration, side_name, written
from workers.wording.tactics import THEME_NAMES, material_name

_DRAWS: dict[Finish, str] = {
    "stalemate": "The game ended in stalemate",
    "repetition": "The game was drawn by repetition",
    "fifty moves": "The game was drawn by the fifty-move rule",
    "dead position": "The game was drawn, as neither side could mate",
}
_WINS: dict[Finish, str] = {
    "mate": "{won} won by checkmate",
    "time": "{lost} lost on time",
    "abandoned": "{lost} left the game",
}
_DID: dict[Cause, str] = {
    "allowed mate": "allowed mate",
    "missed mate": "missed a mate",
    "missed recapture": "did not take back",
    "missed draw": "missed a draw",
    "perpetual check": "allowed perpetual check",
    "passed pawn": "let a passed pawn run",
    "traded down": "allowed a trade into a worse ending",
    "king opened": "let the king be opened up",
    "king attacked": "left the king open to checks",
}
# In points of winning chances, as for a mistake.
_LARGE_DROP = 10
_NAMED_TACTICS = ("fork", "pin", "skewer", "discoveredAttack", "doubleCheck")


def tell(game: Game, commentary: Commentary) -> str:
    story = commentary.story
    if story.winner is not None:
        sentences = _decisive(game, commentary, story.winner)
    elif story.finish in ("unfinished", "abandoned"):
        sentences = [_so_far(story), _turn(game, commentary)]
    elif story.finish == "time":
        sentences = [_drawn_on_time(game)]
    else:
        sentences = [f"{_DRAWS.get(story.finish, 'The game was drawn')}.", _drawn(game, commentary)]
    return " ".join(filter(None, sentences))


def _decisive(game: Game, commentary: Commentary, winner: chess.Color) -> list[str | None]:
    story, won, lost = commentary.story, side_name(winner), side_name(not winner)
    stood = _standing(story.last, not winner)
    how = _WINS.get(story.finish, "{won} won").format(won=won, lost=lost)
    think = story.long_think
    spent = think and f"spending {duration(think.seconds)} on {_move(game, think.ply)}"
    if story.finish == "time" and stood in ("winning", "better", "level"):
        after = f", after {spent}" if spent else ""
        if stood == "level":
            return [f"{lost} lost on time in a level position{after}.", _let_go(game, commentary)]
        return [f"{lost} was {stood} on the board, but lost on time{after}."]
    if stood in ("winning", "better", "level"):
        verdict = "the position was level" if stood == "level" else f"{lost} was {stood}"
        slip = None if stood == "winning" else _let_go(game, commentary)
        return [f"{how}, though at the end {verdict}.", slip]
    if commentary.turning_point is not None:
        if spent:
            how += (
                f", after {spent}"
                if story.finish == "time"
                else f", with {lost} short of time after {spent}"
            )
        return [f"{how}.", _turn(game, commentary)]
    if stood is None:
        return [f"{how}."]
    if _standing(story.first, winner) == "winning":
        return [f"{how}.", f"{won} was winning from the start."]
    own = [each for ply, each in enumerate(commentary.moves) if game.mover(ply) != winner]
    if any(_is_a_fall(each) for each in own):
        return [f"{how}.", _let_go(game, commentary) or _costliest(game, commentary, not winner)]
    return [f"{how}.", f"{lost} was outplayed step by step: the engine blames no one move."]


def _costliest(game: Game, commentary: Commentary, side: chess.Color) -> str | None:
    drops = {
        ply: note.before - note.after
        for ply, note in enumerate(commentary.moves)
        if game.mover(ply) == side and note.label in SLIPS and note.before and note.after
    }
    if not drops:
        return None
    return (
        f"{side_name(side)}'s costliest move was {_move(game, max(drops, key=drops.__getitem__))}."
    )


def _drawn_on_time(game: Game) -> str:
    board = game.board(len(game.moves))
    if not board.has_insufficient_material(not board.turn):
        return "The clock ran out, and the game was drawn."
    late, other = side_name(board.turn), side_name(not board.turn)
    return f"{late} ran out of time, but {other} had too little left to mate, so it was a draw."


def _is_a_fall(note: MoveNote) -> bool:
    """Whether much went at once, or may have, where an eval is missing."""
    if note.before is None or note.after is None:
        return True
    return standing(note.before) != "losing" and note.before - note.after >= _LARGE_DROP


def _turn(game: Game, commentary: Commentary) -> str | None:
    ply = commentary.turning_point
    if ply is None:
        return None
    note, side = commentary.moves[ply], side_name(game.mover(ply))
    asides = [
        "the first move out of theory" if commentary.story.left_theory else None,
        _played(note.clock) if note.clock else None,
    ]
    move = _move(game, ply) + "".join(f", {each}" for each in asides if each)
    did = _did(note)
    comma = "," if any(asides) else ""
    until = f"until {move}{comma} {did}." if did else f"until {move}."
    had, thrown = standing(note.before or 0), commentary.story.thrown
    stood = "still in the game" if had == "worse" else had
    if thrown is not None and thrown < ply and game.mover(thrown) == game.mover(ply):
        rest = (
            "the position was level"
            if had == "level"
            else f"was {'still ' * (had == 'better')}{stood}"
        )
        return f"{side} let a win slip with {_move(game, thrown)}, and {rest} {until}"
    if had != "level":
        return f"{side} was {stood} {until}"
    earlier = (standing(each.after) for each in commentary.moves[:ply] if each.after is not None)
    return f"The position was level {'again ' * bool({'winning', 'losing'} & set(earlier))}{until}"


def _played(clock: ClockFact) -> str:
    time = duration(clock.seconds)
    return f"played with {time} left" if clock.kind == "time trouble" else f"played in {time}"


def _did(note: MoveNote) -> str | None:
    if not (note.fault and note.cause):
        return None
    shown, is_missed = note.fault.shown, note.fault.is_missed
    if note.cause == "allowed mate" and len(shown.line) < 2 * (shown.mate or 0) - 1:
        return "allowed a forced mate"
    if note.cause in _DID or not shown.material:
        return _DID.get(note.cause)
    if note.cause != "hung piece" and shown.themes[:1] and shown.themes[0] in _NAMED_TACTICS:
        return f"{'missed' if is_missed else 'allowed'} a {THEME_NAMES[shown.themes[0]]}"
    if shown.material.promoted:
        return "missed a promotion" if is_missed else "let a pawn promote"
    material = material_name(shown.material)
    return f"missed a chance to win {material}" if is_missed else f"lost {material}"


def _drawn(game: Game, commentary: Commentary) -> str | None:
    story = commentary.story
    for side in chess.COLORS:
        if _standing(story.last, side) == "winning":
            return f"{side_name(side)} was winning, and did not convert it."
    if commentary.turning_point is not None:
        return _turn(game, commentary)
    if story.had_a_win is not None or story.last is None or not game.is_standard:
        return _let_go(game, commentary)
    return "Neither side ever had a winning position."


def _let_go(game: Game, commentary: Commentary) -> str | None:
    side, thrown = commentary.story.had_a_win, commentary.story.thrown
    if side is None:
        return None
    if thrown is None:
        return f"{side_name(side)} had a winning position, and did not convert it."
    return f"{side_name(side)} was winning until {_move(game, thrown)}."


def _so_far(story: Story) -> str:
    lead = "The game was abandoned" if story.finish == "abandoned" else "The moves stop"
    if story.last is None:
        return f"{lead} without a result."
    ahead = story.last > 50
    stands = _standing(story.last, ahead)
    return (
        f"{lead} in a level position."
        if stands == "level"
        else f"{lead} with {side_name(ahead)} {stands}."
    )


def _standing(white_chance: float | None, side: chess.Color) -> str | None:
    return None if white_chance is None else standing(white_chance if side else 100 - white_chance)


def _move(game: Game, ply: int) -> str:
    return written(game.board(ply), game.moves[ply])
