"""Stockfish processes: found, bounded by nodes and time, replaced when they fail, always reaped."""

import logging
import shutil
import threading
import time
from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from games.game import Game
from workers.uci import Query, UciEngine, Verdict

log = logging.getLogger(__name__)
_USUAL_FOLDERS = "/usr/games:/usr/local/games:/usr/local/bin:/opt/homebrew/bin:/opt/local/bin"
# A review comes right after its card and repeats its searches. This holds about ten games'.
_REMEMBERED_CHUNKS = 400


def find_stockfish(configured: str | None) -> str | None:
    if configured:
        return shutil.which(configured)
    return shutil.which("stockfish") or shutil.which("stockfish", path=_USUAL_FOLDERS)


@dataclass
class Search:
    """One that is not complete must not be cached."""

    verdicts: dict[Query, Verdict] = field(default_factory=dict)
    out_of_time: bool = False
    failed: bool = False

    def add(self, other: "Search") -> None:
        self.verdicts |= other.verdicts
        self.out_of_time |= other.out_of_time
        self.failed |= other.failed


class Engines:
    """Up to `size` single-threaded engines, started when first needed and shared by all jobs."""

    def __init__(self, path: str, size: int, patience: float = 10) -> None:
        self.name = "Stockfish"
        self._path, self._patience = path, patience
        self._threads = ThreadPoolExecutor(size, "engine")
        self._idle: list[UciEngine] = []
        self._closed = threading.Event()
        self._remembered: dict[Hashable, Search] = {}
        self._remembering = threading.Lock()

    def start(self) -> None:
        """Has one engine ready. If it fails to start, a search finds that out for itself."""
        with suppress(OSError):
            self._idle.append(self._take())

    def search(self, game: Game, chunks: Sequence[Sequence[Query]], deadline: float) -> Search:
        """Each chunk starts from a clear hash, so any engine gives the same result."""
        whole = Search()
        for part in self._threads.map(lambda each: self._recalled(game, each, deadline), chunks):
            whole.add(part)
        return whole

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown()
        while self._idle:
            self._idle.pop().close()

    def _recalled(self, game: Game, queries: Sequence[Query], deadline: float) -> Search:
        key = (game.start_fen, game.chess960, *queries)
        found = self._remembered.get(key) or self._chunk(game, queries, deadline)
        if not (found.failed or found.out_of_time):
            with self._remembering:
                self._remembered[key] = found
                if len(self._remembered) > _REMEMBERED_CHUNKS:
                    del self._remembered[next(iter(self._remembered))]
        return found

    def _chunk(self, game: Game, queries: Sequence[Query], deadline: float) -> Search:
        for _attempt in range(2):
            if self._is_late(deadline):
                return Search(out_of_time=True)
            engine = None
            try:
                engine = self._take()
                found = self._walk(engine, game, queries, deadline)
                self._idle.append(engine)
                engine = None
            except OSError as error:
                log.warning("The engine failed: %r", error)
                if isinstance(error, TimeoutError):
                    break
            else:
                return found
            finally:
                if engine:
                    engine.close()
        return Search(failed=True)

    def _is_late(self, deadline: float) -> bool:
        return time.perf_counter() > deadline or self._closed.is_set()

    def _take(self) -> UciEngine:
        try:
            return self._idle.pop()
        except IndexError:
            engine = UciEngine(self._path, self._patience)
        self.name = engine.name
        return engine

    def _walk(
        self, engine: UciEngine, game: Game, queries: Sequence[Query], deadline: float
    ) -> Search:
        found = Search()
        engine.clear_hash(game)
        for query in queries:
            if self._is_late(deadline):
                found.out_of_time = True
                break
            found.verdicts[query] = engine.search(game, query)
        return found
