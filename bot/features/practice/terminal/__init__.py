"""`drills`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.terminal.options import AsJson, AtSpeed, FromFile, OnSite, Player
from games.errors import InputError

commands = typer.Typer()


@commands.command()
def drills(
    player: Player,
    games: FromFile = None,
    last: Annotated[int, typer.Option(min=1, max=100, help="How many games.")] = 20,
    site: OnSite = None,
    speed: AtSpeed = None,
    pgn: Annotated[
        Path | None, typer.Option(help="Write them here, as the chapters of a Lichess study.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List positions to practise from a player's own mistakes, the most useful first."""
    import asyncio

    from bot.features.players.terminal.reports import PlayerRun
    from bot.features.practice.terminal.listing import show_drills

    if pgn and games and pgn.resolve() == games.resolve():
        raise InputError("That would write over the games. Give --pgn another file.")
    asyncio.run(show_drills(PlayerRun(player, games, site, speed, None, as_json), last, pgn))
