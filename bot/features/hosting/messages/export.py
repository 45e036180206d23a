"""A server's revealed guesses as CSV, whose cells stay text in any spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.round import Round

# Excel reads UTF-8 only after a byte order mark.
HEADER = "\ufeffround,opened_utc,scale,answer,model,member,name,guess,points\r\n"
# Where the list separator is not a comma, a spreadsheet starts a new cell inside ours.
_FORMULA_AFTER_A_SEPARATOR = re.compile(r"(?<=[;,\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def rows(history: Iterable[tuple[Round, Sequence[Guess]]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        (
            round_.id,
            f"{datetime.fromtimestamp(round_.opened, UTC):%Y-%m-%d %H:%M}",
            *(round_.scale, round_.answer, round_.model),
            *(as_text(str(each.member)), as_text(each.name), each.guess, each.points),
        )
        for round_, guesses in history
        for each in guesses
    )
    return text.getvalue()


def as_text(cell: str) -> str:
    """A spreadsheet would run a formula, round a long id, or turn "1-2" into a date."""
    cell = _FORMULA_AFTER_A_SEPARATOR.sub("'", cell)
    is_plain = cell[:1].isalpha()
    return cell if is_plain and cell.upper() not in ("TRUE", "FALSE") else f"'{cell}"
