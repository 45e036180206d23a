"""Serves the overlay and the host's page. All their links are relative, for reverse proxies."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import chess
import chess.svg
from aiohttp import web
from aiohttp.typedefs import Handler

from bot.core.settings import Settings
from bot.core.waiting import until_set
from bot.features.rounds.service.round_input import parse_guess
from bot.features.shows.pages.director import Director
from bot.features.shows.rules import Show
from bot.features.shows.service.shows import UnknownKeyError
from games.errors import InputError, ServiceError
from workers.drawing.fonts import INTER
from workers.jobs import Workers

_STATIC = Path(__file__).parent / "static"
# The pages take three times as long a silence for a lost server.
_KEEP_ALIVE_SECONDS = 4
_MOST_BYTES = 1024
_DIRECTOR = web.AppKey("director", Director)
_WORKERS = web.AppKey[Workers]("workers")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def links(settings: Settings, show: Show) -> tuple[str, str]:
    """The overlay's and the host's."""
    host = "127.0.0.1" if settings.guesselo_show_host == "0.0.0.0" else settings.guesselo_show_host
    base = settings.guesselo_show_url or f"http://{host}:{settings.guesselo_show_port}"
    return f"{base}/overlay/{show.overlay_key}", f"{base}/host/{show.host_key}"


@asynccontextmanager
async def serve_shows(
    settings: Settings, director: Director, workers: Workers
) -> AsyncIterator[None]:
    """Serves nothing unless a port is set."""
    port = settings.guesselo_show_port
    if port is None:
        yield
        return
    app = web.Application(middlewares=[_errors], client_max_size=_MOST_BYTES)
    app[_DIRECTOR], app[_WORKERS] = director, workers
    app.on_response_prepare.append(_add_headers)
    app.add_routes(
        [
            web.get("/{page:overlay|host}/{key}", _page),
            web.get("/{page:overlay|host}/{key}/events", _events),
            web.post("/host/{key}/{action}", _act),
            web.get("/pieces/{color:[wb]}{piece:[pnbrqk]}.svg", _piece),
            web.get("/fonts/Inter.ttf", _font),
            web.static("/static", _STATIC),
        ]
    )
    # An access log would hold the keys.
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.guesselo_show_host, port).start()
        except OSError as error:
            raise InputError(
                f"The show server cannot listen on port {port}: {error.strerror}."
            ) from None
        yield
    finally:
        await runner.cleanup()


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if request.path.startswith(("/pieces/", "/fonts/")):
        response.headers["Cache-Control"] = "max-age=86400"


@web.middleware
async def _errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPRequestEntityTooLarge:
        text = f"That is too long: the limit is {_MOST_BYTES:,} bytes. A guess is just a number."
        return web.Response(status=413, text=text)
    except UnknownKeyError as error:
        return web.Response(status=404, text=str(error))
    except InputError as error:
        return web.Response(status=409, text=str(error))
    except ServiceError as error:
        return web.Response(status=503, text=str(error))


async def _scene(request: web.Request) -> dict[str, object]:
    as_host = request.match_info["page"] == "host"
    scene = await request.app[_DIRECTOR].scene(request.match_info["key"], as_host=as_host)
    return scene | {"lacksEngine": request.app[_WORKERS].lacks_engine} if as_host else scene


async def _page(request: web.Request) -> web.StreamResponse:
    """An error's text would go out on stream, so the overlay comes anyway, and stays clear."""
    page, status = request.match_info["page"], 200
    try:
        await _scene(request)
    except (InputError, ServiceError) as error:
        if page == "host":
            raise
        status = 404 if isinstance(error, UnknownKeyError) else 503
    return web.FileResponse(_STATIC / f"{page}.html", status=status)


async def _events(request: web.Request) -> web.StreamResponse:
    """Server-sent events. Each is the whole scene, so a page that reconnects has missed nothing."""
    director = request.app[_DIRECTOR]
    changed, scene, sent, due = director.changed, await _scene(request), None, 0.0
    stream = web.StreamResponse(
        headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    )
    await stream.prepare(request)
    with suppress(InputError, ServiceError, ConnectionError):
        while True:
            if scene != sent or time.monotonic() >= due:
                message = json.dumps(scene | {"now": director.clock()})
                await stream.write(f"data: {message}\n\n".encode())
                sent, due = scene, time.monotonic() + _KEEP_ALIVE_SECONDS
            await until_set(changed, due - time.monotonic())
            changed = director.changed
            scene = await _scene(request)
    return stream


async def _act(request: web.Request) -> web.StreamResponse:
    action = request.match_info["action"]
    try:
        body = await request.json()
        round_id, value = int(body["round"]), body.get("value", 0)
        value = parse_guess(str(value)) if action == "guess" else int(value)
    except (ValueError, TypeError, KeyError, OverflowError):
        raise web.HTTPBadRequest(text="Send JSON with a round and a value.") from None
    # If the host's connection drops now, the act is still stored, so the pages must still hear.
    director = request.app[_DIRECTOR]
    await asyncio.shield(director.act(request.match_info["key"], round_id, action, value))
    return web.Response(status=204)


async def _font(request: web.Request) -> web.StreamResponse:
    return web.FileResponse(INTER, headers={"Content-Type": "font/ttf"})


async def _piece(request: web.Request) -> web.StreamResponse:
    symbol = request.match_info["piece"]
    piece = chess.Piece.from_symbol(
        symbol.upper() if request.match_info["color"] == "w" else symbol
    )
    return web.Response(text=str(chess.svg.piece(piece)), content_type="image/svg+xml")
