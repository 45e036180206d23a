"""Challenging, accepting and resigning, and playing on against the model."""

from dataclasses import dataclass, replace

from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection
from bot.features.duels import store
from bot.features.duels.rules import (
    DUEL,
    THE_MODEL,
    Contest,
    Duel,
    HeadToHead,
    Rivalry,
    Side,
    contest_of,
)
from bot.features.duels.service import scores
from bot.features.rounds.rules.modes import Mode
from bot.features.rounds.rules.round import Refusal, Round
from bot.features.rounds.service import rounds, starting
from bot.features.rounds.service.refusals import refuse
from bot.features.rounds.store import rounds as stored_rounds
from bot.features.servers import store as guilds
from bot.features.servers.rules.options import Options
from games.errors import InputError

# Of different members, within a few hours, none of whom accepted.
_MOST_PINGS = 5
_GONE = "That challenge has run out, or was taken back. Start another with /duel."


@dataclass(frozen=True)
class Career:
    records: list[HeadToHead]
    best_streak: int | None


@dataclass(frozen=True)
class Challenge:
    rivalry: Rivalry
    pings: bool

    @property
    def duel(self) -> Duel:
        return self.rivalry.duel


def challenge(
    db: Connection,
    guild: int,
    channel: int,
    challenger: Side,
    rival: Side,
    options: Options,
    now: float,
    *,
    by_host: bool = False,
) -> Challenge:
    """It takes the place of the challenger's last one, if that is still unanswered."""
    if challenger.member == rival.member:
        raise InputError("You cannot duel yourself. Pick someone else, or the model.")
    duel = Duel(
        0, Contest.BEST_OF, guild, channel, options, challenger, rival, now, by_host=by_host
    )
    _check_may_begin(db, duel, challenger.member, now)
    guilds.enrol(db, guild)
    store.delete_challenges_by(db, challenger.member)
    pinged = store.pinged_by(db, challenger.member, now)
    if pings := rival.member not in pinged and len(pinged) < _MOST_PINGS:
        store.note_ping(db, duel)
    return Challenge(scores.rivalry_of(db, store.add(db, duel)), pings)


def terms_of_rematch(db: Connection, duel_id: int, member: int) -> tuple[Side, Side, Options]:
    """The member's side first."""
    last = store.by_id(db, duel_id)
    if last is None or last.channel is None:
        raise InputError("That duel no longer exists. Start another with /duel.")
    own, rival = _side_of(last, member), last.other_than(member)
    return replace(own, wins=0), replace(rival, wins=0), last.options


def accept(db: Connection, duel_id: int, member: int, token: str | None, now: float) -> Duel:
    """Opens the first game. `token` is for a place where the bot cannot post."""
    duel = _open_challenge(db, duel_id, now)
    if _side_of(duel, member) != duel.rival:
        raise InputError(f"It is for {duel.rival.name} to accept.")
    _check_may_begin(db, duel, member, now)
    store.forget_ping(db, duel)
    starter = duel.challenger.member
    first = rounds.start(
        db, DUEL, duel.guild, duel.channel, starter, duel.options, now, invited=[member]
    )
    duel = replace(duel, series=first.series.id, token=token)
    store.save(db, duel)
    return duel


def decline(db: Connection, duel_id: int, member: int, now: float) -> Duel:
    """By the challenger, it takes the challenge back."""
    duel = _open_challenge(db, duel_id, now)
    _side_of(duel, member)
    store.delete(db, duel_id)
    return duel


def drop_challenge(db: Connection, duel_id: int, _now: float) -> None:
    store.delete(db, duel_id)


def resign(db: Connection, duel_id: int, member: int, now: float) -> Rivalry:
    duel = live(db, duel_id, member).resigned_by(member)
    assert duel.series
    scores.save(db, duel, now)
    rounds.end_series(db, duel.series, now)
    return scores.rivalry_of(db, duel)


def live(db: Connection, duel_id: int, member: int) -> Duel:
    """Raises unless the member is playing it."""
    duel = store.by_id(db, duel_id)
    if duel is None or duel.series is None or duel.ending:
        raise InputError("That is already over.")
    _side_of(duel, member)
    return duel


def play_the_model(
    db: Connection, mode: Mode, guild: int, member: int, name: str, options: Options, now: float
) -> Round:
    """The member's game in hand or their next, if they have begun. Else their first."""
    player, contest = Side(member, name), contest_of(mode)
    if begun := store.live_against_the_model(db, player.member, contest):
        return next_game(db, begun.id, player.member, now)
    first = rounds.start(db, mode, guild, None, player.member, options, now)
    # It belongs to no server, so that a personal best outlasts any of them.
    duel = Duel(0, contest, NO_GUILD, None, options, player, THE_MODEL, now, first.series.id)
    store.add(db, duel)
    return first


def next_game(db: Connection, duel_id: int, member: int, now: float) -> Round:
    """Against the model. Asked twice, it gives the same game."""
    series = live(db, duel_id, member).series
    latest = series and stored_rounds.latest_in_series(db, series)
    assert latest
    return latest if latest.state.in_play else rounds.open_next(db, latest.series, now)


def note_interaction(db: Connection, series: int, token: str) -> None:
    """A token lasts 15 minutes and five messages, so each guess renews the duel's."""
    duel = store.of_series(db, series)
    if duel and duel.token:
        store.save(db, replace(duel, token=token))


def rivalry(db: Connection, duel_id: int) -> Rivalry:
    duel = store.by_id(db, duel_id)
    if duel is None:
        raise InputError("That duel no longer exists.")
    return scores.rivalry_of(db, duel)


def career(db: Connection, guild: int, member: int) -> Career:
    return Career(list(store.records(db, guild, member).values()), store.best_streak(db, member))


def _open_challenge(db: Connection, duel_id: int, now: float) -> Duel:
    duel = store.by_id(db, duel_id)
    if duel and not duel.is_challenge:
        raise InputError("That challenge was already accepted.")
    if duel is None or now >= duel.expires:
        raise InputError(_GONE)
    return duel


def _side_of(duel: Duel, member: int) -> Side:
    side = duel.side(member)
    if side is None:
        raise InputError("That is someone else's duel. Start your own with /duel.")
    return side


def _check_may_begin(db: Connection, duel: Duel, asker: int, now: float) -> None:
    refuse(Refusal.BARRED if guilds.has_flag(db, duel.guild, "barred", asker) else None)
    if store.live_against_a_member(db, asker):
        raise InputError("You are in a duel already. Finish it or resign it first.")
    other = duel.other_than(asker)
    # One sentence for both, since neither is the asker's business.
    is_barred = guilds.has_flag(db, duel.guild, "barred", other.member)
    if is_barred or store.live_against_a_member(db, other.member):
        raise InputError(f"{other.name} is not free for a duel just now.")
    if not duel.by_host:
        starting.check_cooldown(db, duel.guild, now)
