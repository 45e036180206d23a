"""Whose account a member means: a name, a profile link, a mention, or their own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import chess

from bot.core.storage.database import Connection
from bot.features.accounts import store
from games.errors import InputError
from games.game import SITE_NAMES, Game, Site
from games.links import profile_site, username

MENTION = re.compile(r"<@!?(\d{1,19})>")
HOW_TO_LINK = "link lichess NAME, or link chesscom NAME"


@dataclass(frozen=True)
class Handle:
    site: Site
    name: str


def named(text: str, site: Site | None = None) -> Handle:
    """A profile link tells its own site. A bare name is on Lichess unless `site` says otherwise."""
    site = profile_site(text) or site or "lichess"
    if name := username(text):
        return Handle(site, name)
    raise InputError(
        f"That is not a {SITE_NAMES[site]} username: those are letters, digits, - and _."
    )


def side_of(handles: Iterable[Handle], game: Game) -> chess.Color | None:
    """The side that the first of them to be in the game played."""
    for handle in handles:
        for color in chess.COLORS:
            is_named = (game.player(color).name or "").casefold() == handle.name.casefold()
            if is_named and game.site in (None, handle.site):
                return color
    return None


def link(db: Connection, member: int, handle: Handle) -> None:
    store.remember(db, member, handle.site, handle.name)


def unlink(db: Connection, member: int, site: Site | None) -> list[Handle]:
    dropped = [each for each in linked(db, member) if site in (None, each.site)]
    for each in dropped:
        store.forget(db, member, each.site)
    return dropped


def linked(db: Connection, member: int) -> list[Handle]:
    """Lichess first."""
    known = store.accounts_of(db, member)
    return [Handle(site, known[site]) for site in SITE_NAMES if site in known]


def meant(db: Connection, asker: int, text: str | None, site: Site | None) -> list[Handle]:
    """At least one account. Only a member can have two, and no `text` means the asker."""
    mention = MENTION.fullmatch((text or "").strip())
    if text and not mention:
        return [named(text, site)]
    member = int(mention[1]) if mention else asker
    # SQLite's integers end there, and so do Discord's ids.
    handles = [each for each in linked(db, min(member, 2**63 - 1)) if site in (None, each.site)]
    if handles:
        return handles
    kind = f"{SITE_NAMES[site]} account" if site else "account"
    how = f"link {site} NAME" if site else HOW_TO_LINK
    if member == asker:
        raise InputError(f"Name a player, or link your own {kind} once: {how}.")
    raise InputError(f"That member has linked no {kind}. They can with: {how}.")


def one_meant(
    db: Connection, asker: int, text: str | None, site: Site | None, preferred: str | None = None
) -> Handle:
    """Of a member's two accounts, that on the `preferred` site, else the Lichess one."""
    return max(meant(db, asker, text, site), key=lambda each: each.site == preferred)
