"""The games that rounds are played on, and each server's queue of submissions."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from pydantic import TypeAdapter

from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection
from bot.features.pool.rules.near_copies import Original
from bot.features.pool.rules.queue import Queued
from bot.features.pool.rules.stock import Shelf, mean_rating, own_scale, shelf_for
from bot.features.pool.rules.vouching import is_from_its_site
from bot.features.pool.store import positions, reports
from games.game import Game, Site
from models.report import Report

# "arena" is any game that the bot fetched by itself, from either site.
Source = Literal["arena", "import", "submit"]
# Each of these scales has a column for the game's rating on it, which a band is held against.
SCALES: tuple[Site, ...] = ("lichess", "chesscom")
_GAME = TypeAdapter(Game)
# The `ready` column.
_UNSCORED, _READY, _SET_ASIDE = 0, 1, -1
# A game whose ratings can be believed.
IS_CHECKED = "(source != 'submit' OR from_site OR approved)"
_NOT_IN_PLAY = """NOT EXISTS (SELECT 1 FROM rounds
    WHERE rounds.game = pool.id AND state IN ('open', 'locked'))"""


def add(
    db: Connection,
    game: Game,
    source: Source,
    now: float,
    guild: int = NO_GUILD,
    submitter: int | None = None,
) -> int | None:
    """The new entry, or None if the game is there already. It is not ready until it is scored."""
    row = db.execute(
        """INSERT OR IGNORE INTO pool
        (guild, fingerprint, source, submitter, speed, rating, added, scale, from_site, game)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            *(guild, game.fingerprint, source, submitter, game.speed, mean_rating(game), now),
            *(own_scale(game), is_from_its_site(game), _GAME.dump_json(game).decode()),
        ),
    ).fetchone()
    return row["id"] if row else None


def game_of(db: Connection, entry: int) -> Game | None:
    row = db.execute("SELECT game FROM pool WHERE id = ?", (entry,)).fetchone()
    return _GAME.validate_json(row["game"]) if row else None


def source_of(db: Connection, entry: int) -> Source | None:
    row = db.execute("SELECT source FROM pool WHERE id = ?", (entry,)).fetchone()
    return row["source"] if row else None


def submitter_of(db: Connection, entry: int) -> int | None:
    row = db.execute("SELECT submitter FROM pool WHERE id = ?", (entry,)).fetchone()
    return row["submitter"] if row else None


def is_checked(db: Connection, entry: int) -> bool:
    return bool(db.execute(f"SELECT {IS_CHECKED} FROM pool WHERE id = ?", (entry,)).fetchone()[0])


def approve(db: Connection, entry: int) -> None:
    db.execute("UPDATE pool SET approved = 1 WHERE id = ?", (entry,))


def originals(db: Connection, queued_in: int | None) -> list[tuple[str, Original]]:
    """By fingerprint, the games that are in play anywhere, or queued in that server."""
    rows = db.execute(
        """SELECT fingerprint, json_extract(game, '$.moves') FROM pool WHERE id IN (
            SELECT game FROM rounds INDEXED BY rounds_in_play WHERE state IN ('open', 'locked')
            GROUP BY fingerprint
            UNION SELECT id FROM pool WHERE guild = ? AND place IS NOT NULL)""",
        (queued_in,),
    )
    return [(fingerprint, _original(moves)) for fingerprint, moves in rows]


@lru_cache(maxsize=1024)
def _original(moves: str) -> Original:
    return Original.of(json.loads(moves))


def next_unscored(db: Connection) -> int | None:
    query = f"SELECT min(id) FROM pool WHERE ready = {_UNSCORED}"
    entry: int | None = db.execute(query).fetchone()[0]
    return entry


def next_outdated(db: Connection, after: int) -> int | None:
    """A game that is in no round now, and whose report is from an earlier release."""
    query = f"""SELECT min(id) FROM pool INDEXED BY pool_by_report
        WHERE ready = {_READY} AND report_version < ? AND id > ? AND {_NOT_IN_PLAY}"""
    entry: int | None = db.execute(query, (reports.VERSION, after)).fetchone()[0]
    return entry


def make_ready(db: Connection, entry: int, report: Report) -> None:
    columns = ", ".join(f"{scale}_rating = ?" for scale in SCALES)
    ratings = [report.on(scale).actual_mean for scale in SCALES]
    db.execute(f"UPDATE pool SET ready = {_READY}, {columns} WHERE id = ?", (*ratings, entry))
    reports.save(db, entry, report)
    positions.remember(db, entry, report.game)


def set_aside(db: Connection, entry: int) -> None:
    """It stays, so that it is not fetched again, but no new round takes it."""
    db.execute(f"UPDATE pool SET ready = {_SET_ASIDE}, place = NULL WHERE id = ?", (entry,))


def mark_drawn(db: Connection, entry: int, now: float, *, for_ranked: bool) -> None:
    query = "UPDATE pool SET used = ?, drawn = ?, place = NULL WHERE id = ?"
    db.execute(query, ("ranked" if for_ranked else "unranked", now, entry))


def fresh_stock(db: Connection, site: Site) -> Counter[Shelf]:
    """The shared games that nobody has played, scored or not."""
    rows = db.execute(
        f"""SELECT speed, rating FROM pool INDEXED BY fresh_games
        WHERE ready IN ({_UNSCORED}, {_READY}) AND guild = 0 AND used IS NULL AND scale = ?""",
        (site,),
    )
    return Counter(shelf_for(site, speed, rating) for speed, rating in rows)


def count_fresh(db: Connection) -> int:
    query = f"SELECT count(*) FROM pool WHERE ready = {_READY} AND guild = 0 AND used IS NULL"
    return int(db.execute(query).fetchone()[0])


def count_drawn(db: Connection, since: float) -> int:
    """Of the shared games."""
    query = "SELECT count(*) FROM pool INDEXED BY pool_by_drawn WHERE guild = 0 AND drawn > ?"
    return int(db.execute(query, (since,)).fetchone()[0])


def prune(db: Connection, before: float, limit: int) -> int:
    """Clears out some arena games that no round has taken since then, and says how many.

    One that was played keeps its moves, since its rounds and their buttons refer to it.
    """
    old = f"""SELECT id, drawn IS NOT NULL FROM pool INDEXED BY pool_by_age
        WHERE source = 'arena' AND (ready = {_READY} OR drawn IS NULL)
        AND coalesce(drawn, added) < ? AND {_NOT_IN_PLAY} LIMIT ?"""
    rows = db.execute(old, (before, limit)).fetchall()
    for entry, played in rows:
        if played:
            db.execute(f"UPDATE pool SET ready = {_SET_ASIDE}, report = NULL WHERE id = ?", [entry])
            positions.forget(db, entry)
        else:
            delete(db, entry)
    return len(rows)


def delete(db: Connection, entry: int) -> None:
    db.execute("DELETE FROM pool WHERE id = ?", (entry,))


def is_played_in(db: Connection, guild: int, fingerprint: str) -> bool:
    """Whether the server has had the game, and is not to have it again."""
    query = """SELECT place IS NOT NULL FROM pool WHERE fingerprint = :game AND guild = :guild
        UNION ALL SELECT FALSE FROM rounds WHERE fingerprint = :game AND guild = :guild"""
    row = db.execute(query, {"game": fingerprint, "guild": guild}).fetchone()
    return row is not None and not row[0]


def is_queued_in(db: Connection, guild: int, fingerprint: str) -> bool:
    query = "SELECT 1 FROM pool WHERE fingerprint = ? AND guild = ? AND place IS NOT NULL"
    return db.execute(query, (fingerprint, guild)).fetchone() is not None


def queue(db: Connection, guild: int) -> list[Queued]:
    query = """SELECT id, submitter, speed, from_site, approved OR source != 'submit' FROM pool
        WHERE guild = ? AND place IS NOT NULL ORDER BY place"""
    return [Queued(*row) for row in db.execute(query, (guild,))]


def reorder(db: Connection, entries: Sequence[int]) -> None:
    db.executemany("UPDATE pool SET place = ? WHERE id = ?", enumerate(entries, 1))


def enqueue(db: Connection, guild: int, entry: int) -> int:
    """Returns its place."""
    entries = [*(each.id for each in queue(db, guild)), entry]
    reorder(db, entries)
    return len(entries)


def requeue(db: Connection, guild: int, entry: int) -> bool:
    """Puts a drawn game last in the queue, if a member who is not barred submitted it."""
    query = """UPDATE pool SET used = NULL WHERE id = ? AND submitter IS NOT NULL
        AND submitter NOT IN (
            SELECT member FROM member_flags WHERE guild = ? AND flag = 'barred')"""
    is_submitted = db.execute(query, (entry, guild)).rowcount > 0
    if is_submitted:
        enqueue(db, guild, entry)
    return is_submitted
