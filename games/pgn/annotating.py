"""Writes a game as PGN with our remarks beside its own, told apart so that they can be replaced.

Each of ours is in `[guesselo: …]`. It names a mark that we gave, as in `[guesselo ??: …]`, and ends
each side line of ours. The Guesselo tag says what made them, and whether the evals are ours.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import chess

from games.game import Game, move_label
from games.pgn.asides import Asides, asides_of
from games.pgn.movetext import Scoresheet
from games.pgn.writing import eval_command, tag_lines

_NAGS = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
_OURS = re.compile(r"\s*\[guesselo(?: ([?!]{1,2}))?:[^\]]*\]")
_OUR_LINE = re.compile(rf"\([^(){{}}$!?]*\{{{_OURS.pattern}\s*\}}\s*\)")
_EVAL = re.compile(r"\s*\[%ev(?:al|p)[^\]]*\]")
_OUR_EVALS = ", with evals"
_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
}
_KNOWN_TAGS = {
    name.lower(): name
    for name in (
        *_ROSTER,
        "Result",
        "WhiteElo",
        "BlackElo",
        "TimeControl",
        "FEN",
        "SetUp",
        "Annotator",
    )
}
_WIDTH = 80


@dataclass(frozen=True)
class Remark:
    """On one move. `lines` are in UCI, by what they are called, and are played in its place."""

    text: str
    mark: str = ""
    lines: Mapping[str, Sequence[str]] = field(default_factory=dict)


def has_our_evals(sheet: Scoresheet) -> bool:
    return sheet.tags.get("guesselo", "").endswith(_OUR_EVALS)


def as_written(sheet: Scoresheet) -> str:
    """For a game that could not be read or scored."""
    return _in_its_text(sheet, f"{tag_lines(_tags(sheet))}\n{sheet.movetext.strip()}")


def annotated(
    sheet: Scoresheet, game: Game, opening: str, remarks: Mapping[int, Remark], made_by: str
) -> str:
    """`game` is the sheet's, with evals. If the same `made_by` has been at it, nothing is added."""
    asides, tags = asides_of(sheet, game.board()), _tags(sheet)
    stamp = f"{made_by}, game {game.fingerprint[:8]}"
    if sheet.tags.get("guesselo", "").removesuffix(_OUR_EVALS) != stamp:
        asides = [_without_ours(each, has_our_evals(sheet)) for each in asides]
        adds_evals = bool(game.evals) and not any(_EVAL.search("".join(each)) for each in asides)
        asides[0] += [f"{{{_ours(opening)}}}"] if opening else []
        _add_remarks(asides, game, remarks, adds_evals)
        tags["Guesselo"] = stamp + _OUR_EVALS * adds_evals
    annotator = tags.get("Annotator", "").strip("? ")
    if "guesselo" not in annotator:
        tags["Annotator"] = f"{annotator}, guesselo" if annotator else "guesselo"
    tags["Result"] = game.result
    if game.start_fen:
        tags |= {"SetUp": "1", "FEN": game.start_fen}
    if game.chess960:
        tags["Variant"] = "Chess960"
    movetext = _wrapped([*_movetext(game, asides), game.result])
    return _in_its_text(sheet, f"{tag_lines(tags)}\n{movetext}")


def _in_its_text(sheet: Scoresheet, pgn: str) -> str:
    return "".join(f"{each}\n\n" for each in (sheet.text_before, pgn, sheet.text_after) if each)


def _tags(sheet: Scoresheet) -> dict[str, str]:
    names = sheet.tag_names | _KNOWN_TAGS
    return _ROSTER | {"Result": "*"} | {names[name]: value for name, value in sheet.tags.items()}


def _without_ours(asides: Sequence[str], evals_too: bool) -> list[str]:
    """A side line of ours that someone has written in is theirs now."""
    comments = "".join(each for each in asides if each.startswith("{"))
    our_marks = {_NAGS.get(mark) for mark in _OURS.findall(comments)}
    kept = []
    for aside in asides:
        if aside.startswith("{"):
            aside = _OURS.sub("", _EVAL.sub("", aside) if evals_too else aside)
        if aside.strip("{} \n") and aside not in our_marks and not _OUR_LINE.fullmatch(aside):
            kept.append(aside)
    return kept


def _add_remarks(asides: Asides, game: Game, remarks: Mapping[int, Remark], evals: bool) -> None:
    for ply, (board, _) in enumerate(game.replay()):
        own, remark, words = asides[ply + 1], remarks.get(ply), []
        if evals and game.evals and (verdict := game.evals[ply]):
            words.append(eval_command(verdict))
        if remark:
            mark = "" if set(own) & set(_NAGS.values()) else remark.mark
            own[:0] = [_NAGS[mark]] if mark else []
            words.append(_ours(remark.text, mark))
        # A comment after the last side line leads on to the next move, so ours go before it.
        lines = [at for at, aside in enumerate(own) if aside.startswith("(")]
        first, after = (lines[0], lines[-1] + 1) if lines else (len(own), len(own))
        if remark:
            own[after:after] = _new_lines(board, remark, [own[at] for at in lines])
        own[first:first] = [f"{{{' '.join(words)}}}"] if words else []


def _new_lines(board: chess.Board, remark: Remark, theirs: Sequence[str]) -> list[str]:
    lines = []
    for name, moves in remark.lines.items():
        written = board.variation_san(map(chess.Move.from_uci, moves)).replace("... ", "...")
        wanted = _moves_in(written)
        if not any(_moves_in(each)[: len(wanted)] == wanted for each in theirs):
            lines.append(f"({written.replace('...', '... ')} {{{_ours(name)}}})")
    return lines


def _moves_in(line: str) -> list[str]:
    return re.findall(r"[A-Za-h][\w=-]+", re.sub(r"\{[^}]*\}", " ", line))


def _ours(text: str, mark: str = "") -> str:
    # Older chess programs read only Latin-1.
    plain = re.sub(r"[\[\]{}]", "", text).replace("…", "...").replace("–", "-")
    return f"[guesselo{mark and ' '}{mark}: {plain}]"


def _movetext(game: Game, asides: Asides) -> Iterator[str]:
    yield from asides[0]
    needs_number = True
    for own, (board, move) in zip(asides[1:], game.replay(), strict=True):
        san = board.san(move)
        yield move_label(board, san) if board.turn or needs_number else san
        yield from sorted(own, key=lambda aside: not aside.startswith("$"))
        needs_number = any(not aside.startswith("$") for aside in own)


def _wrapped(words: Iterable[str]) -> str:
    """A comment or side line is never broken, so it reads back as it was."""
    lines = [""]
    for word in words:
        if lines[-1] and len(lines[-1]) + len(word) >= _WIDTH:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join(lines)
