"""A Redis that answers one byte at a time, for ever."""

import socketserver
import threading
from contextlib import suppress

import pytest

from workers.broker import celery_app
from workers.celery_roll import REDIS_ERRORS, call_roll


@pytest.fixture
def dripping():
    done = threading.Event()

    class Drip(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.request.recv(1000)
                self.request.sendall(b"$100000\r\n")
                for _ in range(1000):  # Then it hangs up, which is no time-out.
                    if not done.wait(0.01):
                        self.request.sendall(b"x")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Drip) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"redis://127.0.0.1:{server.server_address[1]}/0"
        done.set()
        server.shutdown()


@pytest.mark.parametrize("ask", [call_roll, lambda app: app.backend.client.get("a")])
def test_a_request_is_given_up(dripping, ask):
    with pytest.raises(REDIS_ERRORS, match="Timeout"):
        ask(celery_app(dripping, socket_timeout=0.2))
