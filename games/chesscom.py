"""Fetches from Chess.com's public archives, which can only be searched by player."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from itertools import islice
from typing import TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel

from games.accounts import Account, Standing
from games.errors import InputError
from games.game import Game, Site, Speed
from games.http import SiteSession, StatusError
from games.links import COPY_THE_PGN, ChesscomGame, find_links
from games.pgn import read_game
from games.pgn.tags import variant_refusal

MONTHS_SEARCHED = 6
# Chess.com has no classical rating: its rapid runs to any length.
_SPEEDS: dict[str, Speed] = {
    "bullet": "bullet",
    "blitz": "blitz",
    "rapid": "rapid",
    "daily": "correspondence",
}
_PROVISIONAL_DEVIATION = 110  # Lichess's line, since Chess.com's API draws none.
_MOST_REDIRECTS = 3
_RULES = ("chess", "chess960")
_Shape = TypeVar("_Shape", bound=BaseModel)


class _Side(BaseModel):
    username: str = ""
    result: str = ""


class _Entry(BaseModel):
    url: str = ""
    pgn: str | None = None
    rules: str = "chess"
    rated: bool = False
    time_class: str = ""
    end_time: float | None = None
    white: _Side = _Side()
    black: _Side = _Side()

    def counts_for(self, speed: Speed) -> bool:
        return self.rated and self.rules == "chess" and _SPEEDS.get(self.time_class) == speed


class _Month(BaseModel):
    games: list[_Entry]


class _Months(BaseModel):
    archives: list[str]


class _Players(BaseModel):
    players: list[str]


class _Profile(BaseModel):
    url: str = ""
    username: str = ""
    status: str = ""


class _Rating(BaseModel):
    rating: int
    rd: float = 0


class _Record(BaseModel):
    win: int = 0
    loss: int = 0
    draw: int = 0


class _Pool(BaseModel):
    last: _Rating | None = None
    record: _Record = _Record()


class _Stats(BaseModel):
    chess_bullet: _Pool = _Pool()
    chess_blitz: _Pool = _Pool()
    chess_rapid: _Pool = _Pool()
    chess_daily: _Pool = _Pool()


class Chesscom:
    site: Site = "chesscom"

    def __init__(self, session: SiteSession, url: str) -> None:
        self.session = session
        self._url = url.rstrip("/")

    def game(self, link: ChesscomGame, name: str) -> Game:
        with self._turn(name):
            for entry in self._newest_first(name):
                for found in find_links(entry.url):
                    # Live and daily games are numbered apart.
                    is_game = isinstance(found, ChesscomGame) and found.id == link.id
                    if is_game and link.kind in (None, getattr(found, "kind", None)):
                        return _game(entry)
        raise InputError(
            f"That game is not among the finished games of {name}'s last {MONTHS_SEARCHED} months "
            "of play. If it has just ended, Chess.com has not listed it yet: try again shortly. "
            f"{COPY_THE_PGN}"
        )

    def latest_game(self, name: str) -> Game:
        for game in self.recent_games(name, 1):
            return game
        raise InputError(f"{name} has no finished game on Chess.com.")

    def account(self, name: str) -> Account:
        with self._turn(name):
            profile = self._get(_Profile, name, "")
            if profile.status.startswith("closed"):
                raise InputError(f"The Chess.com account {name} is closed.")
            stats = self._get(_Stats, name, "/stats")
        standings = {}
        for time_class, speed in _SPEEDS.items():
            pool: _Pool = getattr(stats, f"chess_{time_class}")
            games = pool.record.win + pool.record.loss + pool.record.draw
            if pool.last and games:
                is_provisional = pool.last.rd > _PROVISIONAL_DEVIATION
                standings[speed] = Standing(pool.last.rating, games, is_provisional)
        # Only the profile's address keeps the name's capitals.
        spelt, name = profile.url.rpartition("/")[2], profile.username or name
        return Account(spelt if spelt.lower() == name.lower() else name, standings)

    def recent_games(self, name: str, limit: int, speed: Speed | None = None) -> list[Game]:
        with self._turn(name):
            entries = self._newest_first(name)
            wanted = (each for each in entries if speed is None or each.counts_for(speed))
            return list(islice(_usable(wanted), limit))

    def recent_form(self, name: str, limit: int, speed: Speed, color: str) -> list[str | None]:
        with self._turn(name):
            winners = (
                _winner(each)
                for each in self._newest_first(name)
                if each.counts_for(speed) and getattr(each, color).username.lower() == name.lower()
            )
            return list(islice(winners, limit))

    def players_in(self, country: str) -> list[str]:
        """Recently active ones. `country` is its two-letter code."""
        return self._players(f"country/{country}/players")

    def players_titled(self, title: str) -> list[str]:
        return self._players(f"titled/{title}")

    def _players(self, path: str) -> list[str]:
        with self.session.turn("Chess.com has no such list of players."):
            return _Players.model_validate_json(self._read(f"/pub/{path}")).players

    def _turn(self, name: str) -> AbstractContextManager[None]:
        return self.session.turn(f"Chess.com has no user called {name}.")

    def _get(self, shape: type[_Shape], name: str, path: str) -> _Shape:
        return shape.model_validate_json(self._read(f"/pub/player/{name.lower()}{path}"))

    def _read(self, path: str, redirects: int = _MOST_REDIRECTS) -> bytes:
        """Follows a move within the API, as of a renamed account, but only on our own host."""
        try:
            return self.session.get(self._url + path).content
        except StatusError as error:
            moved = urlsplit(error.location or "")
            is_own = moved.netloc in ("", "api.chess.com", urlsplit(self._url).netloc)
            if not (redirects and is_own and "/pub/" in moved.path):
                raise
        return self._read(moved.path[moved.path.index("/pub/") :], redirects - 1)

    def _newest_first(self, name: str) -> Iterator[_Entry]:
        listed = self._get(_Months, name, "/games/archives").archives
        # Only the month is taken from each address: the configured host is the one to ask.
        months = sorted(found[0] for url in listed if (found := re.search(r"\d{4}/\d\d$", url)))
        for month in reversed(months[-MONTHS_SEARCHED:]):
            try:
                entries = self._get(_Month, name, f"/games/{month}").games
            except StatusError as error:
                error.is_the_sites_fault = True  # It has just listed that month.
                raise
            yield from reversed(entries)


def _winner(entry: _Entry) -> str | None:
    return next((side for side in ("white", "black") if getattr(entry, side).result == "win"), None)


def _usable(entries: Iterator[_Entry]) -> Iterator[Game]:
    for entry in entries:
        with suppress(InputError):
            yield _game(entry)


def _game(entry: _Entry) -> Game:
    if entry.rules not in _RULES:
        raise variant_refusal(entry.rules)
    if not entry.pgn:
        raise InputError(f"Chess.com lists that game without its moves. {COPY_THE_PGN}")
    return replace(read_game(entry.pgn), ended_at=entry.end_time)
