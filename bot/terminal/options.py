"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from games.game import Site, Speed
from models.scales import Scale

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
