"""Members who had their data deleted in mid-season, and so get no fresh start in it."""

from bot.core.storage.database import Connection

# Where the season has no end.
LONGEST_DAYS = 90
_IS_OVER = f"""(season != (SELECT season FROM guilds WHERE id = sit_outs.guild)
    OR since < :now - {LONGEST_DAYS * 86400} AND NOT EXISTS (SELECT 1 FROM seasons
        WHERE seasons.guild = sit_outs.guild AND number = season AND ends IS NOT NULL))"""
KEEPING = """INSERT OR IGNORE INTO sit_outs
    SELECT guild, season, alias(:member), (
        SELECT max(opened) FROM guesses CROSS JOIN rounds ON rounds.id = round
        WHERE guesses.member = :member AND guesses.crowd = 'discord' AND rounds.guild = guilds.id)
    FROM standings CROSS JOIN guilds ON guilds.id = guild
    WHERE member = :member AND crowd = 'discord' AND period = 'season-' || season"""


def aliases_in(db: Connection, guild: int, now: float) -> set[int]:
    query = f"SELECT member FROM sit_outs WHERE guild = :guild AND NOT {_IS_OVER}"
    return {member for (member,) in db.execute(query, {"guild": guild, "now": now})}


def drop_expired(db: Connection, now: float) -> None:
    db.execute(f"DELETE FROM sit_outs WHERE {_IS_OVER}", {"now": now})
