"""What the ladder says and shows."""

from bot.core.words import counted, ordinal
from bot.discord.text import escape
from bot.features.ladder.rules import FEWEST_ROUNDS, SMALLEST_CROWD, Ladder, Rung
from bot.features.seasons.messages.figures import Message
from bot.features.seasons.service.boards import ROWS_A_PAGE
from workers.pictures import TablePicture, TableRow

_LADDER_RULE = (
    "Lead is the points a round that a server's median guess earned over the model's, this month "
    f"and last, in rounds with {SMALLEST_CROWD} guessers or more."
)


def ladder(seen: Ladder) -> Message:
    own, places = seen.own, list(enumerate(seen.ranked, 1))
    shown = [(rank, each) for rank, each in places if rank <= ROWS_A_PAGE or each == own]
    if own is None:
        standing = "This server is not on it. A manager can join with `/settings ladder join`."
    elif own in seen.ranked:
        place = ordinal(seen.ranked.index(own) + 1)
        standing = f"**{escape(own.name)}** is {place} of {len(places)}."
    else:
        standing = (
            f"**{escape(own.name)}** has played {own.rounds} of the {FEWEST_ROUNDS} rounds that it "
            f"needs for a place. A round counts with {SMALLEST_CROWD} guessers or more, unless "
            "its game was submitted."
        )
    if not shown:
        return Message(f"**The server ladder** has no ranked server yet.\n{standing}")
    table = TablePicture(
        "The server ladder",
        "",
        ("Rounds", "Won", "Lost", "Lead"),
        [TableRow(rank, each.name, _rung(each), is_own=each == own) for rank, each in shown],
        _LADDER_RULE,
        counted(len(places), "server"),
    )
    lines = [f"{rank}. {each.name}: {_rung(each)[-1]}" for rank, each in shown]
    text = f"**The server ladder**: each server's crowd against the model\n{standing}"
    return Message(text, table, (*lines, _LADDER_RULE))


def _rung(rung: Rung) -> tuple[str, ...]:
    lead = f"{round(rung.edge):+}".replace("-", "−")
    return str(rung.rounds), str(rung.wins), str(rung.losses), lead
