"""One single-threaded UCI engine.

With `chess.engine` the whole engine pass takes about a fifth more CPU (`python -m benchmarks uci`):
it replays and parses every line of every search. Only the last line is read here.
"""

import os
import re
import selectors
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass

from games.game import Eval, Game

_HASH_MB = 16
_SLOWEST_NODES_A_SECOND = 50_000
_SCORE = re.compile(r" score (cp|mate) (-?\d+)")
_NAME = re.compile(r"^id name (.+?)\s*$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Verdict:
    eval: Eval
    best: str | None
    # The play that the engine expects, starting with `best`.
    line: tuple[str, ...] = ()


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

    def search(self, game: Game, plies: int, nodes: int, depth: int | None = None) -> Verdict:
        """The position after so many plies. The moves go along, so that repetitions count."""
        start = f"fen {game.start_fen}" if game.start_fen else "startpos"
        limits = f"nodes {nodes}" + (f" depth {depth}" if depth else "")
        reply = self._ask(
            f"position {start} moves {' '.join(game.moves[:plies])}\ngo {limits}",
            "bestmove",
            self._patience + nodes / _SLOWEST_NODES_A_SECOND,
        )
        score = _SCORE.match(reply, max(reply.rfind(" score "), 0))
        best = reply.rpartition("bestmove")[2].split()
        if not score or not best:
            raise ChildProcessError("the engine gave no score")
        value = int(score[2]) * (1 if game.mover(plies) else -1)
        line = reply[score.end() :].partition("\n")[0].partition(" pv ")[2].split()
        return Verdict(
            Eval(cp=value) if score[1] == "cp" else Eval(mate=value),
            None if best[0] in ("(none)", "0000") else best[0],
            tuple(line) if line[:1] == best[:1] else (),
        )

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
