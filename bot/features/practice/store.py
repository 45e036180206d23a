"""Members' drills and their schedules, sittings, streaks and reminders."""

from collections.abc import Collection

from pydantic import TypeAdapter

from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion
from bot.core.storage.schedule import Timetable
from bot.features.practice.rules import DAY, MOST_DRILLS, Deck, Kept, Practiser, Schedule, Sitting
from games.game import Game
from models.practice.drills import Drill

REMINDER = "practice reminder"
REMINDERS = Timetable("practisers", "remind_at", "remind_at IS NOT NULL", horizon=2 * DAY)
_KEPT_SITTINGS, _KEPT_GAMES = 10, 200
_DRILL, _GAME, _SITTING = TypeAdapter(Drill), TypeAdapter(Game), TypeAdapter(Sitting)


def add_drill(db: Connection, member: int, drill: Drill, game: Game, *, is_own: bool) -> int:
    """A position that the member has already keeps its drill and its schedule."""
    bare = Game(game.moves, start_fen=game.start_fen, chess960=game.chess960)
    values = (drill.key, _DRILL.dump_json(drill), _GAME.dump_json(bare, exclude_defaults=True))
    drill_id: int = db.execute(
        """INSERT INTO drills (member, position, drill, game, is_own, merit)
        VALUES (?, ?, CAST(? AS TEXT), CAST(? AS TEXT), ?, ?)
        ON CONFLICT DO UPDATE SET is_own = max(is_own, excluded.is_own) RETURNING id""",
        (member, *values, is_own, drill.merit),
    ).fetchone()[0]
    # Past the cap, the learnt go first, then the untried that teach least, then the best known.
    db.execute(
        """DELETE FROM drills WHERE id IN (SELECT id FROM drills WHERE member = ?
        ORDER BY id = ? DESC, due IS NULL, due, schedule IS NOT NULL,
            iif(schedule IS NULL, merit, id) DESC LIMIT -1 OFFSET ?)""",
        (member, drill_id, MOST_DRILLS),
    )
    return drill_id


def drill(db: Connection, drill_id: int) -> Kept | None:
    row = db.execute("SELECT * FROM drills WHERE id = ?", (drill_id,)).fetchone()
    if row is None:
        return None
    return Kept(
        drill_id,
        _DRILL.validate_json(row["drill"]),
        _GAME.validate_json(row["game"]),
        bool(row["is_own"]),
        Schedule(row["schedule"], row["due"]) if row["schedule"] else None,
    )


def next_drill(db: Connection, member: int, until: float, passed: Collection[int]) -> int | None:
    """The longest due, else the untried one that teaches most."""
    row = db.execute(
        f"""SELECT id FROM drills WHERE member = ? AND (due <= ? OR (schedule IS NULL AND is_own))
        AND id NOT IN ({", ".join("?" * len(passed))})
        ORDER BY due IS NULL, due, merit DESC LIMIT 1""",
        (member, until, *passed),
    ).fetchone()
    return row["id"] if row else None


def deck(db: Connection, member: int, until: float) -> Deck:
    query = """SELECT count(*) FILTER (WHERE schedule IS NULL AND is_own),
        count(*) FILTER (WHERE due <= ?), min(due) FROM drills WHERE member = ?"""
    return Deck(*db.execute(query, (until, member)).fetchone())


def set_schedule(db: Connection, drill_id: int, schedule: Schedule) -> None:
    query = "UPDATE drills SET schedule = ?, due = ? WHERE id = ?"
    db.execute(query, (schedule.card, schedule.due, drill_id))


def drilled_games(db: Connection, member: int) -> set[str]:
    query = "SELECT fingerprint FROM drilled_games WHERE member = ?"
    return {row["fingerprint"] for row in db.execute(query, (member,))}


def note_drilled(db: Connection, member: int, fingerprint: str) -> None:
    query = "INSERT OR IGNORE INTO drilled_games (member, fingerprint) VALUES (?, ?)"
    db.execute(query, (member, fingerprint))
    _keep_newest(db, "drilled_games", member, _KEPT_GAMES)


def add_sitting(db: Connection, member: int, sitting: Sitting) -> int:
    query = "INSERT INTO sittings (member, state) VALUES (?, ?) RETURNING id"
    sitting_id: int = db.execute(query, (member, _SITTING.dump_json(sitting).decode())).fetchone()[
        0
    ]
    _keep_newest(db, "sittings", member, _KEPT_SITTINGS)
    return sitting_id


def sitting(db: Connection, sitting_id: int, member: int) -> Sitting | None:
    query = "SELECT state FROM sittings WHERE id = ? AND member = ?"
    row = db.execute(query, (sitting_id, member)).fetchone()
    return _SITTING.validate_json(row["state"]) if row else None


def save_sitting(db: Connection, sitting_id: int, state: Sitting) -> None:
    query = "UPDATE sittings SET state = ? WHERE id = ?"
    db.execute(query, (_SITTING.dump_json(state).decode(), sitting_id))


def practiser(db: Connection, member: int) -> Practiser:
    query = "SELECT streak, practised, remind_at, reminders_ignored FROM practisers WHERE id = ?"
    return Practiser(*(db.execute(query, (member,)).fetchone() or ()))


def save_practiser(db: Connection, member: int, state: Practiser) -> None:
    db.execute(
        "REPLACE INTO practisers VALUES (?, ?, ?, ?, ?)",
        (member, state.streak, state.practised, state.remind_at, state.reminders_ignored),
    )


def _keep_newest(db: Connection, table: str, member: int, count: int) -> None:
    old = f"SELECT id FROM {table} WHERE member = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    db.execute(f"DELETE FROM {table} WHERE id IN ({old})", (member, count))


DELETION = Deletion(
    of_member=[
        "DELETE FROM drills WHERE member = :member",
        "DELETE FROM drilled_games WHERE member = :member",
        "DELETE FROM sittings WHERE member = :member",
        "DELETE FROM practisers WHERE id = :member",
        f"DELETE FROM outbox WHERE kind = '{REMINDER}' AND subject = :member",
    ]
)
