"""`guess` and `profile`."""

from pathlib import Path
from typing import Annotated

import typer

from games.game import Site, Speed

commands = typer.Typer()
Scale = Annotated[
    Site | None, typer.Option(help="The rating scale. Default: the game's own site, else Lichess.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


@commands.command()
def guess(
    source: Annotated[
        str,
        typer.Argument(metavar="INPUT", help="A link, a Lichess id, PGN, a file, - or 'example'."),
    ],
    as_json: AsJson = False,
    every_game: Annotated[bool, typer.Option("--all", help="Score every game, in order.")] = False,
    number: Annotated[int, typer.Option("--game", min=1, help="Which game, of several.")] = 1,
    card: Annotated[
        Path | None, typer.Option(help="Also write the card here. With --all, they are numbered.")
    ] = None,
    no_engine: Annotated[
        bool, typer.Option("--no-engine", help="Use only the game's evals.")
    ] = False,
    scale: Scale = None,
    user: Annotated[str | None, typer.Option(help="A player's name, for a Chess.com link.")] = None,
) -> None:
    """Guess the ratings and measure the accuracy of a game."""
    import asyncio

    from bot.cli.scoring import GuessRun, score_games

    run = GuessRun(source, as_json, every_game, number, card, not no_engine, scale, user)
    asyncio.run(score_games(run))


@commands.command()
def profile(
    player: Annotated[str, typer.Argument(help="A Lichess user, or a name in the file.")],
    games: Annotated[Path | None, typer.Option(help="Take the games from this file.")] = None,
    speed: Annotated[Speed | None, typer.Option(help="Default: the most played.")] = None,
    scale: Scale = None,
    as_json: AsJson = False,
) -> None:
    """Guess a rating from a player's last 20 games of one speed."""
    import asyncio

    from bot.cli.scoring import score_profile

    asyncio.run(score_profile(player, games, speed, scale, as_json=as_json))
