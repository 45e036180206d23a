"""The daily game: once on each local day, whatever the clocks or the bot's restarts do."""

from dataclasses import dataclass, replace

from bot.core.storage.database import Connection
from bot.features.pool.service.pool import NoGameError
from bot.features.rounds.rules import daily
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.modes import DAILY
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import rounds
from bot.features.rounds.store import guesses
from bot.features.rounds.store import rounds as stored_rounds
from bot.features.servers import store as guilds
from bot.features.servers.rules.options import Options
from bot.features.servers.rules.settings import GuildSettings

_RETRY_SECONDS = 60
_CLOCK_SLACK = 600


@dataclass(frozen=True)
class Score:
    """How a member did in a revealed daily game, and their streak on that day."""

    result: Result
    own: Guess
    streak: int


@dataclass(frozen=True)
class PayOff:
    """What a member learns at once from a guess. None of it depends on the answer."""

    others: int
    lean: daily.Lean | None
    streak: int
    best_streak: int
    deadline: float


@dataclass(frozen=True)
class Status:
    settings: GuildSettings
    today: Round | None
    streak: int
    last: Score | None


def start_due(db: Connection, guild: int, now: float) -> None:
    """Ends the server's last daily game and then opens today's, which is their posts' order too."""
    settings = guilds.settings_of(db, guild)
    following = daily.next_moment(settings, now)
    guilds.set_next_daily(db, guild, following)
    if following is None:
        return
    day = daily.day_begun(settings, now)
    # A game opened while the clock had jumped ahead gives its date back.
    for misdated in stored_rounds.dailies_opened_after(db, guild, now + _CLOCK_SLACK):
        stored_rounds.save(db, replace(rounds.close(db, misdated.id, now), day=None))
    last = stored_rounds.latest_daily(db, guild)
    if (last and (last.day or "") >= day.isoformat()) or following - now <= DAILY.fair_seconds:
        return
    if last:
        rounds.close(db, last.id, now)
    try:
        channel = settings.daily_channel
        round_ = rounds.start(db, DAILY, guild, channel, None, Options(), now, until=following)
    except NoGameError:
        guilds.set_next_daily(db, guild, now + _RETRY_SECONDS)
    else:
        stored_rounds.save(db, replace(round_, day=day.isoformat()))


def note_channel_broken(db: Connection, guild: int, channel: int) -> None:
    round_ = open_game(db, guild)
    if round_ and round_.series.channel == channel:
        note_interrupted(db, round_.id)


def note_interrupted(db: Connection, round_id: int) -> None:
    if (round_ := stored_rounds.by_id(db, round_id)) and round_.day:
        stored_rounds.save(db, replace(round_, interrupted=True))


def resume(db: Connection, guild: int, now: float) -> None:
    """Gives the server today's game after all, if a broken channel kept it from them."""
    settings, today = guilds.settings_of(db, guild), stored_rounds.latest_daily(db, guild)
    if today is None or today.is_past_deadline(now) or settings.daily_time is None:
        return
    if today.state is State.CANCELLED and today.interrupted and today.seen is None:
        stored_rounds.save(db, replace(today, day=None))
        guilds.set_next_daily(db, guild, now)
    elif today.state is State.OPEN and today.interrupted:
        rounds.move(db, today, settings.daily_channel, now)


def reschedule(db: Connection, guild: int, settings: GuildSettings, now: float) -> None:
    guilds.set_next_daily(db, guild, daily.next_moment(settings, now))


def open_game(db: Connection, guild: int) -> Round | None:
    return stored_rounds.latest_daily(db, guild, State.OPEN)


def streak(db: Connection, guild: int, member: int) -> int:
    """Daily games played in a row. A day with no game does not break it."""
    return daily.streak(guesses.days_played(db, guild, member))


def pay_off(db: Connection, round_: Round, made: Guess, *, is_first: bool) -> PayOff:
    """Only a first guess is placed, or changing it again and again would find the crowd's."""
    around = guesses.others_around(db, round_.id, made)
    days = list(guesses.days_played(db, round_.guild, made.member))
    lean = daily.lean(*around) if is_first else None
    streaks = daily.streak(days), daily.best_streak(days)
    return PayOff(sum(around), lean, *streaks, round_.deadline or round_.opened)


def score_in(db: Connection, round_id: int, member: int) -> Score | None:
    round_ = rounds.load(db, round_id)
    result = Result(round_, guesses.in_round(db, round_id), [])
    own = result.guess_by("discord", member)
    if own is None or not own.ranked or round_.state is not State.REVEALED:
        return None
    days = guesses.days_played(db, round_.guild, member, until=round_.day)
    return Score(result, own, daily.streak(days))


def status(db: Connection, guild: int, member: int) -> Status:
    last = stored_rounds.latest_daily(db, guild, State.REVEALED)
    return Status(
        guilds.settings_of(db, guild),
        open_game(db, guild),
        streak(db, guild, member),
        score_in(db, last.id, member) if last else None,
    )


def set_ping(db: Connection, guild: int, member: int, *, on: bool) -> None:
    guilds.set_flag(db, guild, "ping", member, on=on)


def is_pinged(db: Connection, guild: int, member: int) -> bool:
    return guilds.has_flag(db, guild, "ping", member)


def members_to_ping(db: Connection, guild: int) -> list[int]:
    return guilds.flagged(db, guild, "ping")
