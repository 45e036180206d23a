"""A deadline on each whole reply from Redis. A socket's own time-out starts again at every byte."""

import time
from typing import Any

import redis

_TIME_OUTS_A_REPLY = 3


class _Socket:
    """Fails a read that begins after `deadline`, as one that timed out does."""

    def __init__(self, socket: Any) -> None:
        self._socket = socket
        self.deadline: float | None = None

    def __getattr__(self, name: str) -> Any:
        is_late = self.deadline is not None and time.monotonic() > self.deadline
        if is_late and name in ("recv", "recv_into"):
            raise TimeoutError("The whole reply took too long.")
        return getattr(self._socket, name)


class Connection(redis.Connection):
    def _connect(self) -> _Socket:
        return _Socket(super()._connect())  # type: ignore[no-untyped-call]

    def read_response(self, *arguments: Any, **options: Any) -> Any:
        socket: Any = self._sock
        if not (socket and self.socket_timeout):
            return super().read_response(*arguments, **options)
        socket.deadline = time.monotonic() + _TIME_OUTS_A_REPLY * self.socket_timeout
        try:
            return super().read_response(*arguments, **options)
        finally:
            socket.deadline = None


class SSLConnection(Connection, redis.SSLConnection):
    pass


def with_deadline(pool: redis.ConnectionPool) -> redis.ConnectionPool:
    kinds: dict[type, Any] = {redis.Connection: Connection, redis.SSLConnection: SSLConnection}
    pool.connection_class = kinds.get(pool.connection_class, pool.connection_class)
    return pool
