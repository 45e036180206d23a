"""Turns two names or ratings into odds."""

import re
from functools import partial
from typing import get_args

from bot.service.sites import SiteQueue
from games.accounts import Account
from games.errors import InputError
from games.game import Speed
from games.lichess import Lichess
from games.links import username
from models.odds import Contender, Forecast, Form, shipped_odds
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING, trained_speed

_RECENT_GAMES = 30
_RATING = re.compile(r"[+-]?(?:\d[,.]\d{3}|\d{1,5})")


async def predict(
    lichess: SiteQueue[Lichess], white: str, black: str, speed: Speed | None
) -> Forecast:
    sides = [_rating_or_name(each) for each in (white, black)]
    if isinstance(sides[0], str) and sides[0].lower() == str(sides[1]).lower():
        raise InputError("Name two different players.")
    known = [
        side if isinstance(side, int) else await lichess.ask(partial(_account, side))
        for side in sides
    ]
    speed = _speed([each for each in known if isinstance(each, Account)], speed)
    first, second = [
        Contender(side)
        if isinstance(side, int)
        else await lichess.ask(partial(_contender, side, speed, color))
        for side, color in zip(known, ("white", "black"), strict=True)
    ]
    return Forecast(first, second, speed, shipped_odds().odds(first, second, trained_speed(speed)))


def _rating_or_name(text: str) -> int | str:
    """A user whose name is all digits is written with an @."""
    if _RATING.fullmatch(text := text.strip()):
        rating = int(re.sub("[,.]", "", text))
        if not LOWEST_RATING <= rating <= HIGHEST_RATING:
            raise InputError(f"A rating lies between {LOWEST_RATING} and {HIGHEST_RATING}.")
        return rating
    if name := username(text):
        return name
    raise InputError("Each side is a Lichess username, or a rating such as 1500.")


def _account(name: str, lichess: Lichess) -> Account:
    account = lichess.account(name)
    if not account.standings:
        raise InputError(
            f"{account.name} has not played any rated games on Lichess yet. Give a rating instead."
        )
    return account


def _speed(accounts: list[Account], wanted: Speed | None) -> Speed:
    """The wanted one, else the one at which the less practised player has the most games."""
    if not accounts:
        return wanted or "blitz"
    for account in accounts:
        if wanted and wanted not in account.standings:
            raise InputError(f"{account.name} has no rated {wanted} games on Lichess.")
    speeds: tuple[Speed, ...] = get_args(Speed)
    shared = [speed for speed in speeds if all(speed in each.standings for each in accounts)]
    if not shared:
        raise InputError("Those two have no rating at the same speed. Give one as a number.")
    return wanted or max(shared, key=lambda speed: min(a.standings[speed].games for a in accounts))


def _contender(account: Account, speed: Speed, color: str, lichess: Lichess) -> Contender:
    winners = lichess.recent_form(account.name, _RECENT_GAMES, speed, color)
    standing = account.standings[speed]
    form = Form(len(winners), winners.count(color), winners.count(None))
    return Contender(standing.rating, account.name, form, standing.provisional)
