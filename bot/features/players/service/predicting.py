"""Turns two players or ratings into odds."""

import re
from dataclasses import replace
from functools import partial
from typing import get_args

from bot.core.sites import Sites
from bot.features.accounts.service import Handle
from games.accounts import Account, SiteClient
from games.errors import InputError
from games.game import SITE_NAMES, Site, Speed
from games.links import profile_site, username
from models.odds import Contender, Forecast, Form, shipped_odds
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING, trained_speed
from models.scales import convert

_RECENT_GAMES = 30
_RATING = re.compile(r"[+-]?(?:\d[,.]\d{3}|\d{1,5})")


def side_named(text: str, site: Site | None) -> int | Handle:
    """A user whose name is all digits is written with an @."""
    if _RATING.fullmatch(text := text.strip()):
        rating = int(re.sub("[,.]", "", text))
        if not LOWEST_RATING <= rating <= HIGHEST_RATING:
            raise InputError(f"A rating lies between {LOWEST_RATING} and {HIGHEST_RATING}.")
        return rating
    if name := username(text):
        return Handle(profile_site(text) or site or "lichess", name)
    raise InputError("Each side is a Lichess or Chess.com username, or a rating such as 1500.")


async def predict(
    sites: Sites, sides: tuple[int | Handle, int | Handle], speed: Speed | None, site: Site | None
) -> Forecast:
    """A plain rating is on `site`, else on the other side's site, else on Lichess."""
    handles = [each for each in sides if isinstance(each, Handle)]
    if len(handles) > len({(each.site, each.name.lower()) for each in handles}):
        raise InputError("Name two different players.")
    accounts = {each: await sites.ask(each.site, partial(_account, each)) for each in handles}
    speed = _speed(accounts, speed)
    site = site or next((each.site for each in handles), "lichess")
    white, black = [
        Contender(side, site=site)
        if isinstance(side, int)
        else await sites.ask(side.site, partial(_contender, accounts[side], speed, color))
        for side, color in zip(sides, ("white", "black"), strict=True)
    ]
    odds = shipped_odds().odds(*_on_lichess(white, black, speed), trained_speed(speed))
    return Forecast(white, black, speed, odds)


def _on_lichess(white: Contender, black: Contender, speed: Speed) -> tuple[Contender, Contender]:
    """Within one site a gap already says who wins how often, so only the level is converted."""
    lifts = [
        convert(each.rating, each.site, "lichess", speed) - each.rating for each in (white, black)
    ]
    if white.site == black.site:
        lifts = [sum(lifts) // 2] * 2
    return (
        replace(white, rating=white.rating + lifts[0]),
        replace(black, rating=black.rating + lifts[1]),
    )


def _account(handle: Handle, client: SiteClient) -> Account:
    account = client.account(handle.name)
    if not account.standings:
        raise InputError(
            f"{account.name} has not played any rated games on {SITE_NAMES[handle.site]} yet. "
            "Give a rating instead."
        )
    return account


def _speed(accounts: dict[Handle, Account], wanted: Speed | None) -> Speed:
    """The wanted one, else the one at which the less practised player has the most games."""
    if not accounts:
        return wanted or "blitz"
    for handle, account in accounts.items():
        if wanted and wanted not in account.standings:
            site = SITE_NAMES[handle.site]
            raise InputError(f"{account.name} has no rated {wanted} games on {site}.")
    standings = [each.standings for each in accounts.values()]
    speeds: tuple[Speed, ...] = get_args(Speed)
    shared = [speed for speed in speeds if all(speed in each for each in standings)]
    if not shared:
        raise InputError("Those two have no rating at the same speed. Give one as a number.")
    return wanted or max(shared, key=lambda speed: min(each[speed].games for each in standings))


def _contender(account: Account, speed: Speed, color: str, client: SiteClient) -> Contender:
    winners = client.recent_form(account.name, _RECENT_GAMES, speed, color)
    standing = account.standings[speed]
    form = Form(len(winners), winners.count(color), winners.count(None))
    return Contender(standing.rating, account.name, form, standing.provisional, client.site)
