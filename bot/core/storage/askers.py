"""For whom a task is working, so that nothing more is stored once they ask to be forgotten."""

import itertools
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Asker:
    """`asked` is a `tick`."""

    member: int
    asked: int


_ASKER: ContextVar[Asker | None] = ContextVar("asker", default=None)
# Puts events in order. Unlike a clock, it never gives two the same number.
tick = itertools.count(1).__next__


def act_for(member: int, *, before_this_run: bool = False) -> None:
    """For the rest of this task, and in the tasks that it starts."""
    _ASKER.set(Asker(member, 0 if before_this_run else tick()))


def current() -> Asker | None:
    return _ASKER.get()
