"""The commands that run and look after an installation."""

from pathlib import Path
from typing import Annotated

import typer

from bot.features import load_features
from games.errors import InputError, ServiceError

commands = typer.Typer()


@commands.command()
def bot() -> None:
    """Run the Discord bot."""
    import asyncio

    from bot.core.logs import set_up_logging
    from bot.core.settings import load_settings
    from bot.discord.running import run_bot

    settings = load_settings()
    set_up_logging(settings)
    asyncio.run(run_bot(settings, load_features()))


@commands.command()
def worker(
    concurrency: Annotated[
        int | None, typer.Option(min=1, help="Jobs at once. Default: GUESSELO_CORES.")
    ] = None,
) -> None:
    """Run a Celery worker."""
    import socket
    import uuid

    from bot.celery import configured_app
    from bot.core.health import serve_health
    from bot.core.logs import set_up_logging
    from bot.core.settings import load_settings
    from workers.celery_roll import answers_roll_call
    from workers.celery_worker import run_worker

    settings = load_settings()
    app = configured_app(settings)
    set_up_logging(settings)
    name = f"{uuid.uuid4().hex[:8]}@{socket.gethostname()}"
    if port := settings.guesselo_health_port:
        serve_health(port, lambda: {"redis": answers_roll_call(app, name)})
    run_worker(app, concurrency, name)


@commands.command(name="compile")
def compile_ahead() -> None:
    """Compile the board code now, so that a bot or worker starts in seconds. Once per install."""
    from contextlib import closing

    from bot.core.settings import load_settings
    from workers.runner import JobRunner

    with closing(JobRunner(load_settings().scorer(engines=1))) as runner:
        runner.warm_up()
    print("Compiled.")


@commands.command()
def backup(
    file: Annotated[
        Path | None, typer.Argument(help="Default: a dated file in this folder.")
    ] = None,
) -> None:
    """Copy the database, even while the bot runs."""
    import time

    from bot.core.settings import load_settings
    from bot.core.storage.copies import back_up

    name = time.strftime("guesselo-%Y%m%d-%H%M%S.sqlite3")
    target = file / name if file and file.is_dir() else file or Path(name)
    back_up(load_settings().database, target)
    print(f"Wrote {target}")


@commands.command()
def doctor(
    live: Annotated[
        bool,
        typer.Option(
            "--live", help="Also read a game and a user from Lichess and Chess.com. Posts nothing."
        ),
    ] = False,
) -> None:
    """Check the token, Redis, workers, engine, model and database."""
    from bot.cli.doctor import examine
    from bot.core.settings import load_settings

    if failed := examine(load_settings(), live=live):
        raise ServiceError(f"Not ready: {', '.join(failed)}.")


@commands.command()
def health() -> None:
    """Ask a running bot or worker whether it is well. For container health checks."""
    import http.client

    from bot.core.settings import load_settings

    port = load_settings().guesselo_health_port
    if port is None:
        raise InputError("GUESSELO_HEALTH_PORT is not set.")
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        reply = connection.getresponse()
    except OSError:
        raise ServiceError(f"Nothing answers on port {port}.") from None
    checks = reply.read().decode()
    if reply.status != 200:
        raise ServiceError(f"Not well: {checks}")
    print(checks)
