"""The posts that the bot owes, until Discord has taken them."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.core.posts import Lane, Post
from bot.core.storage.database import Connection

# No post waits longer. A later moment was written while the clock had jumped forward.
_HORIZON = 3600


@dataclass(frozen=True)
class Owed:
    """`attempts` counts this one. After the first, an earlier one may have got through."""

    id: int
    revision: int
    attempts: int
    post: Post


def owe(db: Connection, post: Post, due: float) -> None:
    """A post that is owed twice before it is sent goes once, at the earlier time."""
    db.execute(
        """INSERT INTO outbox (kind, subject, guild, channel, lane, due) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET revision = revision + 1, channel = excluded.channel,
            due = iif(attempts AND due IS NOT NULL, due,
                min(coalesce(due, excluded.due), excluded.due))""",
        (post.kind, post.subject, post.guild, post.channel, post.lane, due),
    )


def claim(db: Connection, lane: Lane, now: float, busy: Collection[int], limit: int) -> list[Owed]:
    """Posts that are due and first in line for their channel, other than the `busy` ones."""
    db.execute("UPDATE outbox SET due = ? WHERE lane = ? AND due > ?", (now, lane, now + _HORIZON))
    rows = db.execute(
        f"""UPDATE outbox SET attempts = attempts + 1 WHERE id IN (
            SELECT id FROM outbox AS this WHERE lane = ? AND due <= ?
            AND id NOT IN ({", ".join("?" * len(busy))})
            AND (lane IN ({Lane.LIVE_EDITS}, {Lane.BULK_EDITS})
                OR NOT EXISTS (SELECT 1 FROM outbox WHERE channel = this.channel
                AND lane = this.lane AND id < this.id AND due IS NOT NULL))
            ORDER BY due, id LIMIT ?)
        RETURNING id, revision, attempts, kind, subject, guild, channel""",
        (lane, now, *busy, limit),
    ).fetchall()
    return [
        Owed(key, revision, attempts, Post(kind, subject, guild, channel, lane))
        for key, revision, attempts, kind, subject, guild, channel in rows
    ]


def soonest(db: Connection, lane: Lane, now: float) -> float | None:
    query = "SELECT min(due) FROM outbox WHERE lane = ? AND due > ?"
    moment: float | None = db.execute(query, (lane, now)).fetchone()[0]
    return moment


def settle(db: Connection, owed: Owed, again_at: float) -> None:
    """It is sent. If it was owed anew meanwhile, it goes once more."""
    db.execute("DELETE FROM outbox WHERE id = ? AND revision = ?", (owed.id, owed.revision))
    db.execute("UPDATE outbox SET attempts = 0, due = ? WHERE id = ?", (again_at, owed.id))


def postpone(db: Connection, owed: Owed, due: float | None) -> None:
    """With no `due`, it is set aside."""
    db.execute("UPDATE outbox SET due = ? WHERE id = ?", (due, owed.id))
