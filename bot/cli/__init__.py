"""The `guesselo` command. Commands import what they need when they run, so start-up is quick."""

import os
import sys

import typer

from bot.cli import operating, training
from bot.features import terminal_commands
from games.errors import InputError, ServiceError

REFUSED, UNAVAILABLE = 2, 3

app = typer.Typer(
    help="Guesses chess ratings from one game, in a terminal or as a Discord bot.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (*terminal_commands(), operating.commands, training.commands):
    app.add_typer(commands)


def main() -> None:
    # Each job uses one core, and idle BLAS threads would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, ServiceError) as error:
        _stop(str(error), REFUSED if isinstance(error, InputError) else UNAVAILABLE)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _stop(f"{place}{error.strerror or error}.", REFUSED)


def _stop(reason: str, status: int) -> None:
    print("".join(each for each in reason if each.isprintable()), file=sys.stderr)
    sys.exit(status)
