"""Fuzzes the reader: `pip install atheris`, then `python -m benchmarks.fuzz_reader CORPUS`.

Any input must give games or an `InputError`, and a game must survive being written and read.
"""

import sys

import atheris

with atheris.instrument_imports(include=["games"]):
    from games.errors import InputError
    from games.links import find_links
    from games.pgn import read_game, read_games
    from games.pgn.writing import write_pgn


def read(data: bytes) -> None:
    find_links(data.decode(errors="replace"))
    try:
        games = [game for game in read_games(data) if not isinstance(game, InputError)]
    except InputError:
        return
    for game in games:
        if game.result != "*" and read_game(write_pgn(game)).moves != game.moves:
            raise AssertionError("the moves changed on the way back")


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
