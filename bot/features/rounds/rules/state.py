"""The states of a round, and which may follow which."""

from enum import StrEnum


class State(StrEnum):
    OPEN = "open"
    # Guessing has closed, and the answer waits for the host.
    LOCKED = "locked"
    REVEALED = "revealed"
    CANCELLED = "cancelled"
    # Revealed, and then taken off the boards.
    VOID = "void"

    @property
    def in_play(self) -> bool:
        return self in (State.OPEN, State.LOCKED)

    def may_become(self, other: "State") -> bool:
        return other in _TRANSITIONS.get(self, ())


_TRANSITIONS = {
    State.OPEN: (State.LOCKED, State.REVEALED, State.CANCELLED),
    State.LOCKED: (State.REVEALED, State.CANCELLED),
    State.REVEALED: (State.VOID,),
}
