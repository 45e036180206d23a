"""The level at which to review a game that gets no guess and lists no rating."""

import asyncio
from contextlib import suppress

from bot.core.app import App
from bot.core.storage.cache import DAY
from bot.features.accounts import service as accounts
from games.errors import InputError, ServiceError
from games.game import Game
from models.rating.ratings import MIN_PLIES

_LONGEST_WAIT = 1.5


async def own_level(app: App, game: Game, member: int) -> int | None:
    """Their rating at the speed that they play most on Lichess, if it is soon to be had."""
    gets_a_guess = game.is_standard and len(game.moves) >= MIN_PLIES
    if gets_a_guess or game.white.rating or game.black.rating:
        return None
    for handle in await app.database.run(accounts.linked, member):
        if handle.site == "lichess":
            with suppress(InputError, ServiceError, TimeoutError):
                return await _rating_of(app, handle.name) or None
    return None


async def _rating_of(app: App, name: str) -> int:
    """0 for an account with no established rating."""
    key = f"level {name.casefold()}"
    if cached := await app.finder.cache.get(key):
        return int(cached)
    async with asyncio.timeout(_LONGEST_WAIT):
        account = await app.finder.sites.ask("lichess", lambda site: site.account(name))
    established = [each for each in account.standings.values() if not each.provisional]
    rating = max(established, key=lambda each: each.games).rating if established else 0
    await app.finder.cache.put(key, str(rating), DAY)
    return rating
