"""Challenges, duels and streaks, and the records that they add up to."""

import sqlite3
from dataclasses import replace

from pydantic import TypeAdapter

from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion, some_rows
from bot.core.storage.schedule import HOUR, Timetable
from bot.features.duels.rules import CHALLENGE_SECONDS, Contest, Duel, Ending, HeadToHead, Side
from bot.features.rounds.rules.guesses import MODEL_ID
from bot.features.servers.rules.options import Options

_OPTIONS = TypeAdapter(Options)
_PING_SPACING = 6 * HOUR
IS_CHALLENGE = "series IS NULL AND ending IS NULL"
_IS_LIVE = "series IS NOT NULL AND ending IS NULL"
_ENDINGS_THAT_COUNT = ", ".join(f"'{each}'" for each in Ending if each.counts)


def add(db: Connection, duel: Duel) -> Duel:
    """Returns it with its id."""
    (duel_id,) = db.execute(
        """INSERT INTO duels (contest, guild, channel, options, challenger, challenger_name,
            rival, rival_name, made, series, by_host)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            *(duel.contest, duel.guild, duel.channel, _OPTIONS.dump_json(duel.options).decode()),
            *(duel.challenger.member, duel.challenger.name, duel.rival.member, duel.rival.name),
            *(duel.made, duel.series, duel.by_host),
        ),
    ).fetchone()
    return replace(duel, id=duel_id)


def save(db: Connection, duel: Duel) -> None:
    db.execute(
        """UPDATE duels SET series = ?, played = ?, challenger_wins = ?, rival_wins = ?,
            ending = ?, winner = ?, token = ? WHERE id = ?""",
        (
            *(duel.series, duel.played, duel.challenger.wins, duel.rival.wins),
            *(duel.ending, duel.winner, duel.token, duel.id),
        ),
    )


def delete(db: Connection, duel_id: int) -> None:
    db.execute("DELETE FROM duels WHERE id = ?", (duel_id,))


def delete_challenges_by(db: Connection, member: int) -> None:
    db.execute(f"DELETE FROM duels WHERE challenger = ? AND {IS_CHALLENGE}", (member,))


def pinged_by(db: Connection, challenger: int, now: float) -> set[int]:
    """Those whom their challenges have lately pinged, to no avail."""
    query = """SELECT rival FROM challenge_pings
        WHERE challenger IN (:member, alias(:member)) AND made > :since"""
    values = {"member": challenger, "since": now - _PING_SPACING}
    return {rival for (rival,) in db.execute(query, values)}


def note_ping(db: Connection, duel: Duel) -> None:
    values = (duel.challenger.member, duel.rival.member, duel.made)
    db.execute("REPLACE INTO challenge_pings VALUES (?, ?, ?)", values)


def forget_ping(db: Connection, duel: Duel) -> None:
    query = "DELETE FROM challenge_pings WHERE challenger IN (:own, alias(:own)) AND rival = :rival"
    db.execute(query, {"own": duel.challenger.member, "rival": duel.rival.member})


def _forget_old_pings(db: Connection, now: float) -> None:
    db.execute("DELETE FROM challenge_pings WHERE made <= ?", (now - _PING_SPACING,))


def by_id(db: Connection, duel_id: int) -> Duel | None:
    return _first_where(db, "id = ?", duel_id)


def of_series(db: Connection, series: int) -> Duel | None:
    return _first_where(db, "series = ?", series)


def live_against_the_model(db: Connection, member: int, contest: Contest) -> Duel | None:
    condition = f"challenger = ? AND +rival = {MODEL_ID} AND contest = ? AND {_IS_LIVE}"
    return _first_where(db, condition, member, contest)


def live_against_a_member(db: Connection, member: int) -> Duel | None:
    condition = f"(challenger = ? OR rival = ?) AND rival != {MODEL_ID} AND {_IS_LIVE}"
    return _first_where(db, condition, member, member)


def records(
    db: Connection, guild: int, member: int, until: int | None = None
) -> dict[int, HeadToHead]:
    """Against each rival, the most played first: members in that server, and the model anywhere.

    `until` is the id of the last duel to count.
    """
    columns = "id, guild, contest, ending, winner"
    rows = db.execute(
        f"""SELECT other, name, max(id), sum(winner IS :member), sum(winner IS NULL),
            sum(winner IS other)
        FROM (SELECT {columns}, rival AS other, rival_name AS name FROM duels
                WHERE challenger = :member
            UNION ALL SELECT {columns}, challenger, challenger_name FROM duels
                WHERE rival = :member)
        WHERE contest = '{Contest.BEST_OF}' AND ending IN ({_ENDINGS_THAT_COUNT})
            AND +guild = iif(other = {MODEL_ID}, {NO_GUILD}, :guild) AND id <= coalesce(:until, id)
        GROUP BY other ORDER BY count(*) DESC, max(id) DESC""",
        {"guild": guild, "member": member, "until": until},
    )
    # With max(), SQLite takes the name from the latest duel.
    return {other: HeadToHead(Side(other, name), *sums) for other, name, _, *sums in rows}


def best_streak(db: Connection, member: int, before: int | None = None) -> int | None:
    query = f"""SELECT max(challenger_wins) FROM duels
        WHERE challenger = ? AND contest = '{Contest.STREAK}' AND id < coalesce(?, id + 1)"""
    best: int | None = db.execute(query, (member, before)).fetchone()[0]
    return best


def _first_where(db: Connection, condition: str, *values: object) -> Duel | None:
    row = db.execute(f"SELECT * FROM duels WHERE {condition}", values).fetchone()
    return _duel(row) if row else None


def _duel(row: sqlite3.Row) -> Duel:
    fields = dict(row)
    for side in ("challenger", "rival"):
        fields[side] = Side(row[side], fields.pop(f"{side}_name"), fields.pop(f"{side}_wins"))
    fields["contest"] = Contest(row["contest"])
    fields["options"] = _OPTIONS.validate_json(row["options"])
    fields["ending"] = row["ending"] and Ending(row["ending"])
    return Duel(**fields)


CHALLENGES = Timetable("duels", "made", IS_CHALLENGE, HOUR, delay=CHALLENGE_SECONDS)


DELETION = Deletion(
    # Without it, asking to be forgotten would be a way to ping someone again.
    keeping=[
        """UPDATE OR REPLACE challenge_pings SET challenger = alias(:member)
        WHERE challenger = :member"""
    ],
    of_member=[
        "DELETE FROM duels WHERE challenger = :member",
        "DELETE FROM duels WHERE rival = :member",
        "DELETE FROM challenge_pings WHERE rival = :member",
    ],
    expired=_forget_old_pings,
    of_server=[some_rows("duels", "id")],
)
