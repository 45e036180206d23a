"""`doctor --live`: do Lichess and Chess.com still answer as the clients assume? It only reads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from games.accounts import SiteClient
from games.chesscom import Chesscom
from games.errors import InputError, ServiceError
from games.game import Game, TimeControl
from games.lichess import Lichess
from games.links import ChesscomGame

# The example in Lichess's API reference: a drawn 5+3 game in which White was long the better.
LICHESS_GAME, LICHESS_USER, CHESSCOM_USER = "q7ZvsdUF", "thibault", "hikaru"
PLIES, RATINGS, WHITE_IS_BETTER = 125, (2389, 2498), range(80, 100)
# A small country, since a large one's list runs to megabytes.
_COUNTRY, _TITLE = "IS", "WFM"
_PLAUSIBLE_RATINGS = range(100, 4500)


class LiveChecks:
    def __init__(self, lichess: Lichess, chesscom: Chesscom) -> None:
        self._lichess, self._chesscom = lichess, chesscom

    def by_name(self) -> dict[str, Callable[[], str]]:
        return {
            "Lichess game": self._lichess_game,
            "Lichess user": lambda: _user(self._lichess, LICHESS_USER),
            "Lichess arenas": self._lichess_arenas,
            "Chess.com user": lambda: _user(self._chesscom, CHESSCOM_USER),
            "Chess.com game": self._chesscom_game,
            "Chess.com players": self._chesscom_players,
        }

    def _lichess_game(self) -> str:
        with _assuming(f"game {LICHESS_GAME} can be fetched"):
            game = self._lichess.game(LICHESS_GAME)
        evals = game.evals or ()
        _expect(
            {
                f"it has {PLIES} plies": len(game.moves) == PLIES,
                "a game with no winner is a draw": game.result == "1/2-1/2",
                "players come with ratings": (game.white.rating, game.black.rating) == RATINGS,
                "the time control is in seconds": game.time_control == TimeControl(300, 3),
                "clocks come in hundredths of a second": _clocks_fit(game),
                "an analysed game has an eval for each ply": bool(evals) and all(evals),
                "evals are from White's side": all(
                    each.centipawns(1000) > 0
                    for ply, each in enumerate(evals)
                    if each and ply in WHITE_IS_BETTER
                ),
            }
        )
        return f"{LICHESS_GAME} has the moves, ratings, clocks and evals that it should."

    def _lichess_arenas(self) -> str:
        with _assuming("finished arenas and their games can be listed"):
            arenas = self._lichess.finished_arenas()
            games = self._lichess.arena_games(arenas[0].id, 3) if arenas else []
        _expect({"a rated arena of standard chess has just finished": bool(arenas)})
        _expect({"an arena's games can be read": bool(games)})
        return "they can supply games for rounds."

    def _chesscom_game(self) -> str:
        """Only a player's last months are searched, so no one game stays known."""
        with _assuming(f"{CHESSCOM_USER}'s newest blitz game can be found by its link"):
            games = self._chesscom.recent_games(CHESSCOM_USER, 1, "blitz")
            _expect({"an archive's PGN links to its game": any(g.chesscom_path for g in games)})
            number = (games[0].chesscom_path or "").rpartition("/")[2]
            found = self._chesscom.game(ChesscomGame(number, "live"), CHESSCOM_USER)
        _expect({"a link leads to its own game": found.moves == games[0].moves})
        return f"game {number} is found by its link."

    def _chesscom_players(self) -> str:
        with _assuming("players can be listed by country and by title"):
            by_country = self._chesscom.players_in(_COUNTRY)
            by_title = self._chesscom.players_titled(_TITLE)
        _expect({"a country has players": bool(by_country), "a title has holders": bool(by_title)})
        return "their lists can supply games for rounds."


def _user(site: SiteClient, name: str) -> str:
    with _assuming(f"{name}'s ratings and games can be fetched"):
        standings = site.account(name).standings
        games = site.recent_games(name, 3, "blitz")
    blitz, ends = standings.get("blitz"), [game.ended_at or 0 for game in games]
    _expect(
        {
            "an account has a rating for each speed": bool(
                blitz and blitz.rating in _PLAUSIBLE_RATINGS
            ),
            "a player's rated blitz games can be read": bool(games),
            "games come newest first": ends == sorted(ends, reverse=True),
            "games name their site": all(game.site == site.site for game in games),
            "games come with both ratings": all(g.white.rating and g.black.rating for g in games),
            "games come with clocks that fit their time control": all(map(_clocks_fit, games)),
        }
    )
    return f"{name}'s ratings and last blitz games can be read."


def _clocks_fit(game: Game) -> bool:
    """After the first two plies, the fuller clock is near the starting time, berserk or not."""
    if not (game.clocks and game.time_control):
        return False
    fuller, control = max(each or 0 for each in game.clocks[:2]), game.time_control
    return control.initial / 3 <= fuller <= control.initial + control.increment + 1


class BrokenAssumptionError(ServiceError):
    """A site answered, but not as the clients expect."""


def _expect(assumptions: dict[str, bool]) -> None:
    if broken := [assumption for assumption, holds in assumptions.items() if not holds]:
        raise BrokenAssumptionError(f"it no longer holds that {', nor that '.join(broken)}.")


@contextmanager
def _assuming(assumption: str) -> Iterator[None]:
    try:
        yield
    except BrokenAssumptionError:
        raise
    except (InputError, ServiceError) as error:
        cause = str(error)
        if isinstance(error.__cause__, ValidationError):
            problem = error.__cause__.errors()[0]
            field = ".".join(map(str, problem["loc"])) or "the reply"
            cause = f"The reply has changed shape, at {field}: {problem['msg']}."
        raise ServiceError(f"could not confirm that {assumption}. {cause}") from None
