"""What leaderboards, seasons, the weekly post and the ladder say and show."""

from bot.core.words import counted, ordinal
from bot.discord.text import escape
from bot.features.rounds.rules.guesses import Standing
from bot.features.rounds.rules.periods import Span
from bot.features.rounds.rules.points import PHANTOM_POINTS, PHANTOM_ROUNDS
from bot.features.seasons.messages.figures import (
    Message,
    against_the_model,
    medals,
    rounds_played,
    season_dates,
    season_title,
)
from bot.features.seasons.rules import Leaderboard
from workers.pictures import TablePicture, TableRow

_NEWCOMER_ROUNDS = 10
_HELD_DOWN = (
    f"Everyone starts with {PHANTOM_ROUNDS} imaginary rounds of {PHANTOM_POINTS} points. "
    "That holds a newcomer's mean down, so that one lucky guess is not top."
)


def leaderboard(board: Leaderboard, span: Span, asker: int) -> Message:
    title = {"week": "This week", "season": season_title(board.season), "all": "All time"}[span]
    if not board.players:
        return Message(f"**{escape(title)}**: no rounds yet. Start one with `/round`.")
    own = next((row for row in board.rows if (row.kind, row.member) == ("discord", asker)), None)
    text = [f"**{escape(title)}**, by points a round"]
    if board.page == 0:
        text.append(medals(board.rows))
    text.append(_own_place(own, board.players + 1))
    if board.server:
        text.append(against_the_model(board.server))
    dates = season_dates(board.season) if span == "season" else []
    table = TablePicture(
        title,
        f"Page {board.page + 1} of {board.pages}" if board.pages > 1 else "",
        ("Rounds", "Off by", "v model", "Points"),
        [_table_row(row, is_own=row is own) for row in board.rows],
        _HELD_DOWN,
        " · ".join([f"{counted(board.players, 'player')} and the model", *dates]),
    )
    lines = [
        f"{row.rank}. {row.name}: {row.skill:.0f} in {rounds_played(row)}" for row in board.rows
    ]
    return Message("\n".join(text), table, (*lines, _HELD_DOWN))


def _table_row(row: Standing, *, is_own: bool) -> TableRow:
    is_model = row.kind == "model"
    versus = "" if is_model else f"{row.wins}–{row.losses}"
    figures = (str(row.rounds), str(row.mean_error), versus, f"{row.skill:.0f}")
    return TableRow(row.rank, row.name, figures, is_own, is_model)


def _own_place(own: Standing | None, rows: int) -> str:
    if own is None:
        return "You have no score here. A guess counts once its round is revealed."
    text = f"{escape(own.name)} is **{ordinal(own.rank)}** of {rows} with {own.skill:.0f}"
    mean = round(own.points / own.rounds)
    if own.rounds < _NEWCOMER_ROUNDS and mean > round(own.skill):
        return f"{text}, held down from {mean} after only {rounds_played(own)}."
    return f"{text}."
