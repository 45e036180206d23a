"""The games in a Lichess study's or broadcast round's PGN."""

from games.errors import InputError
from games.game import Game
from games.links import LichessStudy
from games.pgn import lines_of
from games.pgn.movetext import Scoresheet
from games.pgn.reader import IN_PROGRESS, game_from_sheet
from games.pgn.splitting import scoresheets
from games.pgn.venues import LINK_TAGS


def chapters(pgn: str, link: LichessStudy) -> list[Game | InputError]:
    """The chapter that the link names, else all of them."""
    sheets = list(scoresheets(lines_of(pgn)))
    # A broadcast comes as its whole round.
    if link.is_broadcast and link.chapter:
        if len(sheets) > 1 or "gameurl" in sheets[0].tags:
            sheets = [each for each in sheets if f"/{link.chapter} " in _address(each)]
        if not sheets:
            raise InputError("That broadcast round has no such game. Check the link.")
    return [_chapter(sheet, link) for sheet in sheets]


def _address(sheet: Scoresheet) -> str:
    return "".join(f"{sheet.tags.get(name, '')} " for name in LINK_TAGS)


def _chapter(sheet: Scoresheet, link: LichessStudy) -> Game | InputError:
    try:
        game = game_from_sheet(sheet)
    except InputError as error:
        return error
    return InputError(IN_PROGRESS) if link.is_broadcast and game.result == "*" else game
