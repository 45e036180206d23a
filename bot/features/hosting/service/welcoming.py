"""A server's one welcome."""

from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.servers import store as guilds

WELCOME = "welcome"


def welcome(db: Connection, guild: int, channel: int | None, now: float) -> None:
    """Once for each server, if it has a channel for it."""
    if guilds.note_welcomed(db, guild) and channel:
        outbox.owe(db, Post(WELCOME, guild, guild, channel, Lane.LIVE), now)
