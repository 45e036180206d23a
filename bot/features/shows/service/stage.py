"""All that a show's pages are made from."""

from dataclasses import dataclass

from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import HOST_ID, GuesserKind, Standing
from bot.features.rounds.rules.periods import series_period
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import results, rounds
from bot.features.rounds.store import guesses, standings
from bot.features.shows import store
from bot.features.shows.rules import Show, Total, channel_period
from bot.features.shows.service import shows
from models.report import Report

AUDIENCES: tuple[GuesserKind, ...] = ("twitch", "discord")
PLACES = 5
_SIDES: tuple[GuesserKind, ...] = ("host", "median", "model")


@dataclass(frozen=True)
class Stage:
    """A show at its latest round. `report` is secret until there is a `result`."""

    show: Show
    round: Round
    # None for a round that was cancelled or voided.
    report: Report | None
    counts: dict[GuesserKind, int]
    host_guess: int | None
    # The totals of the host, the model and each audience's median.
    score: list[Standing]
    # Each audience's best in this show, and the Twitch channel's over all its shows.
    leaders: dict[GuesserKind, list[Total]]
    regulars: list[Total]
    result: Result | None


def on_air(db: Connection, key: str, *, as_host: bool) -> Stage | None:
    """None before the first round. Only the host's has the host's guess."""
    show = shows.by_key(db, key, as_host=as_host)
    round_ = shows.latest_round(db, show)
    if round_ is None:
        return None
    is_revealed, view = round_.state is State.REVEALED, show.view_of(round_)
    host_guess = guesses.made_by(db, round_.id, "host", HOST_ID) if as_host else None

    def best(period: str, kind: GuesserKind) -> list[Total]:
        return store.best(db, show.guild, period, kind, PLACES)

    has_regulars = show.twitch and view == "standings"
    return Stage(
        show=show,
        round=round_,
        report=rounds.report_of(db, round_) if is_revealed or round_.state.in_play else None,
        counts={kind: guesses.count(db, round_.id, kind) for kind in AUDIENCES},
        host_guess=host_guess.guess if host_guess else None,
        score=standings.series_totals(db, round_.series, _SIDES, 2 + len(AUDIENCES)),
        leaders={
            kind: best(series_period(round_.series.id), kind) if view else [] for kind in AUDIENCES
        },
        regulars=best(channel_period(str(show.twitch)), "twitch") if has_regulars else [],
        result=results.result_of(db, round_.id)[0] if is_revealed else None,
    )
