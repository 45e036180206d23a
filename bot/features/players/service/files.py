"""One player's games in a file that a member sent. It runs in a reader process."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from bot.core.reading import MAX_GAMES
from games.errors import InputError
from games.game import Game
from games.names import NameSearch, same_name
from games.pgn import lines_of
from games.pgn.movetext import Scoresheet
from games.pgn.reader import game_from_sheet
from games.pgn.splitting import scoresheets

# Some will be too short, or of another speed.
_SPARE_GAMES = 40
_MOST_NAMED = 5


def games_of(
    text: str, name: str | None, linked: Sequence[str], count: int
) -> tuple[str, list[Game], int]:
    """The player, their newest games in the file's order, and how many could not be read."""
    sheets = list(islice(scoresheets(lines_of(text)), MAX_GAMES + 1))
    if len(sheets) > MAX_GAMES:
        raise InputError(f"That holds over {MAX_GAMES} games, the limit. Send the newest.")
    search = NameSearch(name or _main_player(sheets, linked))
    own = [each for each in sheets if search.is_among(_names(each))]
    search.check_found()
    own.sort(key=lambda each: each.tags.get("date", "").replace("?", "0"))
    newest, games = own[-(count + _SPARE_GAMES) :], []
    for sheet in newest:
        with suppress(InputError):
            games.append(game_from_sheet(sheet))
    return search.wanted, games, len(newest) - len(games)


def _main_player(sheets: Sequence[Scoresheet], linked: Sequence[str]) -> str:
    """The sender if they are in it, else the one who is in most of its games."""
    names = Counter(name for each in sheets for name in _names(each) if name.strip("?-. "))
    if own := [name for name in names if any(same_name(name, each) for each in linked)]:
        return own[0]
    if not names:
        raise InputError("That file names no players, so I cannot tell whose games they are.")
    (first, most), *others = names.most_common(_MOST_NAMED)
    if 2 * most > len(sheets) and all(count < most for _, count in others):
        return first
    listed = ", ".join(f'"{name[:40]}"' for name, _ in [(first, most), *others])
    raise InputError(f"Say whose games to look at, after the command. That file has {listed}.")


def _names(sheet: Scoresheet) -> list[str]:
    return [sheet.tags.get(side, "") for side in ("white", "black")]
