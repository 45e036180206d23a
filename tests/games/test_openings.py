import pytest

from games.openings import book_plies, opening_name
from games.pgn import read_game


@pytest.mark.parametrize(
    ("moves", "name", "plies"),
    [
        (
            "e4 e5 f4 exf4 Bc4 Qh4+ Kf1 b5 Bxb5 Nf6",
            "King's Gambit Accepted: Bishop's Gambit, Bryan Countergambit",
            8,
        ),
        ("Nf3 d6 d4 c5 e4 cxd4 Nxd4 Nf6 Nc3 a6 Na4", "Sicilian Defense: Najdorf Variation", 10),
        ("d4 Nf6 c4 g6 Nc3 d5 a3", "Grünfeld Defense", 6),
    ],
)
def test_the_last_named_position_names_the_game_in_any_move_order(moves, name, plies):
    game = read_game(moves)
    assert (opening_name(game), book_plies(game)) == (name, plies)
