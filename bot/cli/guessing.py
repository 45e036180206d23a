"""`guess`, `profile` and `predict`."""

import math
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
    number: Annotated[
        int, typer.Option("--game", min=1, max=10**9, help="Which game, of several.")
    ] = 1,
    card: Annotated[
        Path | None, typer.Option(help="Also write the card here. With --all, they are numbered.")
    ] = None,
    no_engine: Annotated[
        bool, typer.Option("--no-engine", help="Use only the game's evals.")
    ] = False,
    scale: Scale = None,
    user: Annotated[str | None, typer.Option(help="A player's name, for a Chess.com link.")] = None,
    accuracy: Annotated[
        bool, typer.Option("--accuracy", help="Also print every accuracy method, by phase.")
    ] = False,
    power: Annotated[
        float, typer.Option(min=0.5, max=3, help="The p of the master percentile's mean.")
    ] = 1,
) -> None:
    """Guess the ratings and measure the accuracy of a game."""
    import asyncio

    from bot.cli.scoring import GuessRun, score_games

    if math.isnan(power):
        raise typer.BadParameter("--power must be a number.")
    run = GuessRun(
        source, as_json, every_game, number, card, not no_engine, scale, user, accuracy, power
    )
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


@commands.command()
def predict(
    white: Annotated[str, typer.Argument(help="A Lichess user, or a rating.")],
    black: Annotated[str, typer.Argument(help="A Lichess user, or a rating.")],
    speed: Annotated[Speed | None, typer.Option(help="Default: what both play most.")] = None,
    as_json: AsJson = False,
) -> None:
    """Give the odds of a win, a draw and a loss before a game."""
    import asyncio
    import json
    from contextlib import closing

    from bot import wording
    from bot.service.predicting import predict
    from bot.service.sites import Sites
    from bot.settings import load_settings

    with closing(Sites(load_settings())) as sites:
        forecast = asyncio.run(predict(sites.lichess, white, black, speed))
    if as_json:
        white_wins, black_wins = round(forecast.odds.white, 4), round(forecast.odds.black, 4)
        draw = round(1 - white_wins - black_wins, 4)
        print(json.dumps({"white": white_wins, "draw": draw, "black": black_wins}))
    else:
        print(*wording.forecast(forecast), sep="\n")
