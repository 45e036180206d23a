"""The board of the daily game's streaks."""

from bot.core.words import counted, ordinal
from bot.discord.text import escape
from bot.features.seasons.messages.figures import Message, page_of
from bot.features.seasons.rules.boards import StreakBoard
from workers.pictures import TablePicture, TableRow

_TITLE = "Daily streaks"
_RULE = "Daily games played in a row, however the guesses went. A day with no game breaks none."


def streak_board(board: StreakBoard, asker: int) -> Message:
    if not board.players:
        return Message(f"**{_TITLE}**: nobody has one. See `/daily` for today's game.")
    own = next((row for row in board.rows if row.member == asker), None)
    standing = "You have no streak. One guess in the daily game starts it."
    if own:
        standing = (
            f"{escape(own.name)} is **{ordinal(own.rank)}** of {board.players} "
            f"with {counted(own.days, 'day')}."
        )
    table = TablePicture(
        _TITLE,
        page_of(board.page, board.pages),
        ("Played", "Best", "Streak"),
        [
            TableRow(row.rank, row.name, [*map(str, (row.played, row.best, row.days))], row is own)
            for row in board.rows
        ],
        _RULE,
        f"{counted(board.players, 'player')} on a streak",
    )
    lines = [f"{row.rank}. {row.name}: {counted(row.days, 'day')}" for row in board.rows]
    return Message(f"**{_TITLE}**\n{standing}", table, (*lines, _RULE))
