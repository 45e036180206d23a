"""A server's queue of members' games. Nothing here shows an answer."""

from dataclasses import dataclass

from bot.rounds import lookalikes, pool
from bot.storage import guilds
from bot.storage.database import Connection
from games.errors import InputError
from games.game import Game
from workers.report import Report

MAX_PER_MEMBER = 3


@dataclass(frozen=True)
class Queued:
    id: int
    submitter: int | None
    speed: str | None


def check(db: Connection, guild: int, member: int, game: Game) -> None:
    """Raises for what can be refused before the game is scored."""
    if guilds.has_flag(db, guild, "barred", member):
        raise InputError("A host has barred you from this server's rounds.")
    if reason := pool.unfit(game):
        raise InputError(f"That game cannot be used in a round: {reason}.")
    if game.over_the_board:
        raise InputError("That game was played over the board, and rounds use online ratings.")
    if sum(each.submitter == member for each in queue(db, guild)) >= MAX_PER_MEMBER:
        raise InputError(f"You have {MAX_PER_MEMBER} games in the queue, the limit.")


def submit(db: Connection, guild: int, member: int, game: Game, report: Report) -> int | None:
    """The game's place in the queue, or None for a duplicate. Either way the member knows it."""
    check(db, guild, member, game)
    if report.in_training_dates:
        raise InputError("That game is from a day that the model was trained on, which is unfair.")
    guilds.enrol(db, guild)
    known = [(each, guild) for each in {game.fingerprint, *lookalikes.fingerprints(db, game)}]
    query = "INSERT OR IGNORE INTO insiders (fingerprint, guild, member) VALUES (?, ?, ?)"
    db.executemany(query, [(*each, member) for each in known])
    for table in ("rounds", "pool"):
        query = f"SELECT 1 FROM {table} WHERE fingerprint = ? AND guild = ?"
        if any(db.execute(query, each).fetchone() for each in known):
            return None
    entry = pool.add(db, game, "submit", guild, member)
    if entry is None:
        return None
    pool.make_ready(db, entry, report)
    return enqueue(db, guild, entry)


def enqueue(db: Connection, guild: int, entry: int) -> int:
    place = len(queue(db, guild)) + 1
    _reorder(db, [*(each.id for each in queue(db, guild)), entry])
    return place


def requeue(db: Connection, guild: int, entry: int) -> bool:
    """Puts a cancelled round's game last in the queue, if a member submitted it."""
    query = "UPDATE pool SET used = NULL WHERE id = ? AND submitter IS NOT NULL"
    is_submitted = db.execute(query, (entry,)).rowcount > 0
    if is_submitted:
        enqueue(db, guild, entry)
    return is_submitted


def queue(db: Connection, guild: int) -> list[Queued]:
    query = (
        "SELECT id, submitter, speed FROM pool WHERE guild = ? AND place IS NOT NULL ORDER BY place"
    )
    return [Queued(*row) for row in db.execute(query, (guild,))]


def skip(db: Connection, guild: int, place: int) -> None:
    db.execute("DELETE FROM pool WHERE id = ?", (_entries(db, guild, place)[place - 1],))


def move(db: Connection, guild: int, place: int, to: int) -> None:
    entries = _entries(db, guild, place, to)
    entries.insert(to - 1, entries.pop(place - 1))
    _reorder(db, entries)


def _entries(db: Connection, guild: int, *places: int) -> list[int]:
    entries = [each.id for each in queue(db, guild)]
    for place in places:
        if not 1 <= place <= len(entries):
            raise InputError(f"There is no place {place}: the queue holds {len(entries)}.")
    return entries


def _reorder(db: Connection, entries: list[int]) -> None:
    db.executemany("UPDATE pool SET place = ? WHERE id = ?", enumerate(entries, 1))
