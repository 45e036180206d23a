"""Finds games in Chess.com's public archives, which can only be searched by player."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from games.errors import InputError
from games.game import Game
from games.http import SiteSession
from games.links import ChesscomGame, find_links
from games.pgn import read_game
from games.pgn.tags import variant_refusal

MONTHS_SEARCHED = 6
COPY_THE_PGN = "On the game's Chess.com page, press Share, copy the PGN and send me that."


class Chesscom:
    def __init__(self, session: SiteSession, url: str) -> None:
        self.session = session
        self._url = url.rstrip("/")

    def game(self, link: ChesscomGame, name: str) -> Game:
        with self.session.turn(f"Chess.com has no user called {name}."):
            for entry in self._newest_first(name):
                for found in find_links(entry["url"]):
                    # Live and daily games are numbered apart.
                    is_game = isinstance(found, ChesscomGame) and found.id == link.id
                    if is_game and link.kind in (None, getattr(found, "kind", None)):
                        return _game(entry)
        raise InputError(
            f"That game is not among the finished games of {name}'s last {MONTHS_SEARCHED} months "
            f"of play. {COPY_THE_PGN}"
        )

    def latest_game(self, name: str) -> Game:
        with self.session.turn(f"Chess.com has no user called {name}."):
            for entry in self._newest_first(name):
                if entry.get("rules", "chess") in ("chess", "chess960") and "pgn" in entry:
                    return _game(entry)
        raise InputError(f"{name} has no finished game on Chess.com.")

    def _newest_first(self, name: str) -> Iterator[dict[str, Any]]:
        games = f"{self._url}/pub/player/{name.lower()}/games"
        listed = self.session.get(f"{games}/archives").json()["archives"]
        # Only the month is taken from each address: the configured host is the one to ask.
        months = sorted(found[0] for url in listed if (found := re.search(r"\d{4}/\d\d$", url)))
        for month in reversed(months[-MONTHS_SEARCHED:]):
            yield from reversed(self.session.get(f"{games}/{month}").json()["games"])


def _game(entry: dict[str, Any]) -> Game:
    if entry.get("rules", "chess") not in ("chess", "chess960"):
        raise variant_refusal(entry["rules"])
    return replace(read_game(entry["pgn"]), ended_at=entry.get("end_time"))
