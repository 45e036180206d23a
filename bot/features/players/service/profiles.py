"""Chooses the games that a player's profile or progress rests on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from bot.features.accounts.service import Handle
from games.accounts import SiteClient
from games.errors import InputError
from games.game import SITE_NAMES, Game, Site, Speed
from games.names import same_name
from models.rating.ratings import MIN_PLIES
from models.scales import Scale
from workers.jobs import ProfileJob

if TYPE_CHECKING:
    from bot.core.sites import Sites


PROFILE_GAMES = 20
_SPARE_GAMES = 5


@dataclass(frozen=True)
class Sample:
    """Newest first, each game with whether the player had White.

    `standing` is today's rating. `left_out` counts a file's games of another site or speed.
    """

    name: str
    site: Site | None
    speed: Speed | None
    games: list[tuple[Game, bool]]
    standing: int | None = None
    left_out: int = 0

    @property
    def listed(self) -> int | None:
        newest, had_white = self.games[0]
        return self.standing or newest.player(had_white).rating

    def profile_job(self, scale: Scale | None) -> ProfileJob:
        return ProfileJob(games=self.games, listed=self.listed, scale=scale)


async def fetch(sites: "Sites", handle: Handle, speed: Speed | None, count: int) -> Sample:
    """Of the given speed, else the one that the user has played most."""
    return await sites.ask(
        handle.site, lambda client: _from_site(client, handle.name, speed, count)
    )


def _from_site(client: SiteClient, name: str, speed: Speed | None, count: int) -> Sample:
    account, site = client.account(name), SITE_NAMES[client.site]
    standings = account.standings
    speed = speed or max(standings, key=lambda each: standings[each].games, default=None)
    if speed is None:
        raise InputError(f"{account.name} has not played any rated games on {site} yet.")
    recent = client.recent_games(account.name, count + _SPARE_GAMES, speed)
    games = [side for game in recent if (side := _side_of(account.name, game))][:count]
    if not games:
        raise InputError(
            f"{account.name} has no rated {speed} games on {site} that are long enough."
        )
    standing = standings[speed].rating if speed in standings else None
    return Sample(account.name, client.site, speed, games, standing)


def from_games(
    games: Iterable[Game], name: str, speed: Speed | None, count: int, *, of_one_kind: bool = True
) -> Sample:
    """The newest games at one site and speed. Without dates, later in the file is newer."""
    newest: dict[tuple[Site | None, Speed | None], list[tuple[Game, bool]]] = {}
    counts: Counter[tuple[Site | None, Speed | None]] = Counter()
    for game in games:
        if (side := _side_of(name, game)) and speed in (None, game.speed):
            # A tournament player's games seldom all give their time control.
            is_slow = game.site is None and game.speed == "classical"
            pool = (game.site, None if is_slow else game.speed) if of_one_kind else (None, None)
            counts[pool] += 1
            held = [side, *newest.get(pool, [])]
            held.sort(key=lambda each: each[0].played_on or date.min, reverse=True)
            newest[pool] = held[:count]
    if not counts:
        kind = f"{speed} games" if speed else "games"
        raise InputError(f"That file has no standard {kind} of {name} that are long enough.")
    pool = counts.most_common(1)[0][0]
    speeds = {game.speed for game, _ in newest[pool]}
    speed = speeds.pop() if len(speeds) == 1 else None
    game, had_white = newest[pool][0]
    spelt = game.player(had_white).name or name
    return Sample(spelt, pool[0], speed, newest[pool], left_out=counts.total() - counts[pool])


def _side_of(name: str, game: Game) -> tuple[Game, bool] | None:
    if game.is_standard and len(game.moves) >= MIN_PLIES:
        for is_white in (True, False):
            if same_name(game.player(is_white).name, name):
                return game, is_white
    return None
