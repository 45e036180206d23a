"""Fetches from Lichess. Every method blocks, and all share one limiter."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, cast

import berserk
from pydantic import Field

from games.accounts import Account, Standing
from games.errors import InputError, ServiceError
from games.game import Game, Site, Speed
from games.http import ForbiddenError, NotFoundError, Quota, SiteSession
from games.lichess_json import NO_RESULT, Outcome, Reply, game_from_json
from games.links import LichessStudy
from games.studies import chapters

log = logging.getLogger(__name__)
_PERFS: dict[str, Speed] = {
    "ultraBullet": "ultrabullet",
    "bullet": "bullet",
    "blitz": "blitz",
    "rapid": "rapid",
    "classical": "classical",
    "correspondence": "correspondence",
}
_CHESS_PERFS = (*_PERFS, "chess960")
# How many games beyond those wanted are looked through. Lichess sends about 20 a second.
_SPARE_GAMES = 60
_QUOTA_PAUSE = 600
_NO_STUDY = "Lichess has no public study or broadcast at that link. Check it, or paste the PGN."
_PRIVATE_STUDY = (
    "That study is private, or its owner does not allow exports. "
    "Make it unlisted or public, or paste the PGN."
)
_NEEDS_TOKEN = (
    "Lichess does not give this bot its broadcast games. "
    "Copy the game's PGN from the broadcast and send that."
)


class _Perf(Reply):
    rating: int = 0
    games: int = 0
    prov: bool = False


class _User(Reply):
    username: str
    disabled: bool = False
    perfs: dict[str, _Perf] = Field(default_factory=dict)


class _Listed(Outcome):
    id: str
    perf: str
    created_at: datetime


class _Tournament(Reply):
    id: str
    rated: bool = False
    perf: Any = None
    variant: Any = "standard"
    position: Any = None
    bots_allowed: bool = False
    min_rating: dict[str, Any] | int | None = None
    max_rating: dict[str, Any] | int | None = None


class _Tournaments(Reply):
    finished: list[_Tournament]


@dataclass(frozen=True)
class Arena:
    id: str
    speed: Speed
    min_rating: int | None
    max_rating: int | None


class Lichess:
    site: Site = "lichess"

    def __init__(self, session: SiteSession, url: str, token: str | None = None) -> None:
        if token:
            session.headers["Authorization"] = f"Bearer {token}"
        self.session = session
        self._client = berserk.Client(session, base_url=url)
        self._look_ups = Quota("look-ups of accounts", _QUOTA_PAUSE)

    def game(self, game_id: str) -> Game:
        with self.session.turn(f"Lichess has no game {game_id}. Check the link."):
            data = self._client.games.export(
                game_id, as_pgn=False, clocks=True, evals=True, opening=True
            )
            return game_from_json(cast("Any", data))

    def study(self, link: LichessStudy) -> list[Game | InputError]:
        return chapters(self.study_pgn(link), link)

    def study_pgn(self, link: LichessStudy) -> str:
        """Text that holds the chapter that the link names, else all of them."""
        lacks_token = False
        if link.is_broadcast:
            try:
                with self.session.turn(_NO_STUDY):
                    return "\n\n".join(self._client.broadcasts.get_round_pgns(link.id))
            except (NotFoundError, ForbiddenError) as error:
                # A round is a study too, and that route may be open to us.
                lacks_token = isinstance(error, ForbiddenError)
        try:
            with self.session.turn(_NO_STUDY):
                if link.chapter:
                    return self._client.studies.export_chapter(link.id, link.chapter)
                return "\n\n".join(self._client.studies.export(link.id))
        except (NotFoundError, ForbiddenError) as error:
            if lacks_token:
                log.warning("Broadcasts need a LICHESS_TOKEN with the study:read scope.")
                raise ServiceError(_NEEDS_TOKEN) from None
            if isinstance(error, ForbiddenError):
                raise InputError(_PRIVATE_STUDY) from None
            raise

    def account(self, name: str) -> Account:
        with self.session.turn(f"Lichess has no user called {name}.", self._look_ups):
            user = _User.model_validate(self._client.users.get_public_data(name))
        if user.disabled:
            raise InputError(f"The Lichess account {name} is closed.")
        standings = {
            _PERFS[perf]: Standing(each.rating, each.games, each.prov)
            for perf, each in user.perfs.items()
            if perf in _PERFS and each.games
        }
        return Account(user.username, standings)

    def recent_games(self, name: str, limit: int, speed: Speed | None = None) -> list[Game]:
        with self.session.turn(f"Lichess has no user called {name}."):
            stream = self._games_of(name, limit, speed, clocks=True, evals=True, opening=True)
            return list(islice(_usable(stream), limit))

    def latest_game(self, name: str) -> Game:
        for game in self.recent_games(name, 1):
            return game
        raise InputError(f"{name} has no recent finished game of chess on Lichess.")

    def recent_form(self, name: str, limit: int, speed: Speed, color: str) -> list[str | None]:
        with self.session.turn(f"Lichess has no user called {name}."):
            stream = self._games_of(name, limit, speed, color=color, moves=False)
            games = map(Outcome.model_validate, stream)
            return list(islice((g.winner for g in games if g.status not in NO_RESULT), limit))

    def finished_arenas(self) -> list[Arena]:
        """Rated arenas of standard chess between people."""
        with self.session.turn("Lichess lists no arenas."):
            arenas = _Tournaments.model_validate(self._client.tournaments.get()).finished
        return [
            Arena(each.id, speed, _bound(each.min_rating), _bound(each.max_rating))
            for each in arenas
            if (speed := _PERFS.get(_key(each.perf)))
            and _key(each.variant) == "standard"
            and each.rated
            and not each.position
            and not each.bots_allowed
        ]

    def arena_games(self, arena_id: str, limit: int) -> list[Game]:
        """Its finished games, newest first."""
        with self.session.turn(f"Lichess has no arena {arena_id}. Check the link."):
            stream = self._client.tournaments.export_arena_games(
                arena_id, as_pgn=False, clocks=True, evals=True, opening=True
            )
            games = islice(stream, limit)
            fair = (each for each in games if Outcome.model_validate(each).status != "cheat")
            return list(_usable(fair))

    def _games_of(
        self, name: str, wanted: int, speed: Speed | None, **options: Any
    ) -> Iterator[Any]:
        """Newest first, each once. Stop reading at `wanted`.

        Asking for a speed goes to a search index, which lags, omits and repeats. So the newest
        games are sifted here, and the index only serves a speed that the player has since left.
        """
        perfs = [perf for perf in _CHESS_PERFS if speed is None or _PERFS.get(perf) == speed]
        most, seen = wanted + _SPARE_GAMES, dict[str, _Listed]()
        options |= {"as_pgn": False, "max": most, "rated": True if speed else None}

        def export(**filters: Any) -> Iterator[Any]:
            stream = self._client.games.export_by_player(name, **options, **filters)
            for data in islice(stream, most):
                game = _Listed.model_validate(data)
                if seen.setdefault(game.id, game) is game and game.perf in perfs:
                    yield data

        yield from export()
        if len(seen) == most:
            oldest = min(each.created_at for each in seen.values())
            yield from export(perf_type=",".join(perfs), until=round(oldest.timestamp() * 1000))


def _key(value: Any) -> str:
    return str(value.get("key") if isinstance(value, dict) else value)


def _bound(value: dict[str, Any] | int | None) -> int | None:
    return value.get("rating") if isinstance(value, dict) else value


def _usable(stream: Iterable[Any]) -> Iterator[Game]:
    for data in stream:
        with suppress(InputError):
            yield game_from_json(data)
