"""What stands in the way of a server's settings. A host is told of each trouble once.

Each change returns the server's troubles as they then stand.
"""

from collections.abc import Mapping

from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.rounds.service import daily
from bot.features.servers import store as guilds
from bot.features.troubles import store
from bot.features.troubles.store import Trouble, by_id, everywhere

__all__ = ["TROUBLE", "Trouble", "by_id", "everywhere", "note_refused", "note_taken", "review"]


# The kind of post.
TROUBLE = "trouble"


def review(db: Connection, guild: int, found: Mapping[int, str], now: float) -> dict[int, Trouble]:
    """`found` has a sentence for each subject that can be seen to be in trouble."""
    known, settings = store.in_guild(db, guild), guilds.settings_of(db, guild)
    for subject, sentence in found.items():
        if subject in known:
            store.reword(db, guild, subject, sentence)
        else:
            _begin(db, Trouble(guild, subject, sentence, False, now))
    for subject, trouble in known.items():
        is_in_use = subject in (*settings.posting_channels, settings.champion_role)
        if subject not in found and not (trouble.refused and is_in_use):
            _end(db, trouble, now)
    return store.in_guild(db, guild)


def note_refused(
    db: Connection, guild: int, subject: int, sentence: str, now: float
) -> dict[int, Trouble]:
    if subject not in store.in_guild(db, guild):
        _begin(db, Trouble(guild, subject, sentence, True, now))
    return store.in_guild(db, guild)


def note_taken(db: Connection, guild: int, subject: int, now: float) -> dict[int, Trouble]:
    """Discord has taken a request of the kind that it refused."""
    if (trouble := store.in_guild(db, guild).get(subject)) and trouble.refused:
        _end(db, trouble, now)
    return store.in_guild(db, guild)


def _begin(db: Connection, trouble: Trouble) -> None:
    guild = trouble.guild
    guilds.enrol(db, guild)
    # Its channel is chosen when it is sent, so the server's id keeps it in a line of its own.
    post = Post(TROUBLE, store.add(db, trouble), guild, guild, Lane.BULK)
    outbox.owe(db, post, trouble.since)
    daily.note_channel_broken(db, guild, trouble.subject)


def _end(db: Connection, trouble: Trouble, now: float) -> None:
    store.delete(db, trouble.guild, trouble.subject)
    if trouble.subject == guilds.settings_of(db, trouble.guild).daily_channel:
        daily.resume(db, trouble.guild, now)
