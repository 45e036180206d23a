"""What a show's pages are sent. Only `_reveal` touches the answer, and only after the reveal."""

from collections import Counter
from typing import Any

import chess

from bot.rounds import standings
from bot.rounds.records import (
    DISCORD_MEDIAN,
    ONLY,
    TWITCH_MEDIAN,
    Crowd,
    Round,
    count_guesses,
    guess_of,
    report_of,
)
from bot.rounds.results import result_of
from bot.show import shows
from bot.storage.database import Connection
from bot.wording import outcome, printable, setting
from games.game import move_label
from workers.drawing.replay import clocks_after

Json = dict[str, Any]
_CROWDS: tuple[Crowd, ...] = ("twitch", "discord")
_TOP = 5
_BIN = 100
_SIDES: dict[tuple[Crowd, int], str] = {
    ("host", ONLY): "Host",
    ("median", TWITCH_MEDIAN): "Twitch chat",
    ("median", DISCORD_MEDIAN): "Discord",
    ("model", ONLY): "The model",
}


def scene(db: Connection, key: str, *, as_host: bool) -> Json:
    show = shows.show_by_key(db, key, as_host=as_host)
    round_ = shows.round_on_air(db, show)
    if round_ is None or round_.state in ("cancelled", "void"):
        can_go_on = bool(round_) and shows.is_live(db, show)
        return {"state": "idle", "round": round_ and round_.id, "live": can_go_on}
    report = report_of(db, round_)
    game = report.game
    board, labels = game.board(), []
    for move in map(chess.Move.from_uci, game.moves[: show.ply]):
        labels.append(move_label(board, board.san(move)))
        board.push(move)
    host_guess = guess_of(db, round_.id, "host", ONLY)
    return {
        "state": round_.state,
        "guild": str(show.guild),
        "live": shows.is_live(db, show),
        "round": round_.id,
        "position": round_.position,
        "rounds": round_.options.rounds,
        "deadline": round_.deadline,
        "setting": setting(report),
        "board": board.board_fen(),
        "lastMove": game.moves[show.ply - 1] if show.ply else None,
        "moves": labels,
        "plies": len(game.moves),
        "clocks": clocks_after(game, show.ply),
        "outcome": outcome(game) if show.ply == len(game.moves) else None,
        "twitch": show.twitch,
        "counts": {crowd: count_guesses(db, round_.id, crowd) for crowd in _CROWDS},
        "hostGuess": host_guess if as_host else None,
        "score": _score(db, round_),
        "reveal": _reveal(db, round_) if round_.state == "revealed" else None,
    }


def _score(db: Connection, round_: Round) -> list[Json]:
    totals = standings.series_totals(db, round_, ("host", "median", "model"), len(_SIDES))
    return [{"name": _SIDES[row.crowd, row.member], "points": row.points} for row in totals]


def _reveal(db: Connection, round_: Round) -> Json:
    result = result_of(db, round_)
    by_side = {(each.crowd, each.member): each for each in result.guesses}
    audience = [each.guess for each in result.guesses if each.crowd in _CROWDS]
    return {
        "answer": round_.answer,
        "sides": [
            {"name": name, "guess": by_side[side].guess, "points": by_side[side].points}
            for side, name in _SIDES.items()
            if side in by_side
        ],
        "bin": _BIN,
        "histogram": sorted(Counter(guess // _BIN * _BIN for guess in audience).items()),
        "top": {
            crowd: [
                {"name": printable(each.name), "guess": each.guess, "points": each.points}
                for each in result.closest(crowd)[:_TOP]
            ]
            for crowd in _CROWDS
        },
        "leaders": {
            crowd: [
                {"name": printable(row.name), "points": row.points}
                for row in standings.series_totals(db, round_, (crowd,), 1)
            ]
            for crowd in _CROWDS
        },
    }
