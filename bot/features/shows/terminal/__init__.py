"""`show`."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def show(
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="PGN files with both players' ratings, or arena or profile links."),
    ] = None,
    arena: Annotated[list[str] | None, typer.Option(help="A Lichess arena's link or id.")] = None,
    lichess: Annotated[list[str] | None, typer.Option(help="A Lichess player.")] = None,
    chesscom: Annotated[list[str] | None, typer.Option(help="A Chess.com player.")] = None,
    games: Annotated[
        int | None, typer.Option(min=1, max=100, help="Default: all of a file's, else 5.")
    ] = None,
    twitch: Annotated[str | None, typer.Option(help="A channel whose chat plays along.")] = None,
    delay: Annotated[int, typer.Option(help="Seconds that viewers may be behind the stream.")] = 10,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: GUESSELO_SHOW_PORT, else 8750.")
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Start a new show. Asks first if one is unfinished.")
    ] = False,
) -> None:
    """Run a guess-the-Elo show with no Discord. Any source may be given several times."""
    import asyncio

    from bot.core.settings import load_settings
    from bot.features.shows.terminal.local_show import Request, run_show
    from bot.features.shows.terminal.sources import sources_from

    chosen = sources_from(sources or (), arena or (), lichess or (), chesscom or ())
    asyncio.run(run_show(load_settings(), Request(chosen, games, twitch, delay, port, restart)))
