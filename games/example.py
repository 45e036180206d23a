"""The bundled example: Kasparov against Topalov, 1999, with Stockfish's evals."""

from importlib.resources import files

EXAMPLE_PGN = (files("games") / "example.pgn").read_text(encoding="utf-8")
