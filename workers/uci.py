"""One single-threaded UCI engine.

With `chess.engine` the whole engine pass takes about a fifth more CPU (`python -m benchmarks uci`):
it replays and parses every line of every search. Only the last are read here.
"""

import os
import re
import selectors
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, replace

from games.game import Eval, Game

_HASH_MB = 16
_SLOWEST_NODES_A_SECOND = 50_000
_INFO = re.compile(
    r"^info (?:.* multipv (?P<rank>\d+))?.*? score (?P<unit>cp|mate) (?P<value>-?\d+)"
    r"(?:.* pv (?P<line>.+?))?\s*$",
    re.MULTILINE,
)
_NAME = re.compile(r"^id name (.+?)\s*$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Query:
    """The position after `moves`, which go along so that repetitions count.

    `only` limits the moves that are tried there, and `lines` is how many of the best are wanted.
    """

    moves: tuple[str, ...]
    nodes: int
    only: tuple[str, ...] = ()
    lines: int = 1


@dataclass(frozen=True, slots=True)
class Verdict:
    """`line` is the play that the engine expects. `others` are the next best, if asked for."""

    eval: Eval
    line: tuple[str, ...] = ()
    others: tuple["Verdict", ...] = ()

    @property
    def best(self) -> str | None:
        return self.line[0] if self.line else None


class UciEngine:
    """Raises `TimeoutError` if the engine hangs, and another `OSError` if it dies or babbles."""

    def __init__(self, path: str, patience: float) -> None:
        self._patience = patience
        # In its own process group, Ctrl-C reaches only us, and we drain first.
        self._process = subprocess.Popen(
            [path],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        assert self._process.stdin and self._process.stdout
        self._commands, self._replies = self._process.stdin, self._process.stdout
        self._selector = selectors.PollSelector()
        self._selector.register(self._replies, selectors.EVENT_READ)
        try:
            named = _NAME.search(self._ask("uci", "uciok", patience))
            self._ask(f"setoption name Hash value {_HASH_MB}\nisready", "readyok", patience)
        except OSError:
            self.close()
            raise
        self.name = named[1] if named else "the engine"

    def clear_hash(self, game: Game) -> None:
        variant = f"setoption name UCI_Chess960 value {str(game.chess960).lower()}"
        self._ask(f"{variant}\nucinewgame\nisready", "readyok", self._patience)

    def search(self, game: Game, query: Query) -> Verdict:
        """`game` gives the starting position."""
        start = f"fen {game.start_fen}" if game.start_fen else "startpos"
        only = f" searchmoves {' '.join(query.only)}" if query.only else ""
        reply = self._ask(
            f"setoption name MultiPV value {query.lines}\n"
            f"position {start} moves {' '.join(query.moves)}\ngo nodes {query.nodes}{only}",
            "bestmove",
            self._patience + query.nodes / _SLOWEST_NODES_A_SECOND,
        )
        return _verdict(reply, 1 if game.mover(len(query.moves)) else -1)

    def close(self) -> None:
        # The whole group, since the path may be a wrapper script.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._commands.close()
        self._replies.close()

    def _ask(self, commands: str, last_word: str, seconds: float) -> str:
        """All that the engine says, up to the line that starts with `last_word`."""
        self._commands.write(f"{commands}\n".encode())
        deadline, reply = time.perf_counter() + seconds, "\n"
        while not (reply.endswith("\n") and f"\n{last_word}" in reply):
            left = deadline - time.perf_counter()
            if left < 0 or not self._selector.select(left):
                raise TimeoutError("the engine did not answer")
            said = os.read(self._replies.fileno(), 65536)
            if not said:
                raise ChildProcessError("the engine stopped")
            reply += said.decode(errors="replace")
        return reply


def _verdict(reply: str, sign: int) -> Verdict:
    said = [
        (
            int(info["rank"] or 1),
            Eval(**{info["unit"]: sign * int(info["value"])}),
            tuple((info["line"] or "").split()),
        )
        for info in _INFO.finditer(reply)
    ]
    if not said:
        raise ChildProcessError("the engine gave no score")

    def ranked(rank: int) -> Verdict:
        own = [each for each in said if each[0] == rank]
        _, score, last = own[-1]
        # A search that is stopped in mid-thought cuts its line short; the one before is whole.
        lines = [line for _, _, line in own[-2:] if line[: len(last)] == last]
        return Verdict(score, max(lines, key=len))

    best, *others = map(ranked, sorted({rank for rank, _, _ in said}))
    return replace(best, others=tuple(others))
