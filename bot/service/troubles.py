"""What stands in the way of a server's settings. A host is told of each trouble once.

Each change returns the server's troubles as they then stand.
"""

from collections.abc import Mapping

from bot.rounds.posts import Lane, Post, PostKind
from bot.service import daily
from bot.storage import guilds, outbox, troubles
from bot.storage.database import Connection
from bot.storage.troubles import Trouble, by_id, everywhere

__all__ = ["Trouble", "by_id", "everywhere", "note_refused", "note_taken", "review"]


def review(db: Connection, guild: int, found: Mapping[int, str], now: float) -> dict[int, Trouble]:
    """`found` has a sentence for each subject that can be seen to be in trouble."""
    known, settings = troubles.in_guild(db, guild), guilds.settings_of(db, guild)
    for subject, sentence in found.items():
        if subject in known:
            troubles.reword(db, guild, subject, sentence)
        else:
            _begin(db, Trouble(guild, subject, sentence, False, now))
    for subject, trouble in known.items():
        is_in_use = subject in (*settings.posting_channels, settings.champion_role)
        if subject not in found and not (trouble.refused and is_in_use):
            _end(db, trouble, now)
    return troubles.in_guild(db, guild)


def note_refused(
    db: Connection, guild: int, subject: int, sentence: str, now: float
) -> dict[int, Trouble]:
    if subject not in troubles.in_guild(db, guild):
        _begin(db, Trouble(guild, subject, sentence, True, now))
    return troubles.in_guild(db, guild)


def note_taken(db: Connection, guild: int, subject: int, now: float) -> dict[int, Trouble]:
    """Discord has taken a request of the kind that it refused."""
    if (trouble := troubles.in_guild(db, guild).get(subject)) and trouble.refused:
        _end(db, trouble, now)
    return troubles.in_guild(db, guild)


def _begin(db: Connection, trouble: Trouble) -> None:
    guild = trouble.guild
    guilds.enrol(db, guild)
    # Its channel is chosen when it is sent, so the server's id keeps it in a line of its own.
    post = Post(PostKind.TROUBLE, troubles.add(db, trouble), guild, guild, Lane.BULK)
    outbox.owe(db, post, trouble.since)
    daily.note_channel_broken(db, guild, trouble.subject)


def _end(db: Connection, trouble: Trouble, now: float) -> None:
    troubles.delete(db, trouble.guild, trouble.subject)
    if trouble.subject == guilds.settings_of(db, trouble.guild).daily_channel:
        daily.resume(db, trouble.guild, now)
