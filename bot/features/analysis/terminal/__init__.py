"""`guess`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from bot.terminal.options import AsJson, NoEngine, OnScale

commands = typer.Typer()


@commands.command()
def guess(
    source: Annotated[
        str,
        typer.Argument(metavar="INPUT", help="A link, a Lichess id, PGN, a file, - or 'example'."),
    ],
    as_json: AsJson = False,
    every_game: Annotated[bool, typer.Option("--all", help="Score every game, in order.")] = False,
    number: Annotated[
        int, typer.Option("--game", min=1, max=10**9, help="Which game, of several.")
    ] = 1,
    card: Annotated[
        Path | None, typer.Option(help="Also write the card here. With --all, they are numbered.")
    ] = None,
    no_engine: NoEngine = False,
    scale: OnScale = None,
    user: Annotated[
        str | None,
        typer.Option(help="Whose side to take: a name in the file, or a Chess.com link's player."),
    ] = None,
    accuracy: Annotated[
        bool, typer.Option("--accuracy", help="Also print every accuracy method, by phase.")
    ] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Also print the review, move by move.")
    ] = False,
    pgn: Annotated[
        Path | None, typer.Option(help="Also write the review here, beside the PGN's own notes.")
    ] = None,
    power: Annotated[
        float, typer.Option(min=0.5, max=3, help="The p of the master percentile's mean.")
    ] = 1,
) -> None:
    """Guess the ratings and measure the accuracy of a game."""
    import asyncio

    from bot.features.analysis.terminal.scoring import GuessRun, score_games

    if math.isnan(power):
        raise typer.BadParameter("--power must be a number.")
    run = GuessRun(
        source,
        as_json,
        every_game,
        number,
        card,
        not no_engine,
        scale,
        user,
        accuracy,
        power,
        review,
        pgn,
    )
    asyncio.run(score_games(run))
