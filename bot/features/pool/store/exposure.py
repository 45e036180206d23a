"""Which answers are secret, and who may know one all the same."""

from collections.abc import Iterable

from bot.core.storage.database import Connection


def has_seen_sql(fingerprint: str, member: str) -> str:
    """A condition, given the SQL for a game and a member: that they may know its ratings.

    They submitted it, brought it to the bot, played it in private, or have played in a server
    that revealed it. Who read a reveal cannot be known, so all of that server's players count.
    """
    either = f"({member}, alias({member}))"
    return f"""(
        EXISTS (SELECT 1 FROM insiders
            WHERE insiders.fingerprint = {fingerprint} AND insiders.member IN {either})
        OR EXISTS (SELECT 1 FROM pool AS sighted CROSS JOIN sightings ON sightings.game = sighted.id
            WHERE sighted.fingerprint = {fingerprint} AND sightings.member IN {either})
        OR EXISTS (SELECT 1 FROM players CROSS JOIN rounds AS own ON own.series = players.series
            WHERE players.member = {member} AND own.fingerprint = {fingerprint}
            AND own.state IN ('revealed', 'void'))
        OR EXISTS (SELECT 1 FROM memberships CROSS JOIN rounds AS told
            ON told.fingerprint = {fingerprint} AND told.guild = memberships.guild
            CROSS JOIN series ON series.id = told.series
            WHERE memberships.member = {member} AND memberships.guild != 0
            AND told.state IN ('revealed', 'void') AND series.channel IS NOT NULL))"""


def has_seen(db: Connection, fingerprint: str, member: int) -> bool:
    query = f"SELECT {has_seen_sql(':game', ':member')}"
    return bool(db.execute(query, {"game": fingerprint, "member": member}).fetchone()[0])


def is_in_play(db: Connection, fingerprint: str) -> bool:
    query = """SELECT 1 FROM rounds INDEXED BY rounds_in_play
        WHERE fingerprint = ? AND state IN ('open', 'locked')"""
    return db.execute(query, (fingerprint,)).fetchone() is not None


def was_secret_at(db: Connection, fingerprint: str, moment: float) -> bool:
    """Whether a site gave the game just as it is, and no round had shown it by then."""
    query = """SELECT (SELECT min(from_site) FROM pool WHERE fingerprint = :game)
        AND NOT EXISTS (SELECT 1 FROM rounds WHERE fingerprint = :game AND opened <= :moment)"""
    return bool(db.execute(query, {"game": fingerprint, "moment": moment}).fetchone()[0])


def note_membership(db: Connection, guild: int, member: int) -> None:
    db.execute("INSERT OR IGNORE INTO memberships VALUES (?, ?)", (member, guild))


def is_member(db: Connection, guild: int, member: int) -> bool:
    query = "SELECT 1 FROM memberships WHERE member = ? AND guild = ?"
    return db.execute(query, (member, guild)).fetchone() is not None


def note_sighting(db: Connection, fingerprint: str, member: int) -> None:
    query = "INSERT OR IGNORE INTO sightings SELECT id, ? FROM pool WHERE fingerprint = ?"
    db.execute(query, (member, fingerprint))


def note_submitter(db: Connection, fingerprints: Iterable[str], guild: int, member: int) -> None:
    query = "INSERT OR IGNORE INTO insiders (fingerprint, guild, member) VALUES (?, ?, ?)"
    db.executemany(query, [(each, guild, member) for each in fingerprints])


def has_submitted(db: Connection, fingerprint: str, member: int) -> bool:
    query = """SELECT 1 FROM insiders
        WHERE fingerprint = :game AND member IN (:member, alias(:member))"""
    return db.execute(query, {"game": fingerprint, "member": member}).fetchone() is not None


def forget_submitters(db: Connection, fingerprint: str, guild: int) -> None:
    db.execute("DELETE FROM insiders WHERE fingerprint = ? AND guild = ?", (fingerprint, guild))
