"""A whole show with no Discord.

Each choice of sources has a database of its own, so any of them can be resumed. What they share,
the links and the viewers' totals, is brought into the one that goes on air.
"""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

import typer

from bot.core.app import App
from bot.core.fair_queue import BACKGROUND
from bot.core.posts import Post
from bot.core.settings import Settings
from bot.core.storage.database import Connection, Database, open_to_serve
from bot.features import load_features
from bot.features.pool.service.pool_stocker import PoolStocker
from bot.features.shows.pages.director import Director
from bot.features.shows.pages.scene import scene
from bot.features.shows.pages.server import links
from bot.features.shows.rules import Show, Total
from bot.features.shows.service import local_shows, shows, stage
from bot.features.shows.service.local_shows import GUILD
from bot.features.shows.terminal.sources import Source, choose_games, identity, whereabouts
from games.errors import InputError, ServiceError
from games.game import Game
from workers.jobs import ScoreJob, Workers

_DEFAULT_PORT = 8750
_KEYS_FILE = "show-keys.txt"
_NO_ENGINE = (
    "Stockfish is missing. The show works, but its review has no better moves, and finds mistakes "
    "only in games that carry evals. Install Stockfish, or set STOCKFISH_PATH. With REDIS_URL, do "
    "that where each worker runs."
)


@dataclass(frozen=True)
class Request:
    sources: Sequence[Source]
    games: int | None = None
    twitch: str | None = None
    delay: int = 0
    port: int | None = None
    restart: bool = False


async def run_show(settings: Settings, request: Request) -> None:
    """Nothing stored is changed until the games are in hand and the port is ours."""
    channel, delay = shows.twitch_channel(request.twitch), shows.checked_delay(request.delay)
    port = request.port or settings.guesselo_show_port or _DEFAULT_PORT
    settings = settings.model_copy(update={"guesselo_show_port": port, "guesselo_fill_pool": False})
    bookmark = settings.database.with_name(f"show-{whereabouts(request.sources)}.last")
    path, restart = _show_to_open(request, bookmark)
    with open_to_serve(path, load_features()) as database:
        earlier, games = database.run_now(local_shows.begun), list[Game]()
        keys = _keys(path.with_name(_KEYS_FILE), earlier)
        if restart or not earlier:
            played = database.run_now(local_shows.played)
            games, tally = choose_games(settings, request.sources, request.games, played)
            print(f"{tally} Getting the first one ready…", flush=True)
        else:
            channel = channel or earlier.twitch
        carried = list(_totals_elsewhere(path, channel)) if channel else []
        app, stopping = App(settings, database, _deliver_nowhere), asyncio.Event()
        for each in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(each, stopping.set)
        app.part(Director).is_getting_ready = True
        async with _telling_of_no_engine(app.jobs.workers), app.running():
            job = ScoreJob(game=games[0], card=False) if games else None
            first = (await app.jobs.score(job, BACKGROUND)).report if job else None

            def go_on_air(db: Connection) -> Show:
                if first:
                    local_shows.start(db, games, first, app.clock())
                if channel:
                    local_shows.carry_in(db, channel, carried)
                shows.set_keys(db, GUILD, *keys)
                return local_shows.go_on_air(db, channel, delay)

            if stopping.is_set():
                return
            # This also wakes the stocker, which scores the other games ahead.
            show = await app.part(PoolStocker).with_a_game(lambda: app.run(go_on_air))
            app.part(Director).be_ready()
            _keep(path.with_name(_KEYS_FILE), keys)
            _keep(bookmark, [path.name])
            if not games:
                print(await app.run(_where_it_stands, show))
            overlay, host = links(settings, show)
            print(f"Overlay, for an OBS browser source of 1920 x 1080: {overlay}")
            print(f"Your controls (keep this link off the stream): {host}", flush=True)
            await stopping.wait()


@asynccontextmanager
async def _telling_of_no_engine(workers: Workers) -> AsyncIterator[None]:
    async def tell() -> None:
        while not workers.lacks_engine:  # noqa: ASYNC110 - Celery's come at any time.
            await asyncio.sleep(1)
        print(_NO_ENGINE, file=sys.stderr)

    telling = asyncio.create_task(tell())
    try:
        yield
    finally:
        telling.cancel()


def _show_to_open(request: Request, bookmark: Path) -> tuple[Path, bool]:
    """Its database, and whether to start it over. `bookmark` names the one last on air."""
    path = bookmark.with_name(f"show-{identity(request.sources)}.sqlite3")
    kept = bookmark.read_text(errors="replace").split() if bookmark.exists() else []
    last = path.with_name(kept[0]) if kept else path
    if last != path and not _may_discard(last, "The PGN file has changed since this show began"):
        return last, False
    return path, request.restart and _may_discard(path, "--restart starts a new show")


def _may_discard(path: Path, cause: str) -> bool:
    """No flag answers for the host, since Up and Enter after a crash would repeat it."""
    if not path.exists():
        return True
    with open_to_serve(path, load_features()) as database:
        round_ = database.run_now(local_shows.unfinished)
    if round_ is None:
        return True
    print(
        f"{cause}, but the last one is unfinished, at game {round_.position} of "
        f"{round_.options.rounds}, and has guesses."
    )
    if not (sys.stdin and sys.stdin.isatty()):
        print("It is kept. To discard it, press End on your controls and run this again.")
        return False
    return typer.confirm("Discard it and start over?", default=False)


def _keys(file: Path, earlier: Show | None) -> tuple[str, str]:
    """The overlay's and the host's. Until any are kept, a show that has its own sets them."""
    kept = file.read_text(errors="replace").split() if file.exists() else []
    if len(kept) != 2:
        kept = (
            [earlier.overlay_key, earlier.host_key]
            if earlier and not file.exists()
            else [shows.new_key(), shows.new_key()]
        )
    return kept[0], kept[1]


def _keep(file: Path, lines: Sequence[str]) -> None:
    draft = file.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text("\n".join(lines) + "\n")
    draft.replace(file)


def _totals_elsewhere(own: Path, channel: str) -> Iterator[Total]:
    """Oldest show first, so that a viewer's latest name comes last."""
    others = set(own.parent.glob("show-*.sqlite3")) - {own}
    for path in sorted(others, key=lambda each: each.stat().st_mtime):
        try:
            with closing(Database(path)) as database:
                yield from database.run_now(local_shows.viewer_totals, channel)
        except (InputError, ServiceError) as error:
            print(f"Viewers' totals leave out an earlier show: {error}", file=sys.stderr)


def _where_it_stands(db: Connection, show: Show) -> str:
    now = scene(stage.on_air(db, show.overlay_key, as_host=False))
    if now["live"]:
        return f"Resuming this show at game {now.get('position', 1)}. --restart starts it over."
    score = ", ".join(f"{side['name']} {side['points']}" for side in now["score"])
    return f"This show has finished{score and ': '}{score}. For a new one, add --restart."


async def _deliver_nowhere(post: Post, is_retry: bool) -> None:
    """The pages follow the database by themselves, and there is no channel to tell."""
