"""Knows a pool game again by its positions, though its moves be cut, changed or reordered."""

import hashlib

import chess

from bot.core.storage.database import Connection
from bot.features.pool.rules.near_copies import DEEPEST_THEORY
from games.game import Game

# Before the first, a position tells nothing; until the second, it may well be opening theory;
# and after the last, two games can meet in one ending.
_FIRST_PLY, _OWN_PLY, _LAST_PLY = 16, DEEPEST_THEORY, 60


def remember(db: Connection, entry: int, game: Game) -> None:
    rows = [(key, entry) for key in _position_keys(game, _FIRST_PLY, len(game.moves))]
    db.executemany("INSERT OR IGNORE INTO positions VALUES (?, ?)", rows)


def forget(db: Connection, entry: int) -> None:
    db.execute("DELETE FROM positions WHERE game = ?", (entry,))


def lookalikes(db: Connection, game: Game) -> set[str]:
    """The fingerprints of this game, and of the pool's games that it is, whole or in part."""
    if game.start_fen:  # It may start from any position of a pool game, or from its mirror image.
        telling = [_key(game.board()), _key(game.board().mirror())]
    else:
        keys = _position_keys(game, _FIRST_PLY, _LAST_PLY)
        telling = keys[_OWN_PLY - _FIRST_PLY :] or keys[-1:]
    rows = db.execute(
        f"""SELECT fingerprint FROM positions JOIN pool ON pool.id = positions.game
        WHERE key IN ({", ".join("?" * len(telling))})""",
        telling,
    )
    return {game.fingerprint, *(row["fingerprint"] for row in rows)}


def _position_keys(game: Game, first: int, last: int) -> list[int]:
    board, keys = game.board(first - 1), []
    for uci in game.moves[first - 1 : last]:
        board.push(chess.Move.from_uci(uci))
        keys.append(_key(board))
    return keys


def _key(board: chess.Board) -> int:
    pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    digest = hashlib.blake2b(repr((pieces, board.occupied_co)).encode(), digest_size=8)
    return int.from_bytes(digest.digest(), signed=True)
