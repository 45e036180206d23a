"""Turns at the workers: members in rotation, and background work only when nobody waits."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from games.errors import InputError

MAX_PER_MEMBER, MAX_PER_GUILD, MAX_IN_ALL = 3, 40, 400
BACKGROUND, PREFETCH = -1, -9


class Admission:
    """Counts the requests under way, and refuses those past a limit."""

    def __init__(self) -> None:
        self._members: Counter[int] = Counter()
        self._guilds: Counter[int | None] = Counter()

    def __contains__(self, member: int) -> bool:
        return member in self._members

    @contextmanager
    def admit(self, member: int, guild: int | None) -> Iterator[None]:
        if self._members[member] >= MAX_PER_MEMBER:
            raise InputError(
                f"You have {MAX_PER_MEMBER} requests waiting, the limit. Let them finish."
            )
        if guild and self._guilds[guild] >= MAX_PER_GUILD:
            raise InputError(
                f"This server has {MAX_PER_GUILD} requests waiting, the limit. Try again soon."
            )
        if self._members.total() >= MAX_IN_ALL:
            raise InputError("My queue is full just now. Try again in a minute.")
        self._members[member] += 1
        self._guilds[guild] += 1
        try:
            yield
        finally:
            # Counter's subtraction also drops the entries that reach zero.
            self._members -= Counter([member])
            self._guilds -= Counter([guild])


class FairQueue:
    def __init__(
        self,
        slots: Callable[[], int],
        turns_each: int = MAX_IN_ALL,
        cores: Callable[[], int] = lambda: 1,
    ) -> None:
        self._slots, self._turns_each, self._cores = slots, turns_each, cores
        self._running: Counter[int] = Counter()
        self._lines: dict[int, deque[asyncio.Future[None]]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._lines.values()))

    def place(self, member: int) -> int | None:
        """Where the member's first waiting job stands, counting from 1."""
        order = self._order()
        return order.index(member) + 1 if member in order else None

    @asynccontextmanager
    async def turn(self, member: int) -> AsyncIterator[None]:
        ticket = asyncio.get_running_loop().create_future()
        self._lines.setdefault(member, deque()).append(ticket)
        self._serve()
        try:
            await ticket
            yield
        finally:
            if not ticket.cancelled():
                self._running -= Counter([member])
                if member in self._lines:  # Behind those who came while this job ran.
                    self._lines[member] = self._lines.pop(member)
            self._serve()

    def _order(self) -> list[int]:
        """Members with the fewest jobs running come first; among them, the longest unserved."""
        ranks = {PREFETCH: 1, BACKGROUND: 2}
        return sorted(self._lines, key=lambda member: (ranks.get(member, 0), self._running[member]))

    def _may_start(self, member: int) -> bool:
        """A job cannot be interrupted, so work done ahead never takes the last free core."""
        if member == PREFETCH or (member == BACKGROUND and self._running[PREFETCH]):
            return self._running.total() < self._cores() - 1
        return self._running[member] < self._turns_each

    def _serve(self) -> None:
        while self._lines and self._running.total() < self._slots():
            member = next(filter(self._may_start, self._order()), None)
            if member is None:
                return
            line = self._lines.pop(member)
            ticket = line.popleft()
            if line:
                self._lines[member] = line
            if not ticket.cancelled():
                self._running[member] += 1
                ticket.set_result(None)
