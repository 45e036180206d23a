"""A round's life. Each function loads, applies a rule, saves, and says what a channel is owed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.pool.rules.stock import mean_rating, own_scale
from bot.features.pool.service import pool
from bot.features.pool.store import exposure, reports
from bot.features.pool.store import pool as stored_pool
from bot.features.rounds.rules.fairness import unfairness
from bot.features.rounds.rules.guesses import Guess, Standing, scored
from bot.features.rounds.rules.modes import Mode, Timing
from bot.features.rounds.rules.pace import length_for
from bot.features.rounds.rules.posts import PostKind, owed_on_entering, post_about
from bot.features.rounds.rules.round import Guesser, Refusal, Round, Series
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import choosing, my_results
from bot.features.rounds.service.refusals import refuse
from bot.features.rounds.service.round_input import checked
from bot.features.rounds.store import guesses, rounds, standings
from bot.features.servers import store as guilds
from bot.features.servers.rules.options import Options
from games.errors import InputError
from models.report import Report

# How long new guesses gather before the count on a round's message is edited.
_RECOUNT_SECONDS = 2
# Discord allows few edits of a message that is over an hour old (its error 30046).
_OLD_MESSAGE_SECONDS, _OLD_RECOUNT_SECONDS = 3600, 600
_SERIES_PATIENCE = 120
_TOTALS_KEPT = 5


@dataclass(frozen=True)
class RoundView:
    """What anyone may be shown of a round. The report's ratings are secret until the reveal."""

    round: Round
    report: Report
    guesses: int


@dataclass(frozen=True)
class Referee:
    """A hook: keeps the score of head-to-head series. Each function also takes the time."""

    modes: tuple[Mode, ...]
    # Takes a revealed round and its guesses, and returns whether the series is over.
    note_game: Callable[[Connection, Round, Sequence[Guess], float], bool]
    note_stopped: Callable[[Connection, Series, float], None]


def load(db: Connection, round_id: int) -> Round:
    round_ = rounds.by_id(db, round_id)
    if round_ is None:
        raise InputError("That round no longer exists.")
    return round_


def report_of(db: Connection, round_: Round) -> Report:
    return reports.load(db, round_.game).on(round_.scale)


def view(db: Connection, round_id: int) -> RoundView:
    round_ = load(db, round_id)
    return RoundView(round_, report_of(db, round_), guesses.count(db, round_id, "discord"))


def in_channel(db: Connection, guild: int, channel: int | None) -> Round | None:
    """The latest round of the series that has the channel."""
    live = (each for each in rounds.live_in_channel(db, guild, channel) if each.mode.takes_channel)
    return next((rounds.latest_in_series(db, each.id) for each in live), None)


def open_to(db: Connection, guild: int, channel: int, member: int, now: float) -> Round | None:
    """The latest round in the channel that the member may guess in, and has not."""
    live = (
        rounds.latest_in_series(db, each.id) for each in rounds.live_in_channel(db, guild, channel)
    )
    waiting = (
        each
        for each in live
        if each
        and each.message
        and not each.refusal_to_guess(_guesser(db, each, member), now)
        and not guesses.made_by(db, each.id, "discord", member)
    )
    return max(waiting, key=lambda each: each.id, default=None)


def start(
    db: Connection,
    mode: Mode,
    guild: int,
    channel: int | None,
    starter: int | None,
    options: Options,
    now: float,
    *,
    invited: Iterable[int] = (),
    until: float | None = None,
) -> Round:
    """Starts a series and opens its first round. `until` is the deadline, if a calendar sets it."""
    players = frozenset(filter(None, (starter, *invited)) if mode.invited_only else ())
    series = Series(0, mode, guild, channel, starter, checked(options), players)
    guilds.enrol(db, guild)
    if starter:
        refuse(Refusal.BARRED if guilds.has_flag(db, guild, "barred", starter) else None)
        exposure.note_membership(db, guild, starter)
    if mode.takes_channel and in_channel(db, guild, channel):
        raise InputError("A round is already running in this channel.")
    if mode.private:
        for earlier in rounds.live_started_by(db, starter, mode):
            end_series(db, earlier.id, now)
    return open_next(db, series, now, until)


def open_next(db: Connection, series: Series, now: float, until: float | None = None) -> Round:
    """A new series is stored only once it has a game."""
    mode, options, settings = series.mode, series.options, guilds.settings_of(db, series.guild)
    scale = options.site or options.scale or settings.scale
    entry, report = choosing.draw(db, series, scale, now, until)
    is_converted = scale not in (None, own_scale(report.game)) and not report.game.over_the_board
    report = report.on(scale if scale and is_converted else own_scale(report.game))
    assert report.ratings and report.actual_mean
    series = replace(series, next_at=None) if series.id else rounds.add_series(db, series)
    rounds.save_series(db, series)
    previous = rounds.latest_in_series(db, series.id)
    usual_seconds = mode.seconds or settings.round_seconds
    seconds = options.seconds or length_for(len(report.game.moves), usual_seconds)
    round_ = Round(
        id=0,
        series=series,
        position=previous.position + 1 if previous else 1,
        game=entry,
        fingerprint=report.game.fingerprint,
        scale=report.ratings.scale,
        answer=report.actual_mean if is_converted else mean_rating(report.game),
        # Members are told the band, so the model is too.
        model=options.within_band(report.ratings.average.guess),
        opened=now,
        seconds=seconds if mode.timing is Timing.LENGTH else None,
        deadline=until,
        unfair=unfairness(
            mode,
            options,
            is_checked=stored_pool.is_checked(db, entry),
            usual_seconds=usual_seconds,
        ),
    )
    round_ = rounds.add(db, round_ if series.waits_for_its_post else round_.seen_at(now))
    _owe(db, round_, owed_on_entering(State.OPEN), now)
    return round_


def note_posted(db: Connection, round_id: int, message: int, seen: float, *, stale: bool) -> None:
    """Starts the round's time. `stale` says that its message shows another deadline."""
    round_ = replace(load(db, round_id).seen_at(seen), message=message)
    rounds.save(db, round_)
    if stale or round_.state is not State.OPEN or guesses.count(db, round_id, "discord"):
        _owe(db, round_, [PostKind.REFRESH], seen)
    if round_.day and round_.state is State.OPEN and _has_anyone_to_ping(db, round_.guild):
        _owe(db, round_, [PostKind.PING], seen)


def note_unpostable(db: Connection, round_id: int, now: float) -> None:
    """A round that nobody will see is cancelled, so that it holds neither channel nor game."""
    round_ = rounds.by_id(db, round_id)
    if round_ and round_.seen is None:
        end_series(db, round_.series.id, now)


def move(db: Connection, round_: Round, channel: int | None, now: float) -> None:
    """Posts an open round again in another channel. Its guesses stand."""
    if channel != round_.series.channel:
        round_ = replace(round_, series=replace(round_.series, channel=channel), message=None)
        rounds.save_series(db, round_.series)
        rounds.save(db, round_)
        _owe(db, round_, [PostKind.OPENING], now)


def earlier_guess(
    db: Connection, round_id: int, member: int, now: float
) -> tuple[Round, Guess | None]:
    """Raises if the member may not guess now."""
    round_ = load(db, round_id)
    if final := _final_private_guess(db, round_, member):
        return round_, final
    refuse(round_.refusal_to_guess(_guesser(db, round_, member), now))
    return round_, guesses.made_by(db, round_id, "discord", member)


def guess(
    db: Connection, round_id: int, member: int, name: str, value: int, now: float
) -> tuple[Round, Guess]:
    """Stores a member's guess, in place of any earlier one."""
    round_ = load(db, round_id)
    if final := _final_private_guess(db, round_, member):
        return round_, final
    refuse(round_.refusal_to_guess(_guesser(db, round_, member), now))
    may_know = not round_.mode.private and exposure.has_seen(db, round_.fingerprint, member)
    made = Guess("discord", member, name, value, ranked=not may_know)
    guesses.save(db, round_id, [made])
    exposure.note_membership(db, round_.guild, member)
    if round_.mode.ends_when_all_guessed and (
        guesses.count(db, round_id, "discord") >= len(round_.series.players)
    ):
        return reveal(db, round_.seen_at(now), now), made
    is_old = now - (round_.seen or now) > _OLD_MESSAGE_SECONDS
    _owe(
        db, round_, [PostKind.REFRESH], now + (_OLD_RECOUNT_SECONDS if is_old else _RECOUNT_SECONDS)
    )
    return round_, made


def guess_from_outside(db: Connection, round_id: int, timed: Iterable[tuple[float, Guess]]) -> None:
    """Stores guesses from a show, each judged by when it was made."""
    round_ = load(db, round_id)
    if round_.state.in_play:
        guesses.save(db, round_id, [each for at, each in timed if not round_.is_past_deadline(at)])


def close(db: Connection, round_id: int, now: float) -> Round:
    """Does what the round's mode says to do at its deadline."""
    round_ = load(db, round_id)
    if round_.state is not State.OPEN:
        return round_
    if round_.state_at_deadline is State.REVEALED:
        return reveal(db, round_, now)
    if round_.state_at_deadline is State.CANCELLED:
        end_series(db, round_.series.id, now)
        return load(db, round_id)
    return _change(db, round_, round_.state_at_deadline, now)


def reveal_early(db: Connection, round_id: int, now: float, asker: int | None = None) -> Round:
    """A reveal that a person asks for. Other servers may still be playing its game."""
    round_ = load(db, round_id)
    if asker:
        exposure.note_membership(db, round_.guild, asker)
    if round_.state is State.OPEN and round_.is_past_deadline(now):
        round_ = close(db, round_id, now)
        if not round_.state.in_play:
            return round_
    refuse(round_.refusal_to_reveal())
    return reveal(db, round_, now)


def reveal(db: Connection, round_: Round, now: float) -> Round:
    """Scores a round that is in play, and sees to what follows it."""
    made = guesses.in_round(db, round_.id)
    # Someone may have submitted this game, or been barred, since guessing.
    shut_out = {
        each
        for each in made
        if each.kind == "discord" and round_.refusal_to_play(_guesser(db, round_, each.member))
    }
    guesses.delete(db, round_.id, shut_out)
    kept = [each for each in made if each not in shut_out]
    kept = standings.marked_for_season(db, round_.guild, kept, now)
    guesses.save(db, round_.id, scored(kept, round_.answer, round_.model))
    calendar = standings.calendar_of(db, round_.guild)
    periods = calendar.periods_for(round_, now)
    for board in db.features.hooks(standings.Board):
        periods += board.periods_for(db, replace(round_, periods=periods), kept, now)
    round_ = _change(db, replace(round_, periods=periods), State.REVEALED, now)
    with my_results.noting_moves(db, round_, calendar.season):
        standings.add(db, round_)
    exposure.forget_submitters(db, round_.fingerprint, round_.guild)
    referee = _referee_of(db, round_.mode)
    is_over = referee.note_game(db, round_, kept, now) if referee else round_.is_last
    return replace(round_, series=_go_on(db, round_.series, now, is_over=is_over))


def continue_series(db: Connection, series_id: int, now: float) -> None:
    """Opens the round that is due, or ends the series if no game has turned up for a while."""
    series = rounds.series_by_id(db, series_id)
    assert series and series.next_at is not None
    try:
        open_next(db, series, now)
    except pool.NoGameError:
        if abs(now - series.next_at) <= _SERIES_PATIENCE:
            raise
        end_series(db, series_id, now)


def end_series(db: Connection, series_id: int, now: float) -> None:
    """Cancels the round in play, unscored, and plays no more."""
    round_ = rounds.latest_in_series(db, series_id)
    if round_ is None:
        return
    if round_.state.in_play:
        _cancel(db, round_, now)
        if not stored_pool.requeue(db, round_.guild, round_.game):
            exposure.forget_submitters(db, round_.fingerprint, round_.guild)
    series = round_.series
    rounds.save_series(db, replace(series, live=False, next_at=None))
    if referee := _referee_of(db, series.mode):
        referee.note_stopped(db, series, now)
    if series.live and series.keeps_score and series.waits_for_its_post and totals_of(db, series):
        _owe(db, round_, [PostKind.SERIES_ENDING], now)


def totals_of(db: Connection, series: Series) -> list[Standing]:
    """Its leaders, the model among them."""
    return standings.series_totals(db, series, ("discord", "model"), _TOTALS_KEPT)


def skip(db: Connection, round_: Round, now: float) -> Series:
    """Cancels a round that is in play, unscored. Its game is spent, and its series goes on."""
    _cancel(db, round_, now)
    exposure.forget_submitters(db, round_.fingerprint, round_.guild)
    return _go_on(db, round_.series, now, is_over=round_.is_last)


def void(db: Connection, guild: int, round_id: int, now: float) -> None:
    """Takes a revealed round's points back off every board."""
    round_ = rounds.by_id(db, round_id)
    if round_ is None or round_.guild != guild or round_.mode.invited_only:
        raise InputError(f"This server has no round #{round_id}.")
    if not round_.state.may_become(State.VOID):
        raise InputError(f"Only a revealed round can be voided, and #{round_id} is {round_.state}.")
    standings.take_back(db, round_)
    _change(db, round_, State.VOID, now)


def _has_anyone_to_ping(db: Connection, guild: int) -> bool:
    return bool(guilds.settings_of(db, guild).daily_role or guilds.flagged(db, guild, "ping"))


def _referee_of(db: Connection, mode: Mode) -> Referee | None:
    return next((each for each in db.features.hooks(Referee) if mode in each.modes), None)


def _go_on(db: Connection, series: Series, now: float, *, is_over: bool) -> Series:
    if is_over:
        series = replace(series, live=False)
    elif series.mode.break_seconds is not None:
        series = replace(series, next_at=now + series.mode.break_seconds)
    rounds.save_series(db, series)
    return series


def _cancel(db: Connection, round_: Round, now: float) -> None:
    _change(db, round_, State.CANCELLED, now)
    guesses.delete(db, round_.id, guesses.in_round(db, round_.id))


def _change(db: Connection, round_: Round, state: State, now: float) -> Round:
    round_ = round_.becomes(state)
    rounds.save(db, round_)
    _owe(db, round_, owed_on_entering(state), now)
    return round_


def _owe(db: Connection, round_: Round, kinds: Iterable[PostKind], due: float) -> None:
    for kind in kinds:
        if post := post_about(round_, kind):
            outbox.owe(db, post, due)


def _final_private_guess(db: Connection, round_: Round, member: int) -> Guess | None:
    """A private reveal is only a reply, which Discord may lose. Guessing again brings it back."""
    is_over = round_.mode.private and round_.state is State.REVEALED
    return guesses.made_by(db, round_.id, "discord", member) if is_over else None


def _guesser(db: Connection, round_: Round, member: int) -> Guesser:
    barred = guilds.has_flag(db, round_.guild, "barred", member)
    return Guesser(member, barred, exposure.has_submitted(db, round_.fingerprint, member))
