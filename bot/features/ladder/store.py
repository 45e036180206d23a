"""The servers that have joined the ladder, and their sums."""

from collections.abc import Sequence

from bot.core.storage.database import Connection
from bot.features.ladder.rules import Rung
from bot.features.rounds.rules.guesses import DISCORD_MEDIAN_ID, MODEL_ID


def set_name(db: Connection, guild: int, name: str | None) -> bool:
    """False if another server has it."""
    query = "UPDATE OR IGNORE guilds SET ladder_name = ? WHERE id = ?"
    return db.execute(query, (name, guild)).rowcount > 0


def rungs(db: Connection, periods: Sequence[str]) -> list[Rung]:
    rows = db.execute(
        f"""SELECT id, ladder_name, total(crowd.rounds), total(crowd.points - model.points),
            total(crowd.wins), total(crowd.losses)
        FROM guilds
        LEFT JOIN standings AS crowd ON crowd.guild = id
            AND crowd.period IN ({", ".join("?" * len(periods))})
            AND crowd.crowd = 'median' AND crowd.member = {DISCORD_MEDIAN_ID}
        LEFT JOIN standings AS model ON model.guild = id AND model.period = crowd.period
            AND model.crowd = 'model' AND model.member = {MODEL_ID}
        WHERE ladder_name IS NOT NULL AND left_at IS NULL GROUP BY id""",
        periods,
    )
    return [Rung(guild, name, *map(int, sums)) for guild, name, *sums in rows]
