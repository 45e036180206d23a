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
