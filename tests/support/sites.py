"""A loopback stand-in for Lichess and Chess.com, with their quirks and their failures."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.samples import lichess_json


class FakeSites:
    def __init__(self):
        self.games, self.users, self.pgns, self.arenas, self.archives = {}, {}, {}, {}, {}
        self.requests = []
        # What goes wrong with the next requests: a status, "html", "half", "silence" or "drop".
        self.faults = []
        self.stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.sites = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, game, **changes):
        self.games[game.lichess_id] = lichess_json(game, **changes)
        return f"https://lichess.org/{game.lichess_id}"

    def close(self):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path, query):
        """A dict is JSON, a list is NDJSON, a string is PGN, and None is a 404."""

        def trimmed(game):
            off = [
                key
                for key, flag in (("clocks", "clocks"), ("analysis", "evals"))
                if query.get(flag, "").lower() not in ("true", "1")
            ]
            return {key: value for key, value in game.items() if key not in off}

        if found := re.fullmatch(r"/game/export/(\w{8})", path):
            return self.games.get(found[1])
        if found := re.fullmatch(r"/api/user/(.+)", path):
            return self.users.get(found[1].lower())
        if found := re.fullmatch(r"/api/games/user/(.+)", path):
            own = [
                trimmed(game)
                for game in reversed(self.games.values())
                if any(
                    side["user"]["id"] == found[1].lower() and query.get("color", color) == color
                    for color, side in game["players"].items()
                )
                and query.get("perfType", game["perf"]) == game["perf"]
            ]
            return own[: int(query["max"])] if found[1].lower() in self.users else None
        if path == "/api/tournament":
            finished = [
                {
                    "id": arena,
                    "rated": True,
                    "variant": {"key": "standard"},
                    "perf": {"key": "blitz"},
                }
                for arena in self.arenas
            ]
            return {"created": [], "started": [], "finished": finished}
        if found := re.fullmatch(r"/api/tournament/(\w+)/games", path):
            return [trimmed(game) for game in self.arenas[found[1]]]
        if found := re.fullmatch(r"/pub/player/([^/A-Z]+)/games/(archives|2026/11)", path):
            if found[1] not in self.archives:
                return None
            if found[2] == "archives":
                return {"archives": [f"https://api.chess.com/pub/player/{found[1]}/games/2026/11"]}
            return {"games": self.archives[found[1]]}
        return self.pgns.get(path)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sites, url = self.server.sites, urlsplit(self.path)
        sites.requests.append(url.path)
        fault = sites.faults.pop(0) if sites.faults else None
        if fault == "silence":
            sites.stopped.wait(20)
        if fault in ("silence", "drop"):
            return
        content = sites.answer(url.path, dict(parse_qsl(url.query)))
        if content is None or "guesselo/" not in self.headers.get("User-Agent", ""):
            fault = fault or 404
        if fault and fault != "half":
            kind, body = "text/html", "<!doctype html><h1>Oops</h1>"
        elif isinstance(content, str):
            kind, body = "application/x-chess-pgn", content
        elif isinstance(content, list):
            kind, body = (
                "application/x-ndjson",
                "".join(json.dumps(each) + "\n" for each in content),
            )
        else:
            kind, body = "application/json", json.dumps(content)
        data = body.encode()
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        if fault == 302:
            self.send_header("Location", f"{sites.url}/elsewhere")
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if fault == "half" else data)

    def log_message(self, *_):
        pass
