"""What a leaderboard says and shows."""

from bot.core.words import counted, ordinal
from bot.discord.text import escape
from bot.features.rounds.rules.guesses import Standing
from bot.features.rounds.rules.points import PHANTOM_POINTS, PHANTOM_ROUNDS
from bot.features.seasons.messages.figures import (
    Message,
    against_the_model,
    medals,
    page_of,
    rounds_played,
    season_dates,
    season_title,
)
from bot.features.seasons.rules.boards import BoardKind, Leaderboard
from workers.pictures import TablePicture, TableRow

_NEWCOMER_ROUNDS = 10
_HELD_DOWN = (
    f"Each mean includes {PHANTOM_ROUNDS} imaginary rounds of {PHANTOM_POINTS} points, so that "
    "one lucky guess is not top."
)
_EVERY_DAY_ADDS = "The season's daily games, on total points: every day adds."


def leaderboard(board: Leaderboard, kind: BoardKind, asker: int) -> Message:
    ranking, season = board.ranking, season_title(board.season)
    title = {"week": "This week", "all": "All time", "daily": "Daily games"}.get(kind, season)
    if not board.players:
        hint = "See `/daily` for today's." if kind == "daily" else "Start one with `/round`."
        return Message(f"**{escape(title)}**: no rounds yet. {hint}")
    own = next((row for row in board.rows if (row.kind, row.member) == ("discord", asker)), None)
    text = [
        f"**{escape(title)}**, by {'total points' if ranking.by_total else 'points a round'}",
        medals(board.rows) if board.page == 0 else "",
        _own_place(board, own),
        against_the_model(board.server) if board.server else "",
    ]
    note = f"A place takes {counted(ranking.least_rounds, 'round')}. {_HELD_DOWN}"
    when = {"season": season_dates(board.season), "daily": [f"season {board.season.number}"]}
    table = TablePicture(
        title,
        page_of(board.page, board.pages),
        ("Days", "Off by", "Points")
        if ranking.by_total
        else ("Rounds", "Off by", "v model", "Points"),
        [_table_row(row, is_own=row is own, by_total=ranking.by_total) for row in board.rows],
        _EVERY_DAY_ADDS if ranking.by_total else note,
        " · ".join([f"{counted(board.players, 'player')} and the model", *when.get(kind, [])]),
    )
    lines = [
        f"{f'{row.rank}.' if row.is_placed else 'No place yet:'} {row.name}: "
        f"{row.skill:,.0f} in {rounds_played(row)}"
        for row in board.rows
    ]
    return Message("\n".join(filter(None, text)), table, (*lines, table.note))


def _table_row(row: Standing, *, is_own: bool, by_total: bool) -> TableRow:
    is_model = row.kind == "model"
    versus = [] if by_total else ["" if is_model else f"{row.wins}–{row.losses}"]
    figures = (str(row.rounds), str(row.mean_error), *versus, f"{row.skill:,.0f}")
    return TableRow(row.rank, row.name, figures, is_own, is_model, bool(row.is_placed))


def _own_place(board: Leaderboard, own: Standing | None) -> str:
    if board.asker_sits_out:
        return "You sit out this season's boards, and can have a place again in the next."
    if own is None:
        return "You have no score here. A guess counts once its round is revealed."
    if not own.is_placed:
        lacking = counted(board.ranking.least_rounds - own.rounds, "more round")
        return f"{escape(own.name)} has {own.skill:,.0f}, and needs **{lacking}** for a place."
    place = f"**{ordinal(own.rank)}** of {board.players + 1}"
    text = f"{escape(own.name)} is {place} with {own.skill:,.0f}"
    mean = round(own.points / own.rounds)
    if own.rounds < _NEWCOMER_ROUNDS and mean > round(own.skill):
        return f"{text}, held down from {mean} after only {rounds_played(own)}."
    return f"{text}."
