"""Writes a `Game` as PGN that the reader reads back."""

from collections.abc import Mapping

from games.game import Eval, Game, TimeControl, move_label

_SITES = {"lichess": "https://lichess.org/", "chesscom": "Chess.com", None: None}
_TERMINATIONS = {"normal": None, "time": "Time forfeit", "abandoned": "Abandoned"}


def write_pgn(game: Game, *, with_occasion: bool = False) -> str:
    """Without the occasion, the Site tag says only what kind of place it was played in."""
    tags = {
        "Event": "?",
        "Site": "Over the board" if game.over_the_board else _SITES[game.site],
        "Date": game.played_on and f"{game.played_on:%Y.%m.%d}",
        "White": game.white.name,
        "Black": game.black.name,
        "Result": game.result,
        "WhiteElo": game.white.rating,
        "BlackElo": game.black.rating,
        "WhiteTitle": game.white.title,
        "BlackTitle": game.black.title,
        "TimeControl": game.time_control and _time_control(game.time_control),
        "Termination": _TERMINATIONS[game.ending],
        "Variant": "Chess960" if game.chess960 else None,
        "FEN": game.start_fen,
        **dict(game.occasion if with_occasion else ()),
    }
    header = tag_lines({name: str(value) for name, value in tags.items() if value})
    words = []
    for ply, (board, move) in enumerate(game.replay()):
        words.append(move_label(board, board.san(move)))
        commands = []
        if game.evals and (verdict := game.evals[ply]):
            commands.append(eval_command(verdict))
        if game.clocks and (clock := game.clocks[ply]) is not None:
            commands.append(f"[%clk {_clock(clock)}]")
        if commands:
            words.append(f"{{ {' '.join(commands)} }}")
    return f"{header}\n{' '.join(words)} {game.result}\n\n"


def tag_lines(tags: Mapping[str, str]) -> str:
    return "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())


def eval_command(verdict: Eval) -> str:
    return f"[%eval {_eval(verdict)}]"


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')


def _time_control(control: TimeControl) -> str:
    if control.daily:
        return f"1/{control.initial:.0f}" if control.initial else "-"
    return f"{control.initial:.0f}+{control.increment:g}"


def _eval(verdict: Eval) -> str:
    return f"{(verdict.cp or 0) / 100:.2f}" if verdict.mate is None else f"#{verdict.mate}"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(seconds, 60)
    whole = f"{int(minutes) // 60}:{int(minutes) % 60:02}:{rest:05.2f}"
    return whole.rstrip("0").removesuffix(".")
