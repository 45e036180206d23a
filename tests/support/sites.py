"""A loopback stand-in for Lichess and Chess.com, with their quirks and their failures."""

import json
import math
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.support.samples import chesscom_json, lichess_json

INTERNAL_ERROR = {"code": 0, "message": "An internal error has occurred. Please contact us."}
CRAWLERS = re.compile("Googlebot|Bluesky|Discordbot|WhatsApp|curl|wget|python-requests|aiohttp")


class Reply(NamedTuple):
    """A status other than 200. Without a JSON body it comes as a web page."""

    status: int
    body: dict | None = None
    location: str | None = None


class FakeSites:
    def __init__(self):
        self.games, self.users, self.pgns, self.arenas, self.archives = {}, {}, {}, {}, {}
        self.requests = []
        self.private_studies, self.closed_members = set(), set()
        self.renamed = {}  # On Chess.com, by the old name.
        self.unindexed = set()  # Games that the search index behind `perfType` lacks.
        self.look_ups_left = math.inf  # Of the daily quota for /api/user.
        self.tokens = {}  # Those that Lichess knows, each with its scopes. Empty: it takes any.
        # What goes wrong with the next requests: a status, a `Reply`, "html", "half", "silence",
        # "drop", "drip" (a byte at a time), "drip body", or a dict in place of the answer.
        self.faults = []
        self.stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.sites = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, game, **changes):
        self.games[game.lichess_id] = lichess_json(game, **changes)
        return f"https://lichess.org/{game.lichess_id}"

    def add_chesscom(self, game, number, **changes):
        """Puts a game in both players' archives, which their ratings are then read from."""
        entry = chesscom_json(game, number, **changes)
        for player in (game.white, game.black):
            self.archives.setdefault(player.name.lower(), []).append(entry)
        return entry["url"]

    def close(self):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path, query, token=None):
        """A dict is JSON, a list is NDJSON, a string is PGN, and None is a 404."""

        def trimmed(game):
            off = [
                key
                for key, flag in (("clocks", "clocks"), ("analysis", "evals"))
                if query.get(flag, "").lower() not in ("true", "1")
            ]
            return {key: value for key, value in game.items() if key not in off}

        if found := re.fullmatch(r"/pub/player/([^/]+)(.*)", path):
            name = self.renamed.get(found[1].lower(), found[1].lower())
            if name != found[1]:
                return Reply(301, {}, f"https://api.chess.com/pub/player/{name}{found[2]}")
            return self._chesscom(*found.groups())
        if re.fullmatch(r"/pub/(country/[A-Z]{2}/players|titled/[A-Z]+)", path):
            return {"players": list(self.archives)}
        if token and self.tokens and token not in self.tokens:
            return Reply(401, {"error": "No such token"})
        if path.startswith("/api/broadcast/round/"):
            if not token:
                return Reply(401, {"error": "Login required"})
            if self.tokens and "study:read" not in self.tokens[token]:
                return Reply(403, {"error": "Missing scope: study:read"})
        if (found := re.match(r"/api/study/(\w{8})", path)) and found[1] in self.private_studies:
            return Reply(401)
        if found := re.fullmatch(r"/game/export/(\w{8})", path):
            return self.games.get(found[1])
        if found := re.fullmatch(r"/api/user/(.+)", path):
            self.look_ups_left -= 1
            return Reply(429) if self.look_ups_left < 0 else self.users.get(found[1].lower())
        if found := re.fullmatch(r"/api/games/user/(.+)", path):
            own = [
                trimmed(game)
                for game in reversed(self.games.values())
                if any(
                    side["user"]["id"] == found[1].lower() and query.get("color", color) == color
                    for color, side in game["players"].items()
                )
                and game["perf"] in query.get("perfType", game["perf"]).split(",")
                and game["createdAt"] <= int(query.get("until", game["createdAt"]))
                and (game["rated"] or "rated" not in query)
            ]
            if "perfType" in query:  # The index also repeats games.
                own = [game for game in own[:1] + own if game["id"] not in self.unindexed]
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
            games = self.arenas.get(found[1])
            return games and [trimmed(game) for game in games]
        return self.pgns.get(path)

    def _chesscom(self, name, rest):
        if name not in self.archives:
            return Reply(404, {"code": 0, "message": f'User "{name}" not found.'})
        months, stats, spelt = {}, {}, name
        for entry in self.archives[name]:
            month = time.strftime("%Y/%m", time.gmtime(entry.get("end_time", 1793700600)))
            months.setdefault(f"/games/{month}", []).append(entry)
            for side in (entry.get("white"), entry.get("black")):
                if side and side["username"].lower() == name and entry["rated"]:
                    spelt = side["username"]
                    pool = stats.setdefault(
                        f"chess_{entry['time_class']}", {"record": {"win": 0, "loss": 0, "draw": 0}}
                    )
                    pool["last"] = {"rating": side["rating"], "date": entry["end_time"], "rd": 60}
                    outcome = {"win": "win", "agreed": "draw"}.get(side["result"], "loss")
                    pool["record"][outcome] += 1
        status = "closed:fair_play_violations" if name in self.closed_members else "basic"
        base = f"https://api.chess.com/pub/player/{name}"
        return {
            "": {
                "username": name,
                "url": f"https://www.chess.com/member/{spelt}",
                "status": status,
            },
            "/stats": stats | {"fide": 0, "tactics": {"highest": {"rating": 1015}}},
            "/games/archives": {"archives": [base + month for month in sorted(months)]},
            **{month: {"games": games} for month, games in months.items()},
        }.get(rest)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sites, url = self.server.sites, urlsplit(self.path)
        sites.requests.append(url.path)
        fault = sites.faults.pop(0) if sites.faults else None
        if fault == "silence":
            sites.stopped.wait(20)
        if fault in ("drip", "drip body"):
            self._drip(in_body=fault == "drip body")
        if fault in ("silence", "drop", "drip", "drip body"):
            return
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        content = sites.answer(url.path, dict(parse_qsl(url.query)), token)
        agent = self.headers.get("User-Agent", "")
        if content is None or "guesselo/" not in agent or CRAWLERS.search(agent):
            content = Reply(404)
        if fault not in (None, "half"):
            content = (
                Reply(200) if fault == "html" else Reply(fault) if type(fault) is int else fault
            )
        status, content, moved = content if isinstance(content, Reply) else Reply(200, content)
        if content is None:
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
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        if fault == 302 or moved:
            self.send_header("Location", moved or f"{sites.url}/elsewhere")
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if fault == "half" else data)

    def _drip(self, in_body):
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + (b"\r\n" if in_body else b"Padding: "))
        with suppress(OSError):
            while not self.server.sites.stopped.wait(0.02):
                self.wfile.write(b" ")

    def log_message(self, *_):
        pass
