"""What is deleted of the games that a member or a server brought, and of who has seen them."""

from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion, some_rows
from bot.features.pool.store.exposure import has_seen_sql

_STILL_SECRET = """SELECT fingerprint FROM rounds WHERE state IN ('open', 'locked')
    UNION SELECT fingerprint FROM pool WHERE place IS NOT NULL"""
_GAMES_A_BITE = 10


def _nameless(column: str, path: str) -> str:
    """The SQL for a JSON column whose game, at `path`, no longer says who played it."""
    fields = ("white.name", "black.name", "lichess_id", "chesscom_path", "occasion")
    return f"json_remove({column}, {', '.join(repr(f'{path}.{each}') for each in fields)})"


def drop_spent_aliases(db: Connection, _now: float) -> None:
    """Once a game is no secret, it does not matter who knew it."""
    if db.execute(
        "SELECT 1 FROM sightings WHERE member < 0 UNION ALL SELECT 1 FROM insiders WHERE member < 0"
    ).fetchone():
        db.execute(
            f"DELETE FROM insiders WHERE member < 0 AND fingerprint NOT IN ({_STILL_SECRET})"
        )
        db.execute(
            f"""DELETE FROM sightings WHERE member < 0
            AND game NOT IN (SELECT id FROM pool WHERE fingerprint IN ({_STILL_SECRET}))"""
        )


DELETION = Deletion(
    # Without these, asking to be forgotten would be a way round fair play.
    keeping=[
        f"""INSERT OR IGNORE INTO sightings SELECT id, alias(:member) FROM pool
        WHERE fingerprint IN ({_STILL_SECRET}) AND {has_seen_sql("pool.fingerprint", ":member")}""",
        f"""UPDATE OR REPLACE insiders SET member = alias(:member)
        WHERE member = :member AND fingerprint IN ({_STILL_SECRET})""",
    ],
    of_member=[
        "DELETE FROM memberships WHERE member = :member",
        "DELETE FROM pool WHERE submitter = :member AND used IS NULL",
        f"""UPDATE pool SET submitter = NULL, game = {_nameless("game", "$")},
        report = {_nameless("report", "$.game")} WHERE submitter = :member""",
        "DELETE FROM insiders WHERE member = :member",
        "DELETE FROM sightings WHERE member = :member",
    ],
    of_server=[some_rows("pool", "id", _GAMES_A_BITE), some_rows("memberships", "member, guild")],
    expired=drop_spent_aliases,
)
