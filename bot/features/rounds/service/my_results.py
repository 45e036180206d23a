"""One member's part in a revealed round, and how it moved them on the season's board."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.storage.database import Connection
from bot.features.rounds.rules.results import BoardMove, MyResult, Result
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State
from bot.features.rounds.store import board_moves, guesses, rounds, standings
from games.errors import InputError

_EVERYONE = 1_000_000


@contextmanager
def noting_moves(db: Connection, round_: Round, season: int) -> Iterator[None]:
    """Around the adding of a round's points. Later rounds would hide what this one changed."""
    ranking = standings.season_ranking(db, round_.guild, season)
    if ranking.period not in round_.periods:
        yield
        return
    before = standings.places_of_guessers(db, round_, ranking)
    yield
    after = standings.places_of_guessers(db, round_, ranking)
    moves = {member: BoardMove(before.get(member), rung) for member, rung in after.items()}
    board_moves.save(db, round_.id, moves)


def my_result(db: Connection, round_id: int, member: int) -> MyResult:
    round_ = rounds.by_id(db, round_id)
    if round_ and round_.state is State.VOID:
        raise InputError("A host voided that round, so its points were taken back.")
    if round_ is None or round_.state is not State.REVEALED:
        raise InputError("That round has no result.")
    totals = standings.series_totals(db, round_.series, ("discord", "model"), _EVERYONE)
    result = Result(round_, guesses.in_round(db, round_id), totals)
    own = result.guess_by("discord", member)
    if own is None:
        raise InputError("You made no guess in that round.")
    season = standings.calendar_of(db, round_.guild).season
    least = standings.season_ranking(db, round_.guild, season).least_rounds
    return MyResult(result, own, board_moves.of_member(db, round_id, member), least)
