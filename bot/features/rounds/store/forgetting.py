"""What is deleted of a member's rounds, and of a server's."""

from bot.core.storage.deletion import ROWS_A_BITE, Deletion, some_rows

_SOME_SERIES = "SELECT id FROM series WHERE guild = :guild LIMIT 20"

DELETION = Deletion(
    of_member=[
        "DELETE FROM guesses WHERE member = :member AND crowd = 'discord'",
        "DELETE FROM standings WHERE member = :member AND crowd = 'discord'",
        # What they played alone, and a series that cannot go on without them.
        """DELETE FROM series WHERE id IN (SELECT series FROM players WHERE member = :member)
        AND (channel IS NULL OR live)""",
        "DELETE FROM players WHERE member = :member",
        "UPDATE series SET starter = NULL WHERE starter = :member",
        "UPDATE waiting_rounds SET starter = NULL WHERE starter = :member",
    ],
    of_server=[
        f"""DELETE FROM guesses WHERE (round, crowd, member) IN (
        SELECT round, crowd, member FROM rounds CROSS JOIN guesses ON round = rounds.id
        WHERE series IN ({_SOME_SERIES}) LIMIT {ROWS_A_BITE})""",
        f"DELETE FROM series WHERE id IN ({_SOME_SERIES})",
        some_rows("standings", "guild, period, crowd, member"),
    ],
)
