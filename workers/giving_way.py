"""Lets work that nobody waits for share a process's engines without slowing the rest."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from games.game import Game
from workers.engine import Engines, Search
from workers.uci import Query

# In all, for one job. Someone may have begun to wait for it after all.
_LONGEST_WAIT = 5


class Traffic:
    """Counts the jobs that people are waiting for."""

    def __init__(self) -> None:
        self._changed, self._jobs = threading.Condition(), 0

    @contextmanager
    def urgent_job(self) -> Iterator[None]:
        with self._changed:
            self._jobs += 1
        try:
            yield
        finally:
            with self._changed:
                self._jobs -= 1
                self._changed.notify_all()

    def wait_until_clear(self, at_most: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._jobs, at_most)


class SpareEngines:
    """One job's use of the engines. It leaves one free, and pauses while there is traffic."""

    def __init__(self, engines: Engines, size: int, traffic: Traffic) -> None:
        self._engines, self._traffic = engines, traffic
        self._at_once, self._patience = max(1, size - 1), float(_LONGEST_WAIT)

    @property
    def name(self) -> str:
        return self._engines.name

    def wait(self) -> None:
        began = time.monotonic()
        self._traffic.wait_until_clear(max(0, self._patience))
        self._patience -= time.monotonic() - began

    def search(self, game: Game, chunks: Sequence[Sequence[Query]], deadline: float) -> Search:
        whole = Search()
        for first in range(0, len(chunks), self._at_once):
            self.wait()
            whole.add(self._engines.search(game, chunks[first : first + self._at_once], deadline))
        return whole
