"""`pool import`."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()
pool = typer.Typer(help="The games that rounds are played on.", no_args_is_help=True)
commands.add_typer(pool, name="pool")


@pool.command(name="import")
def import_games(file: Annotated[Path, typer.Argument(help="PGN, or .pgn.zst.")]) -> None:
    """Add a file's games to the pool that all servers share."""
    from contextlib import closing

    from bot.core.settings import load_settings
    from bot.core.storage.database import Database
    from bot.features.pool.terminal.importing import import_file

    with closing(Database(load_settings().database)) as database:
        tally = import_file(database, file)
    print(f"{tally} The bot scores them in the background.")
