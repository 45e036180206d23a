"""Fetches from Lichess. Every method blocks, and all share one limiter."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

import berserk

from games.errors import InputError
from games.game import Game, Speed
from games.http import NotFoundError, SiteSession
from games.lichess_json import NO_RESULT, Json, game_from_json
from games.links import LichessStudy
from games.pgn import tags
from games.pgn.movetext import Scoresheet
from games.pgn.reader import IN_PROGRESS, game_from_sheet
from games.pgn.splitting import scoresheets

_PERFS: dict[str, Speed] = {
    "ultraBullet": "ultrabullet",
    "bullet": "bullet",
    "blitz": "blitz",
    "rapid": "rapid",
    "classical": "classical",
    "correspondence": "correspondence",
}
_NO_STUDY = "Lichess has no public study or broadcast at that link. Check it, or paste the PGN."


@dataclass(frozen=True)
class Standing:
    """An account's rating at one speed."""

    rating: int
    games: int
    provisional: bool


@dataclass(frozen=True)
class Account:
    name: str
    standings: dict[Speed, Standing]


@dataclass(frozen=True)
class Arena:
    id: str
    speed: Speed
    min_rating: int | None
    max_rating: int | None


class Lichess:
    def __init__(self, session: SiteSession, url: str, token: str | None = None) -> None:
        if token:
            session.headers["Authorization"] = f"Bearer {token}"
        self.session = session
        self._client = berserk.Client(session, base_url=url)

    def game(self, game_id: str) -> Game:
        with self.session.turn(f"Lichess has no game {game_id}. Check the link."):
            data = self._client.games.export(
                game_id, as_pgn=False, clocks=True, evals=True, opening=True
            )
            return game_from_json(cast("Json", data))

    def study(self, link: LichessStudy) -> list[Game | InputError]:
        """The chapter that the link names, else all of them."""
        sheets = []
        if link.is_broadcast:
            with suppress(NotFoundError), self.session.turn(_NO_STUDY):
                sheets = _sheets(self._client.broadcasts.get_round_pgns(link.id))
            if link.chapter:
                sheets = [each for each in sheets if _is_chapter(each, link.chapter)]
        if not sheets:
            with self.session.turn(_NO_STUDY):
                studies = self._client.studies
                sheets = _sheets(
                    [studies.export_chapter(link.id, link.chapter)]
                    if link.chapter
                    else studies.export(link.id)
                )
        return [_chapter(sheet, link) for sheet in sheets]

    def account(self, name: str) -> Account:
        with self.session.turn(f"Lichess has no user called {name}."):
            data = self._client.users.get_public_data(name)
            if data.get("disabled"):
                raise InputError(f"The Lichess account {name} is closed.")
            standings = {
                _PERFS[perf]: Standing(each["rating"], each["games"], bool(each.get("prov")))
                for perf, each in data.get("perfs", {}).items()
                if perf in _PERFS and each.get("games")
            }
            return Account(data.get("username", name), standings)

    def recent_games(self, name: str, limit: int, speed: Speed | None = None) -> list[Game]:
        """Finished games, newest first: rated ones of a speed, or any."""
        with self.session.turn(f"Lichess has no user called {name}."):
            stream = self._client.games.export_by_player(
                name,
                as_pgn=False,
                max=limit,
                rated=True if speed else None,
                perf_type=_perf(speed),
                clocks=True,
                evals=True,
                opening=True,
            )
            return _usable(islice(cast("Iterable[Json]", stream), limit))

    def recent_form(self, name: str, limit: int, speed: Speed, color: str) -> list[str | None]:
        """The winning colour, or None for a draw, of a user's last rated games with one colour."""
        with self.session.turn(f"Lichess has no user called {name}."):
            stream = self._client.games.export_by_player(
                name,
                as_pgn=False,
                max=limit,
                rated=True,
                perf_type=_perf(speed),
                color=cast("Any", color),
                moves=False,
            )
            games = islice(cast("Iterable[Json]", stream), limit)
            return [each.get("winner") for each in games if each["status"] not in NO_RESULT]

    def finished_arenas(self) -> list[Arena]:
        """Rated arenas of standard chess between people."""
        with self.session.turn("Lichess lists no arenas."):
            arenas = cast("list[Json]", self._client.tournaments.get()["finished"])
            return [
                Arena(each["id"], speed, _bound(each, "minRating"), _bound(each, "maxRating"))
                for each in arenas
                if (speed := _PERFS.get(_key(each.get("perf"))))
                and _key(each.get("variant", "standard")) == "standard"
                and each.get("rated")
                and not each.get("position")
                and not each.get("botsAllowed")
            ]

    def arena_games(self, arena_id: str, limit: int) -> list[Game]:
        with self.session.turn("Lichess no longer has that arena."):
            stream = self._client.tournaments.export_arena_games(
                arena_id, as_pgn=False, clocks=True, evals=True, opening=True
            )
            games = islice(cast("Iterable[Json]", stream), limit)
            return _usable(each for each in games if each["status"] != "cheat")


def _perf(speed: Speed | None) -> Any:
    return next((perf for perf, each in _PERFS.items() if each == speed), None)


def _key(value: Any) -> str:
    return str(value.get("key") if isinstance(value, dict) else value)


def _bound(arena: Json, name: str) -> int | None:
    value = arena.get(name)
    return cast("int | None", value.get("rating") if isinstance(value, dict) else value)


def _usable(stream: Iterable[Json]) -> list[Game]:
    games = []
    for data in stream:
        with suppress(InputError):
            games.append(game_from_json(data))
    return games


def _sheets(pgns: Iterable[str]) -> list[Scoresheet]:
    return list(scoresheets("\n\n".join(pgns).splitlines()))


def _is_chapter(sheet: Scoresheet, chapter: str) -> bool:
    return any(sheet.tags.get(name, "").endswith(f"/{chapter}") for name in tags.LINK_TAGS)


def _chapter(sheet: Scoresheet, link: LichessStudy) -> Game | InputError:
    # A study's own address does not make a chapter without a result a live game.
    sheet.tags = {
        name: value
        for name, value in sheet.tags.items()
        if name not in tags.LINK_TAGS or "/study/" not in value
    }
    try:
        game = game_from_sheet(sheet)
    except InputError as error:
        return error
    return InputError(IN_PROGRESS) if link.is_broadcast and game.result == "*" else game
