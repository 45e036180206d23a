"""A whole show from a file. It has a database of its own, so it resumes after a restart."""

import asyncio
import hashlib
import signal
from pathlib import Path

from bot.app import App
from bot.cli.importing import import_file
from bot.rounds.options import MOST_ROUNDS, Options
from bot.rounds.posts import Post
from bot.service import shows
from bot.settings import load_settings
from bot.show.server import links
from bot.storage.database import open_to_serve

_GUILD = 1
_DEFAULT_PORT = 8750


async def run_show(
    file: Path, twitch: str | None, delay: int, port: int | None, *, restart: bool
) -> None:
    settings, channel = load_settings(), shows.twitch_channel(twitch)
    port = port or settings.guesselo_show_port or _DEFAULT_PORT
    settings = settings.model_copy(update={"guesselo_show_port": port, "guesselo_fill_pool": False})
    delay = delay if channel else 0
    with open_to_serve(settings.database.with_name(f"show-{_digest(file)}.sqlite3")) as database:
        show = database.run_now(shows.resume_or_clear, _GUILD, restart=restart)
        tally = None if show else import_file(database, file, _GUILD, MOST_ROUNDS)
        print(
            f"{tally} Getting the first one ready…" if tally else "Resuming this file's show.",
            flush=True,
        )
        app, stopping = App(settings, database, _deliver_nowhere), asyncio.Event()
        for each in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(each, stopping.set)
        async with app.running():
            if show:
                await app.run(shows.set_twitch, _GUILD, channel, delay)
            else:
                options = Options(rounds=tally.added if tally else 1)
                show = await app.director.start(_GUILD, None, None, options, channel, delay)
            overlay, host = links(settings, show)
            print(f"Overlay, for an OBS browser source of 1920 x 1080: {overlay}")
            print(f"Your controls (keep this link off the stream): {host}", flush=True)
            await stopping.wait()


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, hashlib.sha256).hexdigest()[:12]


async def _deliver_nowhere(post: Post, is_retry: bool) -> None:
    """The pages follow the database by themselves, and there is no channel to tell."""
