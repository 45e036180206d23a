"""Where `guesselo show` gets its games: files, Lichess arenas and players' accounts."""

import hashlib
import os
import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Literal

from bot.core.settings import Settings
from bot.core.sites import site_clients
from bot.features.pool.rules.stock import band_of, mean_rating
from bot.features.pool.service.pool import why_unfit
from bot.features.pool.terminal.importing import Tally
from bot.features.servers.rules.options import MOST_ROUNDS
from bot.terminal.sources import games_in
from games.errors import InputError
from games.game import Game, Site
from games.links import arena_id, checked_name, profile_site

_GAMES_FROM_A_SITE = 5
# Lichess sends about 20 games a second.
_LEAST_FETCHED, _FETCHED_FOR_EACH = 60, 3


@dataclass(frozen=True)
class Source:
    """`name` is a path, an arena's id or a username."""

    kind: Literal["file", "arena"] | Site
    name: str

    @property
    def digest(self) -> str:
        if self.kind != "file":
            return _digest(f"{self.kind} {self.name}")
        with Path(self.name).open("rb") as content:
            return hashlib.file_digest(content, hashlib.sha256).hexdigest()[:12]


def sources_from(
    given: Iterable[str], arenas: Iterable[str], lichess: Iterable[str], chesscom: Iterable[str]
) -> list[Source]:
    sources = [
        *map(_file_or_link, given),
        *(Source("arena", arena_id(each)) for each in arenas),
        *(_account("lichess", each) for each in lichess),
        *(_account("chesscom", each) for each in chesscom),
    ]
    if not sources:
        raise InputError(
            "Say where the games come from: a PGN file, --arena LINK, --lichess NAME "
            "or --chesscom NAME."
        )
    return list(dict.fromkeys(sources))


def identity(sources: Sequence[Source]) -> str:
    """The same for the same sources, in any order. A file is known by what it holds."""
    digests = sorted(each.digest for each in sources)
    return digests[0] if len(digests) == 1 else _digest(" ".join(digests))


def whereabouts(sources: Sequence[Source]) -> str:
    """Like `identity`, but a file is known by its path, whatever it holds now."""
    names = (
        str(Path(each.name).resolve()) if each.kind == "file" else each.digest for each in sources
    )
    return _digest(" ".join(sorted(names)))


def choose_games(
    settings: Settings, sources: Sequence[Source], wanted: int | None, played: Collection[str]
) -> tuple[list[Game], Tally]:
    """Takes from each source in turn. A file may be played again, but a site's game only once."""
    only_files = all(each.kind == "file" for each in sources)
    wanted = wanted or (MOST_ROUNDS if only_files else max(_GAMES_FROM_A_SITE, len(sources)))
    tally, unreadable = Tally(), list[InputError]()
    offers = [
        _fit(games_in(Path(each.name), unreadable), tally, ())
        if each.kind == "file"
        else _varied(_fit(_fetch(settings, each, wanted), tally, played))
        for each in sources
    ]
    chosen: dict[str, Game] = {}
    for game in _in_turn(offers):
        if chosen.setdefault(game.fingerprint, game) is not game:
            tally.skipped["it is there twice"] += 1
        if len(chosen) == min(wanted, MOST_ROUNDS):
            break
    tally.added = len(chosen)
    tally.note_unreadable(unreadable)
    if not chosen:
        raise InputError(f"There is no game for a show. {tally.reasons}".strip())
    return list(chosen.values()), tally


def _file_or_link(text: str) -> Source:
    if Path(text).exists():
        return Source("file", text)
    if site := profile_site(text):
        return _account(site, text)
    if "lichess.org/tournament/" in text:
        return Source("arena", arena_id(text))
    if re.search(r"://|lichess\.org|chess\.com/", text):
        raise InputError("A show takes a link to a Lichess arena or to a player's profile.")
    raise InputError(
        f"{text}: there is no such file. For a player's games, use --lichess or --chesscom."
    )


def _account(site: Site, text: str) -> Source:
    return Source(profile_site(text) or site, checked_name(text).lower())


def _fetch(settings: Settings, source: Source, wanted: int) -> list[Game]:
    lichess, chesscom = site_clients(settings)
    limit = max(_LEAST_FETCHED, _FETCHED_FOR_EACH * wanted)
    if source.kind == "arena":
        return lichess.arena_games(source.name, limit)
    return (lichess if source.kind == "lichess" else chesscom).recent_games(source.name, limit)


def _fit(games: Iterable[Game], tally: Tally, played: Collection[str]) -> Iterator[Game]:
    for game in games:
        repeat = "it was in an earlier show" if game.fingerprint in played else None
        if reason := why_unfit(game) or repeat:
            tally.skipped[reason] += 1
        else:
            yield game


def _varied(games: Iterable[Game]) -> Iterator[Game]:
    """In a random order in which each rating band is as likely as any other."""
    bands: defaultdict[int, list[Game]] = defaultdict(list)
    for game in games:
        bands[band_of(mean_rating(game))].append(game)
    while left := [each for each in bands.values() if each]:
        band = random.choice(left)
        yield band.pop(random.randrange(len(band)))


def _in_turn(offers: Iterable[Iterable[Game]]) -> Iterator[Game]:
    return filter(None, chain.from_iterable(zip_longest(*offers)))


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]
