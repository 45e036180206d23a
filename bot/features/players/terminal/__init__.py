"""`profile`, `progress` and `predict`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.terminal.options import AsJson, AtSpeed, FromFile, NoEngine, OnScale, OnSite, Player
from games.game import Speed

commands = typer.Typer()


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

    from bot.features.players.terminal.reports import PlayerRun, show_profile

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
    """Show what a player should work on, from their last games of one speed."""
    import asyncio

    from bot.features.players.terminal.reports import PlayerRun, show_progress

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

    from bot.core.settings import load_settings
    from bot.core.sites import Sites
    from bot.features.players.messages import odds_wording
    from bot.features.players.service.predicting import predict, side_named

    sides = side_named(white, site), side_named(black, site)
    with closing(Sites(load_settings())) as sites:
        forecast = asyncio.run(predict(sites, sides, speed, site))
    if as_json:
        white_wins, black_wins = round(forecast.odds.white, 4), round(forecast.odds.black, 4)
        draw = round(1 - white_wins - black_wins, 4)
        print(json.dumps({"white": white_wins, "draw": draw, "black": black_wins}))
    else:
        print(*odds_wording.forecast(forecast), sep="\n")
