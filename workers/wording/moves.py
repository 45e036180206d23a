"""A move in a sentence or two: what it did, then what players of that level do."""

import chess

from models.review.commentary import PRAISE, SLIPS, ClockFact, MoveNote, Standing, standing
from models.tactics.facts import Fault
from models.tactics.material import played
from workers.wording.tactics import achievement, fault_sentence, sequel_sentence, written_line

# Winning chances out of 100 beyond which an ordinary move changes nothing.
_DECIDED = 10
# Shares of the players at a level.
_MOST, _HALF, _MANY = 0.55, 0.41, 0.2
_CALLED = {"inaccuracy": "an inaccuracy", "mistake": "a mistake", "blunder": "a blunder"}
_USUAL_FALLS: dict[Standing, str] = {
    "better": "keeps only an edge",
    "level": "lets the advantage slip",
    "worse": "runs into trouble",
    "losing": "loses",
}


def note_text(board: chess.Board, move: chess.Move, note: MoveNote) -> str:
    """`board` is before the move. It names no player and no rating, so gives no round away."""
    sentences = (_slip if note.label in SLIPS else _sound_move)(board, move, note)
    sequel = sequel_sentence(played(board, move), note.sequel) if note.sequel else None
    return " ".join(filter(None, [*sentences, sequel]))


def written(board: chess.Board, move: chess.Move | str) -> str:
    """Such as "14. Bxh7+" or "22…Rd8"."""
    return written_line(board, [str(move)])


def side_name(color: chess.Color) -> str:
    return chess.COLOR_NAMES[color].title()


def duration(seconds: float) -> str:
    whole = round(seconds)
    if whole >= 120:
        return f"{round(whole / 60)} minutes"
    return "under a second" if seconds < 1 else f"{whole} second{'s' * (whole != 1)}"


def _clock(mover: chess.Color, clock: ClockFact) -> str:
    if clock.kind == "time trouble":
        return f"{side_name(mover)} had {duration(clock.seconds)} left."
    return f"{side_name(mover)} moved in {duration(clock.seconds)}."


def _slip(board: chess.Board, move: chess.Move, note: MoveNote) -> list[str | None]:
    fault, name = note.fault, written(board, move)
    is_gambit = note.label != "blunder" and note.cause not in ("hung piece", "allowed mate")
    if note.is_theory and is_gambit:
        view = f"prefers {written(board, note.better)}" if note.better else "does not like it"
        return [f"{name} is known theory, though the engine {view}."]
    if fault and (fault.cause or fault.refutation.line):
        first = fault_sentence(board, move, fault)
    else:
        first = f"{name} is {_CALLED.get(note.label or '', 'not the best')}."
    return [
        first,
        None if _speaks_for_itself(note.fault) else _what_changed(board.turn, note),
        _clock(board.turn, note.clock) if note.clock else None,
        _advice(board, move, note),
    ]


def _speaks_for_itself(fault: Fault | None) -> bool:
    """A pawn, or a change in the position, leaves it unsaid how much was at stake."""
    if not (fault and fault.cause):
        return False
    shown = fault.shown
    return bool(shown.mate or shown.draw or (shown.material and shown.material.net > 1))


def _what_changed(mover: chess.Color, note: MoveNote) -> str | None:
    """Only where the game's standing changed, and by more than a nudge across a line."""
    if note.before is None or note.after is None or note.before - note.after < 10:
        return None
    had, has = standing(note.before), standing(note.after)
    if had == has:
        return None
    # After a line that was missed, "then" would seem to be about that line.
    is_missed = note.fault and note.fault.is_missed
    then, rival = "now" if is_missed else "then", side_name(not mover)
    return {
        "better": f"{side_name(mover)} is still better, but no longer winning.",
        "level": f"The game is {then} level.",
        "worse": f"{rival} is {then} better.",
        "losing": f"{rival} is {then} winning.",
    }.get(has)


def _advice(board: chess.Board, move: chess.Move, note: MoveNote) -> str | None:
    """The better move. How few find it means something only where no other would do."""
    is_usual = note.usual == move.uci() and (note.chance or 0) > _MANY
    common = f"{written(board, move)} is the commonest choice at this level"
    if note.better is None:
        return f"{common}." if is_usual else None
    instead, share = written(board, note.better), note.better_chance or 0
    is_told = bool(share) and (note.is_only_move or share > _MOST)
    verb = "find" if note.is_only_move else "play"
    if note.fault and note.fault.is_missed:
        return _share(share, verb, instead) if is_told else None
    if note.label == "miss" and note.cause == "allowed mate":
        return f"{instead} lasts longer."
    if is_told:
        lead = f"{instead} was the only good move" if note.is_only_move else f"Better was {instead}"
        found = _share(share, verb, "it")
        return f"{lead}: {found[0].lower()}{found[1:]}"
    return f"Better was {instead}, though {common}." if is_usual else f"Better was {instead}."


def _sound_move(board: chess.Board, move: chess.Move, note: MoveNote) -> list[str | None]:
    name = written(board, move)
    if note.label == "forced":
        return [f"{name} is the only legal move."]
    if played(board, move).is_checkmate():
        return [f"{name} {(note.gain and achievement(board, note.gain)) or 'is checkmate'}."]
    if note.label is None:
        return [name if note.chance is None else _share(note.chance, "play", name)]
    verb = "find" if note.is_only_move else "play"
    return [
        f"{name} {_does(board, note)}.",
        _share(note.chance, verb, "it") if note.chance else None,
    ]


def _does(board: chess.Board, note: MoveNote) -> str:
    if note.label == "book":
        return "is a book move"
    gains = achievement(board, note.gain) if note.gain else None
    is_mating = bool(note.gain and note.gain.mate)
    if offered := note.offered:
        piece = f"the {chess.piece_name(offered.piece)}"
        is_left = note.gain and chess.Move.from_uci(note.gain.line[0]).to_square != offered.square
        place = f" on {chess.square_name(offered.square)}" if is_left else ""
        if gains and note.gain and note.gain.draw:
            return f"offers {piece}{place} and {gains}"
        if not is_mating and standing(note.after or 0) == "level":
            return f"offers {piece}{place}, and the sacrifice is sound"
        return f"offers {piece}{place} and {gains if is_mating else _keeps(board.turn, note)}"
    if note.label in PRAISE and note.usual and note.after_usual is not None:
        # Where the usual move loses, that is the point, and not the material that comes later.
        if gains and (is_mating or standing(note.after_usual) != "losing"):
            return gains
        falls = _USUAL_FALLS.get(standing(note.after_usual))
        if falls is None or standing(note.after_usual) == standing(note.after or 0):
            falls = "is clearly weaker"
        return f"{_keeps(board.turn, note)}, where the usual {written(board, note.usual)} {falls}"
    return gains or _ordinary(board, note)


def _ordinary(board: chess.Board, note: MoveNote) -> str:
    if note.after is not None and not _DECIDED < note.after < 100 - _DECIDED:
        winner = side_name(board.turn == (note.after > 50))
        return f"does not change the outcome: {winner} is winning"
    if note.better:
        return f"is playable, but {written(board, note.better)} was a little better"
    if note.label == "good":
        return "is a good move"
    return "is the best move" if note.is_engines_choice else "is accurate"


def _keeps(mover: chess.Color, note: MoveNote) -> str:
    side = side_name(mover)
    return {
        "winning": f"leaves {side} winning",
        "better": f"keeps {side} on top",
        "level": "holds the balance",
    }.get(standing(note.after or 0), f"keeps {side} in the game")


def _share(chance: float, verb: str, move: str) -> str:
    if chance > _MOST:
        return f"Most players at this level {verb} {move}."
    if chance > _HALF:
        return f"About half of players at this level {verb} {move}."
    if chance < 0.01:
        return f"Fewer than 1 in 100 players at this level {verb} {move}."
    one_in = round(1 / chance) if chance > 0.05 else round(0.1 / chance) * 10
    return f"About 1 in {max(3, one_in)} players at this level {verb}s {move}."
