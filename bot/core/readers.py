"""Where input is read. A member's input never runs in the bot's own process."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Protocol, TypeVar, TypeVarTuple

from bot.core.fair_queue import Admission, FairQueue
from bot.core.reader_process import ReaderProcess
from games.errors import InputError, ServiceError

log = logging.getLogger(__name__)
_PROCESSES, _MOST_TRIES = 2, 3
_TEXTS_IN_MEMORY = 3
_R = TypeVar("_R")
_Arguments = TypeVarTuple("_Arguments")


class Reader(Protocol):
    """Calls `read`, a top-level function of a module that is quick to import."""

    async def __call__(self, read: Callable[[*_Arguments], _R], *arguments: *_Arguments) -> _R: ...


async def trusting_reader(read: Callable[[*_Arguments], _R], *arguments: *_Arguments) -> _R:
    """For the operator's own input, in a terminal: no limits."""
    return await asyncio.to_thread(read, *arguments)


class ReaderPool:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        # One turn a member, so that nobody's slow files hold every process.
        self._queue = FairQueue(lambda: _PROCESSES, turns_each=1)
        self._room_for_text = FairQueue(lambda: _TEXTS_IN_MEMORY, turns_each=1)
        self._threads = ThreadPoolExecutor(_PROCESSES, "reader")
        self._idle: list[ReaderProcess] = []
        self._busy: set[ReaderProcess] = set()
        self._is_closed = False

    def reader_for(self, member: int) -> Reader:
        """It works only while the member has a request admitted."""

        async def reader(read: Callable[[*_Arguments], _R], *arguments: *_Arguments) -> _R:
            if member not in self._admission:
                raise RuntimeError("A member's input was read before it was admitted.")
            async with self._queue.turn(member):
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._threads, self._call, read, arguments)

        return reader

    @asynccontextmanager
    async def reading_for(self, member: int) -> AsyncIterator[Reader]:
        """Goes around all use of a file's text, so that few are in memory however many wait.

        The caller keeps no text in a variable: a refusal would hold on to its frame.
        """
        plain, has_room = self.reader_for(member), False

        async def reader(read: Callable[[*_Arguments], _R], *arguments: *_Arguments) -> _R:
            nonlocal has_room
            if not has_room:
                await stack.enter_async_context(self._room_for_text.turn(member))
                has_room = True
            return await plain(read, *arguments)

        async with AsyncExitStack() as stack:
            try:
                yield reader
            except (InputError, ServiceError) as refusal:
                # Its frames hold the text, and each other, until the next full collection.
                _drop_frames(refusal)
                raise

    async def warm_up(self, read: Callable[[], object]) -> None:
        """Starts one process, and has it import what `read` needs."""
        await asyncio.get_running_loop().run_in_executor(self._threads, self._call, read, ())

    def close(self) -> None:
        self._is_closed = True
        for process in list(self._busy):
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().close()

    def _call(self, read: Callable[..., _R], arguments: tuple[object, ...]) -> _R:
        """A process may be killed from outside, as when the machine is short of memory."""
        for _ in range(_MOST_TRIES):
            try:
                return self._call_once(read, arguments)
            except ChildProcessError as error:
                if self._is_closed:
                    break
                log.warning("%s", error)
        raise ServiceError("I could not read that just now. Send it again.")

    def _call_once(self, read: Callable[..., _R], arguments: tuple[object, ...]) -> _R:
        process = self._take()
        self._busy.add(process)
        try:
            return process.call(read, *arguments)
        finally:
            self._busy.discard(process)
            if process.is_alive:
                self._idle.append(process)
            else:
                process.close()

    def _take(self) -> ReaderProcess:
        try:
            while not (process := self._idle.pop()).is_alive:
                process.close()
        except IndexError:
            return ReaderProcess()
        return process


def _drop_frames(error: BaseException | None) -> None:
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__
