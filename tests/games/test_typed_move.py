import chess
import pytest

from games.errors import InputError
from games.pgn.typed_move import typed_move


@pytest.mark.parametrize(
    "text", ["Nf3", "nf3", " 1. Nf3!? ", "♘f3", "Sf3", "Ng1-f3", "g1f3", "G1 F3", "g1 to f3"]
)
def test_a_move_is_read_however_it_is_typed(text):
    assert typed_move(chess.Board(), text).uci() == "g1f3"


@pytest.mark.parametrize(("text", "move"), [("0-0", "e1g1"), ("e1g1", "e1g1"), ("a7a8n", "a7a8n")])
def test_castling_and_promotion(text, move):
    assert typed_move(chess.Board("4k3/P7/8/8/8/8/8/4K2R w K - 0 1"), text).uci() == move


@pytest.mark.parametrize("text", ["", "hello", "Kd2 Kd7", "Rd2", "a8", "--"])
def test_anything_else_is_refused_and_never_taken_for_another_move(text):
    with pytest.raises(InputError):
        typed_move(chess.Board("4k3/P7/8/8/8/8/8/4K2R w K - 0 1"), text)


ROOKS = "r3k2r/1P3ppp/8/8/8/8/8/RN2K2R {} KQkq - 0 20"


@pytest.mark.parametrize(("side", "text"), [("b", "Bb8"), ("b", "Bg8"), ("w", "Bg1")])
def test_a_bishops_move_is_never_played_by_another_piece(side, text):
    with pytest.raises(InputError, match="illegal"):
        typed_move(chess.Board(ROOKS.format(side)), text)


@pytest.mark.parametrize("text", ["bxa8", "b7a8", "b8", "b8+", "b7 b8"])
def test_a_promotion_without_its_piece_is_asked_for_it(text):
    with pytest.raises(InputError, match="what the pawn becomes"):
        typed_move(chess.Board(ROOKS.format("w")), text)


@pytest.mark.parametrize(("text", "move"), [("b1c3", "b1c3"), ("bxa8=Q", "b7a8q")])
def test_the_b_file_is_no_bishop(text, move):
    assert typed_move(chess.Board(ROOKS.format("w")), text).uci() == move
