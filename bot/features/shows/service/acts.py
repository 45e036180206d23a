"""What a show's host does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import HOST_ID, Guess
from bot.features.rounds.rules.round import Refusal, Round
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import rounds
from bot.features.rounds.service.refusals import refuse
from bot.features.rounds.store import guesses
from bot.features.rounds.store import rounds as stored_rounds
from bot.features.shows import store
from bot.features.shows.rules import Show, View
from bot.features.shows.service import shows
from games.errors import InputError
from models.review.side_lines import LineKind, side_lines

# These may have to wait for the pool.
DRAWING_A_GAME = ("next", "skip")


@dataclass(frozen=True)
class _Act:
    db: Connection
    show: Show
    round: Round
    value: int
    now: float

    def put_on_screen(self, show: Show) -> None:
        store.save(self.db, show)


def act(db: Connection, key: str, round_id: int, action: str, value: int, now: float) -> None:
    """`round_id` keeps a double click from reaching the next round."""
    show = shows.by_key(db, key, as_host=True)
    round_ = shows.latest_round(db, show)
    if round_ is None or round_.id != round_id:
        raise InputError("That round is over.")
    if action not in _ACTS:
        raise InputError("There is no such action.")
    _ACTS[action](_Act(db, show, round_, value, now))


def _step(act: _Act) -> None:
    """The standings cover the board, so they give way to a step."""
    is_covered = act.round.state is State.REVEALED and act.show.view_of(act.round) == "standings"
    _go_to(act, "review" if is_covered else act.show.view)


def _review(act: _Act) -> None:
    _go_to(act, _once_revealed(act, "review"))


def _go_to(act: _Act, view: View | None) -> None:
    last = len(rounds.report_of(act.db, act.round).game.moves)
    act.put_on_screen(act.show.at(min(max(act.value, 0), last), view))


def _play_on(kind: LineKind, act: _Act) -> None:
    """One more move of a line from the ply in `value`. After its last, the game's position."""
    show = act.show.at(act.value, _once_revealed(act, "review"))
    report = rounds.report_of(act.db, act.round)
    moment = report.commentary and report.commentary.moment_at(act.value)
    if not (report.commentary and moment):
        raise InputError("That move is not one of the review's moments.")
    lines = side_lines(report.commentary.moves[moment.ply], report.game.moves[moment.ply])
    made = act.show.side_ply if (act.show.side_line, act.show.ply) == (kind, moment.ply) else 0
    has_more = made < len(lines.get(kind, ()))
    act.put_on_screen(replace(show, side_line=kind, side_ply=made + 1) if has_more else show)


def _result(act: _Act) -> None:
    act.put_on_screen(act.show.at(act.show.ply, _once_revealed(act, "result")))


def _standings(act: _Act) -> None:
    act.put_on_screen(act.show.at(act.show.ply, _once_revealed(act, "standings")))


def _once_revealed(act: _Act, view: View) -> View:
    if act.round.state is not State.REVEALED:
        raise InputError("Reveal this round first.")
    return view


def _flip(act: _Act) -> None:
    act.put_on_screen(replace(act.show, flipped=not act.show.flipped))


def _guess(act: _Act) -> None:
    is_locking = act.round.state is not State.OPEN or act.round.deadline is not None
    refuse(Refusal.CLOSED if is_locking else None)
    guess = Guess("host", HOST_ID, "The host", act.value)
    rounds.guess_from_outside(act.db, act.round.id, [(act.now, guess)])


def _lock(act: _Act) -> None:
    if act.round.state is not State.OPEN:
        return
    if guesses.made_by(act.db, act.round.id, "host", HOST_ID) is None:
        raise InputError("Make your own guess first.")
    round_ = act.round.locking_at(act.now + act.show.delay)
    stored_rounds.save(act.db, round_)
    if round_.is_past_deadline(act.now):
        rounds.close(act.db, round_.id, act.now)


def _reveal(act: _Act) -> None:
    if act.round.state.in_play:
        rounds.reveal_early(act.db, act.round.id, act.now)


def _next(act: _Act) -> None:
    if act.round.state.in_play:
        raise InputError("Reveal this round first.")
    if not act.round.series.live:
        raise InputError("The show is over.")
    rounds.open_next(act.db, act.round.series, act.now)
    act.put_on_screen(act.show.with_a_new_game())


def _skip(act: _Act) -> None:
    if not act.round.state.in_play:
        raise InputError("That round is over.")
    series = rounds.skip(act.db, act.round, act.now)
    if series.live:
        rounds.open_next(act.db, series, act.now)
    act.put_on_screen(act.show.with_a_new_game())


def _end(act: _Act) -> None:
    shows.end(act.db, act.show.guild, act.now)


_ACTS: dict[str, Callable[[_Act], None]] = {
    "step": _step,
    "flip": _flip,
    "guess": _guess,
    "lock": _lock,
    "reveal": _reveal,
    "review": _review,
    "why": partial(_play_on, "why"),
    "better": partial(_play_on, "better"),
    "result": _result,
    "standings": _standings,
    "next": _next,
    "skip": _skip,
    "end": _end,
}
