"""Looks through a player's last games, a few at a time, so that other members get their turns."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

import chess

from bot.features.players.service.profiles import Sample
from bot.features.players.service.surveys import Surveys
from games.errors import InputError
from games.game import Game
from models.practice.progress import Advice, advise
from models.practice.showing import Showing
from models.practice.yardstick import shipped_yardstick
from models.scales import conversion_speed, convert, listed_scale, on_todays_scale
from workers.jobs import Profiled

MOST_GAMES = 100
_AT_ONCE = 2
# So that a new game seldom moves the level that unrated games were kept under.
_LEVEL_STEP = 200


@dataclass(frozen=True)
class Tracked:
    """`games` are oldest first. `owner` is the member who asked, if the games are their own."""

    sample: Sample
    profile: Profiled
    games: Sequence[Showing]
    advice: Advice
    owner: int | None = None

    @property
    def played_like(self) -> list[int | None]:
        pairs = zip(self.games, self.sample.games[::-1], strict=True)
        return [
            each.played_like.side(side, self.profile.scale, conversion_speed(game))
            if each.played_like
            else None
            for each, (game, side) in pairs
        ]

    @property
    def listed(self) -> list[int | None]:
        return [self._listed(game, side) for game, side in self.sample.games[::-1]]

    def opponent(self, index: int) -> str | None:
        game, side = self.sample.games[::-1][index]
        return game.player(not side).name

    def _listed(self, game: Game, side: chess.Color) -> int | None:
        rating, scale = game.player(side).rating, listed_scale(game)
        if not (rating and scale):
            return rating
        today = on_todays_scale(rating, game)
        return convert(today, scale, self.profile.scale, conversion_speed(game))


def check_count(count: int) -> int:
    if not 2 <= count <= MOST_GAMES:
        raise InputError(f"Progress covers from 2 to {MOST_GAMES} games.")
    return count


async def track(
    sample: Sample,
    profile: Profiled,
    surveys: Surveys,
    advance: Callable[[Sequence[Showing]], None],
    is_secret: Callable[[Game], Awaitable[bool]] | None = None,
) -> Tracked:
    """`advance` is told what has been found so far, the newest games first.

    A position from a secret game would tell whose game a round is on, so none is shown. The game
    still counts, since its absence would tell the same.
    """
    speed = conversion_speed(sample.games[0][0])
    guess = convert(profile.rating.guess, profile.scale, "lichess", speed)
    level, found = _LEVEL_STEP * round(guess / _LEVEL_STEP), list[Showing]()
    for start in range(0, len(sample.games), _AT_ONCE):
        advance(found)
        batch = sample.games[start : start + _AT_ONCE]
        found += await asyncio.gather(*(surveys.of(game, side, level) for game, side in batch))
    games = found[::-1]
    # Only now, as a round may have begun meanwhile.
    secret = [bool(is_secret and await is_secret(game)) for game, _ in sample.games[::-1]]
    advice = advise(games, shipped_yardstick())
    work_on = tuple(
        replace(each, examples=tuple(one for one in each.examples if not secret[one.game]))
        for each in advice.work_on
    )
    games = [
        replace(each, highlight=None) if hide else each
        for each, hide in zip(games, secret, strict=True)
    ]
    return Tracked(sample, profile, games, replace(advice, work_on=work_on))
