"""`/healthz` and Prometheus's `/metrics`, on loopback only."""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from games.errors import InputError


def serve_health(port: int, checks: Callable[[], dict[str, bool]]) -> ThreadingHTTPServer:
    """Serves from a thread, so that it can report an event loop that is stuck."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path == "/metrics":
                self._send(200, CONTENT_TYPE_LATEST, generate_latest())
            elif self.path == "/healthz":
                results = checks()
                status = 200 if all(results.values()) else 503
                self._send(status, "application/json", json.dumps(results).encode())
            else:
                self.send_error(404)

        def _send(self, status: int, kind: str, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Probes would drown the log."""

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise InputError(f"GUESSELO_HEALTH_PORT {port} cannot be used: {error.strerror}.") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
