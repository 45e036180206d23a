"""A process that reads members' input, and is killed if that takes too long.

Run as a program, this module is that process: it calls the functions that it is sent.
"""

import pickle
import resource
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from games.errors import InputError, NothingFoundError

CPU_SECONDS = 3
# On a machine so busy that the process hardly runs, its caller must still get an answer.
_CLOCK_SECONDS = 60
MEMORY_BYTES = 512 * 2**20
_TOO_SLOW = (-signal.SIGPROF, -signal.SIGALRM)
_INSTEAD = "Send only the game, as plain PGN."
_R = TypeVar("_R")


class ReaderProcess:
    """Serves one blocking call at a time. A call that breaks a limit ends the process."""

    def __init__(self) -> None:
        # -P keeps a `bot/` or `games/` in the current folder from being imported. In its own
        # process group, Ctrl-C reaches only the bot, which drains first.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,
        )
        assert self._process.stdin and self._process.stdout
        self._calls, self._replies = self._process.stdin, self._process.stdout

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, read: Callable[..., _R], *arguments: Any) -> _R:
        try:
            pickle.dump((read, arguments), self._calls)
            self._calls.flush()
            result: _R | Exception = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            if (status := self._process.wait()) in _TOO_SLOW:
                raise InputError(f"That takes too long to read. {_INSTEAD}") from None
            raise ChildProcessError(f"The reader process ended with status {status}.") from None
        if isinstance(result, MemoryError):
            self.close()
            raise InputError(f"That takes too much memory to read. {_INSTEAD}")
        if isinstance(result, Exception):
            raise result
        return result

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._calls.close()


class _ReplyPickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """An error's own constructor may want more than the sentence that it keeps."""
        if isinstance(value, InputError):
            kind = NothingFoundError if isinstance(value, NothingFoundError) else InputError
            return kind, (str(value),)
        return NotImplemented


def _serve() -> None:
    calls, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    with suppress(ValueError, OSError):  # macOS does not limit memory; the time limit remains.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    with suppress(EOFError, BrokenPipeError):  # The bot has gone.
        while True:
            _ReplyPickler(replies).dump(_within_limits(*pickle.load(calls)))
            replies.flush()


def _within_limits(read: Callable[..., object], arguments: tuple[object, ...]) -> object:
    # These signals have no handler, so they end the process even inside a regular expression.
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    signal.setitimer(signal.ITIMER_REAL, _CLOCK_SECONDS)
    try:
        return read(*arguments)
    except (InputError, MemoryError) as error:
        return error
    except Exception:
        return RuntimeError(f"The reader failed.\n{traceback.format_exc()}")
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)


if __name__ == "__main__":
    _serve()
