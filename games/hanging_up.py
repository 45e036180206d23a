"""Cuts a request off from another thread. A socket's own time-out starts again at every byte."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from weakref import WeakSet

import requests
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection

_CHECK_SECONDS = 0.1


class HangUpAdapter(HTTPAdapter):
    def __init__(self) -> None:
        super().__init__()
        self.has_hung_up = False
        self._connections: WeakSet[HTTPConnection] = WeakSet()
        self._responses: list[requests.Response] = []
        self._lock = threading.Lock()

    @contextmanager
    def hanging_up_when(self, is_time: Callable[[], bool]) -> Iterator[None]:
        """Whatever is being read then fails, or ends early. Replies are closed on leaving."""
        done, self.has_hung_up = threading.Event(), False

        def watch() -> None:
            # Again and again, since a connection that is still being made has no socket to cut.
            while not done.wait(_CHECK_SECONDS):
                if is_time():
                    self._hang_up()

        watcher = threading.Thread(target=watch, name="deadline", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
            while self._responses:
                self._responses.pop().close()

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        pool.ConnectionCls = partial(self._connection, type(pool).ConnectionCls)
        return pool

    def build_response(self, *arguments: Any, **options: Any) -> requests.Response:
        self._responses.append(super().build_response(*arguments, **options))
        return self._responses[-1]

    def _connection(self, kind: type[HTTPConnection], **options: Any) -> HTTPConnection:
        connection = kind(**options)
        with self._lock:
            self._connections.add(connection)
        return connection

    def _hang_up(self) -> None:
        self.has_hung_up = True
        with self._lock:
            sockets = [each.sock for each in self._connections]
        for each in filter(None, sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        # A reply that will close its connection has taken the socket from it.
        for response in self._responses:
            with suppress(OSError, RuntimeError, ValueError):
                response.raw.shutdown()
