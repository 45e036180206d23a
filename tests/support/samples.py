"""Games of our own making, and the way to the optional folder of real data."""

import os
import random
from dataclasses import replace
from datetime import date
from pathlib import Path

import chess
import pytest

from games.game import Eval, Game, Player, TimeControl
from games.pgn import read_game
from games.pgn.writing import write_pgn

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
RELEASED_MODEL = ROOT / "tests" / "models" / "release-0.1.0.onnx"
REAL_GAMES = Path(os.environ.get("REAL_GAMES") or ROOT.parent / "shared").absolute()
needs_real_games = pytest.mark.skipif(
    not (REAL_GAMES / "games").is_dir(), reason="REAL_GAMES names no folder of game sets"
)
IMMORTAL_FILE = FIXTURES / "immortal.pgn"
EXAMPLE_PGN = IMMORTAL_FILE.read_text(encoding="utf-8")
EXAMPLE = read_game(EXAMPLE_PGN)


def samples(pattern):
    """Our own files that match, then the real ones if there are any."""
    own = sorted(FIXTURES.glob(pattern))
    assert own, pattern
    return [*own, *sorted(REAL_GAMES.glob(pattern))]


def real_file(name):
    """Skips the test if it is absent."""
    if not (REAL_GAMES / name).exists():
        pytest.skip(f"REAL_GAMES holds no {name}")
    return REAL_GAMES / name


def random_moves(seed, plies, *, chess960=False):
    """A legal game that likes captures, castling and promotion, and has not ended."""
    rng = random.Random(seed)
    board = chess.Board.from_chess960_pos(seed % 960) if chess960 else chess.Board()
    while len(board.move_stack) < plies:
        moves = list(board.legal_moves)
        weights = [
            1 + 2 * board.is_capture(move) + 30 * (board.is_castling(move) or bool(move.promotion))
            for move in moves
        ]
        board.push(rng.choices(moves, weights)[0])
        if board.is_game_over():
            for _ in range(min(6, len(board.move_stack))):
                board.pop()
    return board


def rated_game(seed=1, plies=40, *, rating=1637, evals=True, **changes):
    rng = random.Random(seed)
    clocks, left, verdicts, cp = [], [300.0, 300.0], [], 20
    for ply in range(plies):
        left[ply % 2] = max(1.0, left[ply % 2] - (rng.randint(1, 8) if ply > 1 else 0))
        clocks.append(left[ply % 2])
        cp += rng.choice([0, 5, 10, 30, 250]) * (1 if ply % 2 else -1)
        verdicts.append(Eval(cp=cp))
    game = Game(
        moves=tuple(move.uci() for move in random_moves(seed, plies).move_stack),
        clocks=tuple(clocks),
        evals=tuple(verdicts) if evals else None,
        result="1-0",
        white=Player(f"AmberHeron{seed}", rating - 24),
        black=Player(f"SlateOtter{seed}", rating + 24),
        site="lichess",
        time_control=TimeControl(300, 0),
        played_on=date(2026, 11, 3),
        lichess_id=f"Qx7m{seed:04}",
    )
    return replace(game, **changes)


def sans(game):
    return [board.san(move) for board, move in game.replay()]


def lichess_json(game, **changes):
    """As Lichess's export gives it: centiseconds, and one clock too many after a resignation."""
    players = {
        side: {"user": {"name": player.name, "id": player.name.lower()}, "rating": player.rating}
        for side, player in (("white", game.white), ("black", game.black))
    }
    data = {
        "id": game.lichess_id,
        "rated": True,
        "variant": "standard",
        "speed": game.speed,
        "perf": game.speed,
        "createdAt": 1793700000000,
        "lastMoveAt": 1793700600000,
        "status": "resign",
        "winner": "white",
        "players": players,
        "moves": " ".join(sans(game)),
        "clock": {"initial": game.time_control.initial, "increment": game.time_control.increment},
        "clocks": [round(each * 100) + 3 for each in game.clocks] + [100],
    }
    if game.evals:
        data["analysis"] = [{"eval": each.cp} for each in game.evals]
    return data | changes


def chesscom_json(game, number, **changes):
    """As an entry of a monthly archive. A change to None leaves that key out."""
    url = f"https://www.chess.com/game/live/{number}"
    results = {"1-0": ("win", "resigned"), "0-1": ("resigned", "win")}.get(
        game.result, ("agreed", "agreed")
    )
    data = {
        "url": url,
        "pgn": f'[Link "{url}"]\n' + write_pgn(replace(game, site="chesscom")),
        "end_time": 1793700600,
        "rated": True,
        "time_class": game.speed,
        "rules": "chess",
    }
    for side, player, result in zip(
        ("white", "black"), (game.white, game.black), results, strict=True
    ):
        data[side] = {"username": player.name, "rating": player.rating, "result": result}
    return {key: value for key, value in (data | changes).items() if value is not None}
