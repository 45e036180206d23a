"""A game in play is known again however it is disguised, and its opening alone is not."""

import random
from dataclasses import replace

import chess
import pytest

from bot.features.pool.service import secrecy
from games.game import Game
from tests.support.pool import stock
from tests.support.samples import EXAMPLE
from tests.support.table import NOW, start

MOVES = EXAMPLE.moves
FROM_A_SITE = {"site": "lichess", "ended_at": NOW - 60}


def legal(moves):
    """Those that can still be played."""
    board = chess.Board()
    for move in map(chess.Move.from_uci, moves):
        if board.is_legal(move):
            board.push(move)
    return Game(tuple(move.uci() for move in board.move_stack))


def flipped(game):
    ranks = str.maketrans("12345678", "87654321")
    moves = tuple(each.translate(ranks) for each in game.moves)
    return Game(moves, start_fen=game.board().mirror().fen())


def wings_swapped(game):
    files = str.maketrans("abcdefgh", "hgfedcba")
    start = game.board().transform(chess.flip_horizontal)
    start.castling_rights = chess.BB_EMPTY
    return Game(tuple(each.translate(files) for each in game.moves), start_fen=start.fen())


def from_ply(ply):
    return Game(MOVES[ply:], start_fen=EXAMPLE.board(ply).fen())


def going_its_own_way(ply, plies=50):
    board, chance = EXAMPLE.board(ply), random.Random(ply)
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    return Game(tuple(move.uci() for move in board.move_stack))


@pytest.fixture
def is_refused(database, scorer):
    players = {side: replace(getattr(EXAMPLE, side), rating=1500) for side in ("white", "black")}
    stock(database, scorer, replace(EXAMPLE, **players, played_on=None, **FROM_A_SITE))
    start(database.run_now)
    return lambda game: database.run_now(secrecy.note_asked_about, game, 1)


def test_a_near_copy_is_refused(is_refused):
    copies = {
        "a pair added": legal([*MOVES[:2], "a2a3", "a7a6", *MOVES[2:]]),
        "another pair": legal([*MOVES[:2], "h2h3", "h7h6", *MOVES[2:]]),
        "padded": Game(("g1f3", "g8f6", "f3g1", "f6g8") * 8 + MOVES),
        "a pair dropped": legal(MOVES[:20] + MOVES[22:]),
        "cut": Game(MOVES[:18]),
        "short, with a pair added": legal([*MOVES[:2], "h2h3", "h7h6", *MOVES[2:10]]),
        "short and flipped": flipped(Game(MOVES[:12])),
        "wings swapped": wings_swapped(Game(MOVES)),
        "colours flipped": flipped(Game(MOVES)),
        "flipped by losing a move": Game(("e2e3", "e7e5", "e3e4", *flipped(Game(MOVES)).moves[2:])),
        "from an early position": from_ply(5),
        "from a late position": from_ply(len(MOVES) - 3),
        "from a flipped position": flipped(from_ply(len(MOVES) - 3)),
    }
    assert [name for name, game in copies.items() if not is_refused(game)] == []


def test_a_game_that_shares_its_opening_passes(is_refused):
    assert not any(is_refused(going_its_own_way(ply)) for ply in (0, 6, 12, 20, 24))
    assert not is_refused(Game(MOVES[:10]))
    assert not is_refused(going_its_own_way(24, plies=29))


def test_a_sites_game_is_a_copy_only_if_it_was_played_after_the_round_opened(is_refused):
    twin = replace(going_its_own_way(34), **FROM_A_SITE)
    assert not is_refused(twin)
    assert is_refused(replace(twin, ended_at=NOW + 60))
    assert is_refused(replace(twin, ended_at=None))
    assert is_refused(Game(MOVES, **FROM_A_SITE))
