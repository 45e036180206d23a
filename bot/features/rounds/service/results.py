"""What a revealed round came to."""

from bot.core.storage.database import Connection
from bot.features.pool.store import pool
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import rounds
from bot.features.rounds.store import guesses
from games.errors import InputError
from models.report import Report


def result_of(db: Connection, round_id: int) -> tuple[Result, Report]:
    round_ = rounds.load(db, round_id)
    if round_.state is State.VOID:
        raise InputError("A host voided that round, so its points were taken back.")
    if round_.state is not State.REVEALED:
        raise InputError("That round has not been revealed.")
    result = Result(
        round_,
        guesses.in_round(db, round_id),
        rounds.totals_of(db, round_.series),
        pool.submitter_of(db, round_.game),
    )
    return result, rounds.report_of(db, round_)


def series_at(db: Connection, round_id: int) -> Result:
    """The totals of a round's series, whatever became of that round."""
    round_ = rounds.load(db, round_id)
    return Result(round_, [], rounds.totals_of(db, round_.series))
