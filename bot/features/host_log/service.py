"""Writing to a server's log channel, if it has one."""

from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.host_log import store
from bot.features.host_log.store import delete, text_of
from bot.features.servers import store as guilds

__all__ = ["LOG_LINE", "delete", "note", "text_of"]

# The kind of post.
LOG_LINE = "log-line"


def note(db: Connection, guild: int, text: str, now: float) -> None:
    """`text` is Discord's markdown. It names a member only as <@id>, and never tells an answer."""
    if channel := guilds.settings_of(db, guild).log_channel:
        line = store.add(db, guild, f"<t:{now:.0f}:T> {text}")
        outbox.owe(db, Post(LOG_LINE, line, guild, channel, Lane.BULK), now)
