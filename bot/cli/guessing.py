"""`guess`, `profile`, `progress` and `predict`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from games.game import Site, Speed
from models.rating.scales import Scale

commands = typer.Typer()
OnScale = Annotated[
    Scale | None,
    typer.Option(
        help="The rating scale. Default: the game's own site, FIDE over the board, else Lichess."
    ),
]
OnSite = Annotated[Site | None, typer.Option(help="Where they play. Default: Lichess.")]
Player = Annotated[str, typer.Argument(help="A username, a profile link, or a name in the file.")]
FromFile = Annotated[Path | None, typer.Option(help="Take the games from this file.")]
AtSpeed = Annotated[Speed | None, typer.Option(help="Default: the most played.")]
NoEngine = Annotated[bool, typer.Option("--no-engine", help="Use only the game's evals.")]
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
    no_engine: NoEngine = False,
    scale: OnScale = None,
    user: Annotated[str | None, typer.Option(help="A player's name, for a Chess.com link.")] = None,
    accuracy: Annotated[
        bool, typer.Option("--accuracy", help="Also print every accuracy method, by phase.")
    ] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Also print the review, move by move.")
    ] = False,
    pgn: Annotated[
        Path | None, typer.Option(help="Also write the review here, as annotated PGN.")
    ] = None,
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


@commands.command()
def profile(
    player: Player,
    games: FromFile = None,
    site: OnSite = None,
    speed: AtSpeed = None,
    scale: OnScale = None,
    as_json: AsJson = False,
) -> None:
    """Guess a rating from a player's last 20 games of one speed."""
    import asyncio

    from bot.cli.players import PlayerRun, show_profile

    asyncio.run(show_profile(PlayerRun(player, games, site, speed, scale, as_json)))


@commands.command()
def progress(
    player: Player,
    games: FromFile = None,
    last: Annotated[int, typer.Option(help="How many games, up to 100.")] = 20,
    site: OnSite = None,
    speed: AtSpeed = None,
    scale: OnScale = None,
    card: Annotated[Path | None, typer.Option(help="Also write the chart here.")] = None,
    no_engine: NoEngine = False,
    as_json: AsJson = False,
) -> None:
    """Show what a player played like in their last games of one speed, and where they slip."""
    import asyncio

    from bot.cli.players import PlayerRun, show_progress

    run = PlayerRun(player, games, site, speed, scale, as_json)
    asyncio.run(show_progress(run, last, card, engine=not no_engine))


@commands.command()
def predict(
    white: Annotated[str, typer.Argument(help="A username, a profile link, or a rating.")],
    black: Annotated[str, typer.Argument(help="A username, a profile link, or a rating.")],
    speed: Annotated[Speed | None, typer.Option(help="Default: what both play most.")] = None,
    site: OnSite = None,
    as_json: AsJson = False,
) -> None:
    """Give the odds of a win, a draw and a loss before a game."""
    import asyncio
    import json
    from contextlib import closing

    from bot import odds_wording
    from bot.service.predicting import predict, side_named
    from bot.service.sites import Sites
    from bot.settings import load_settings

    sides = side_named(white, site), side_named(black, site)
    with closing(Sites(load_settings())) as sites:
        forecast = asyncio.run(predict(sites, sides, speed, site))
    if as_json:
        white_wins, black_wins = round(forecast.odds.white, 4), round(forecast.odds.black, 4)
        draw = round(1 - white_wins - black_wins, 4)
        print(json.dumps({"white": white_wins, "draw": draw, "black": black_wins}))
    else:
        print(*odds_wording.forecast(forecast), sep="\n")
