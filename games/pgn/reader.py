"""Checks a scoresheet and makes a `Game` of it."""

import re
from dataclasses import replace

import chess

from games.errors import InputError
from games.game import Game, Result
from games.pgn import tags, time_controls, venues
from games.pgn.clocks import clocks_from, first_clock
from games.pgn.endings import ending
from games.pgn.evals import are_blacks, change_sides, evals_from
from games.pgn.movetext import CUT_OFF, Scoresheet, parse_result
from games.pgn.notation import play

IN_PROGRESS = (
    "That game is still in progress, and I never analyse a game that is being played. "
    "Ask again when it has finished."
)
NO_MOVES = "That game has no moves, so there is nothing to score."
_FLIPPING_EVALS = "I left out the PGN's evals: they are not all from White's side."
_FORFEIT = re.compile(r"[-+/:01F]+|ff|w/?o|forfeit\w*|double|default|bye", re.I)
_DROP = re.compile(r"[PNBRQpnbrq]?@[a-h][1-8]")


def game_from_sheet(sheet: Scoresheet) -> Game:
    start = tags.start_position(sheet.tags)
    game = unplayed_game(sheet)
    if "@" in "".join(sheet.moves) and any(map(_DROP.fullmatch, sheet.moves)):
        raise tags.variant_refusal("Crazyhouse or Bughouse, as its piece drops show")
    misnumbered = _first_misnumbered(sheet, start)
    final = play(start, sheet.moves[:misnumbered])
    if misnumbered is not None:
        raise InputError(
            f"The move numbers jump at {sheet.numbers[misnumbered]}. "
            f"{sheet.moves[misnumbered][:20]}: a move before it is missing or doubled."
            if misnumbered
            else f"The game starts at move {sheet.numbers[0]}. Send it all, or add a FEN tag."
        )
    result = _checked_result(sheet, game.result, final)
    is_usual_start = start.fen() == chess.STARTING_FEN and not start.chess960
    may_be_cut = result != "*" and sheet.result is None and not final.is_game_over()
    if game.evals and are_blacks(game.evals, start, final):
        game = replace(game, evals=None, notes=(*game.notes, _FLIPPING_EVALS))
    return replace(
        game,
        moves=tuple(move.uci() for move in final.move_stack),
        result=result,
        start_fen=None if is_usual_start else start.fen(),
        chess960=start.chess960,
        notes=(*game.notes, *_notes(sheet, may_be_cut)),
        may_be_cut=may_be_cut,
    )


def unplayed_game(sheet: Scoresheet) -> Game:
    """All that needs no board. The moves are still as written, and may be illegal."""
    if sheet.fault:
        raise InputError(sheet.fault)
    tagged = parse_result(sheet.tags.get("result", "*"))
    written = sheet.result or "*"
    if "*" not in (tagged, written) and tagged != written:
        raise InputError(f"The Result tag says {tagged}, but the moves end with {written}.")
    # A forfeit's 0-0 or +/- stands where the moves would.
    if not sheet.moves or ("fen" not in sheet.tags and all(map(_FORFEIT.fullmatch, sheet.moves))):
        raise InputError(NO_MOVES)
    at_a_board = venues.is_over_the_board(sheet.tags)
    control = tags.time_control(sheet.tags, first_clock(sheet.comments, at_a_board))
    evals, notes = evals_from(sheet.comments), []
    if evals and change_sides(evals):
        evals = None
        notes.append(_FLIPPING_EVALS)
    if not control and not time_controls.is_blank(sheet.tags.get("timecontrol", "")):
        notes.append("I could not read the time control. Write it like 15+10 or 90 min + 30 sec.")
    opening = [tags.known(sheet.tags, name) for name in ("opening", "variation")]
    return Game(
        moves=tuple(sheet.moves),
        clocks=clocks_from(sheet.comments, control, at_a_board),
        evals=evals,
        result=written if tagged == "*" else tagged,
        ending=ending(sheet.tags, sheet.comments[-1]),
        white=tags.player(sheet.tags, "white"),
        black=tags.player(sheet.tags, "black"),
        site=venues.site(sheet.tags),
        time_control=control,
        played_on=tags.played_on(sheet.tags, over_the_board=at_a_board),
        over_the_board=at_a_board and not (control and control.daily),
        opening=": ".join(filter(None, opening)) or None,
        lichess_id=venues.lichess_id(sheet.tags),
        chesscom_path=venues.chesscom_path(sheet.tags),
        notes=tuple(notes),
        occasion=tags.occasion(sheet.tags),
    )


def _first_misnumbered(sheet: Scoresheet, start: chess.Board) -> int | None:
    """A dropped pair of moves often leaves a legal game; only the numbers show it."""
    offset = 0 if start.turn else 1
    first = start.fullmove_number
    if "fen" in sheet.tags and 0 in sheet.numbers:
        first = sheet.numbers[0]
    for ply, number in sheet.numbers.items():
        if ply < len(sheet.moves) and number != first + (ply + offset) // 2:
            return ply
    return None


def _checked_result(sheet: Scoresheet, stated: Result, final: chess.Board) -> Result:
    if final.is_checkmate():
        on_board: Result = "0-1" if final.turn else "1-0"
        if stated not in ("*", on_board):
            raise InputError(f"The result says {stated}, but the last move mates for {on_board}.")
        return on_board
    if stated == "*":
        if final.is_stalemate():
            return "1/2-1/2"
        if venues.may_be_live(sheet.tags):
            raise InputError(IN_PROGRESS)
    if sheet.result is None and _is_known_to_go_on(sheet, final):
        raise InputError(CUT_OFF.format(f"after move {(len(sheet.moves) + 1) // 2}"))
    return stated


def _is_known_to_go_on(sheet: Scoresheet, final: chess.Board) -> bool:
    count = sheet.tags.get("plycount", "")
    if re.fullmatch(r"[0-9]{1,4}", count) and int(count) > len(sheet.moves):
        return True
    if sheet.tags.get("termination", "").lower().endswith("by checkmate"):
        return True
    # Chess.com gives the position on show, which the game must have passed through.
    shown = sheet.tags.get("currentposition", "").partition(" ")[0]
    if shown.count("/") != 7:
        return False
    board = final.copy()
    while board.board_fen() != shown and board.move_stack:
        board.pop()
    return board.board_fen() != shown


def _notes(sheet: Scoresheet, may_be_cut: bool) -> tuple[str, ...]:
    last = (len(sheet.moves) + 1) // 2
    if sheet.follows_quoted_moves:
        return ("I took the few moves before this game for chat.",)
    if sheet.has_unsure_end:
        return (f"I read up to move {last} ({sheet.moves[-1]}), and took the rest for chat.",)
    if may_be_cut:
        return (f"The moves stop at move {last} with no result after them; is the paste whole?",)
    return ()
