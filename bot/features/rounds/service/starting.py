"""A member's asking for a round: their limits, the cooldown, and the wait for a game."""

import math
from contextlib import suppress

from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.core.words import counted
from bot.features.pool.service.pool import NoGameError
from bot.features.pool.store import pool
from bot.features.rounds.rules import limits
from bot.features.rounds.rules.modes import MEMBERS_MODES, Mode, mode_for
from bot.features.rounds.rules.posts import PostKind
from bot.features.rounds.rules.round import Refusal, Round
from bot.features.rounds.rules.wish import Wish
from bot.features.rounds.service import rounds
from bot.features.rounds.service.refusals import refuse
from bot.features.rounds.store import starts
from bot.features.servers import store as guilds
from games.errors import InputError

PATIENCE, _PATIENCE_FOR_A_KIND = 300, 45
_RETRY_SECONDS = 1


def start(db: Connection, wish: Wish, *, is_host: bool, pool_fetches: bool) -> Round | None:
    """None if it has to wait for a game. Then it starts by itself, even after a restart."""
    if starts.in_channel(db, wish.guild, wish.channel):
        raise InputError("A round is already waiting for its game here. It starts by itself.")
    if not is_host and not rounds.in_channel(db, wish.guild, wish.channel):
        _check_limits(db, wish)
        check_cooldown(db, wish.guild, wish.asked)
    try:
        return _open(db, wish, wish.asked)
    except NoGameError:
        if not (pool.next_unscored(db) or (pool_fetches and not pool.count_fresh(db))):
            raise
    starts.keep(db, wish, wish.asked + _RETRY_SECONDS)
    return None


def start_waiting(db: Connection, wish_id: int, now: float) -> None:
    wish = starts.by_id(db, wish_id)
    assert wish
    waited = abs(now - wish.asked)
    with suppress(InputError):  # Something else has taken the channel meanwhile.
        if waited > PATIENCE or not _try_to_open(db, wish, now):
            # A pool with games, and no more on their way, lacks the kind that was asked for.
            has_settled = pool.count_fresh(db) and not pool.next_unscored(db)
            if waited <= (_PATIENCE_FOR_A_KIND if has_settled else PATIENCE):
                starts.keep(db, wish, now + _RETRY_SECONDS)
                return
            post = Post(PostKind.NO_GAME, wish_id, wish.guild, wish.channel, Lane.LIVE)
            outbox.owe(db, post, now)
    starts.drop(db, wish.guild, wish.channel)


def check_may_end(db: Connection, guild: int, starter: int | None, member: int) -> None:
    """For a member who is no host."""
    if starter != member:
        raise InputError("Only a host, or whoever started the round, can do that.")
    refuse(Refusal.BARRED if guilds.has_flag(db, guild, "barred", member) else None)


def note_channel_deleted(db: Connection, guild: int, channel: int) -> None:
    """Its round is still scored. Its starter cannot cancel it there, and need not wait for it."""
    starts.drop(db, guild, channel)
    starts.free_starter(db, guild, channel, MEMBERS_MODES)


def waiting_in(db: Connection, guild: int, channel: int) -> Wish | None:
    return starts.in_channel(db, guild, channel)


def stop_waiting(db: Connection, wish: Wish, now: float) -> None:
    """Its round may have opened a moment ago."""
    starts.drop(db, wish.guild, wish.channel)
    round_ = rounds.in_channel(db, wish.guild, wish.channel)
    if round_ and round_.series.starter == wish.starter:
        rounds.end_series(db, round_.series.id, now)


def _open(db: Connection, wish: Wish, now: float) -> Round:
    mode = mode_for(wish.options)
    return rounds.start(db, mode, wish.guild, wish.channel, wish.starter, wish.options, now)


def _try_to_open(db: Connection, wish: Wish, now: float) -> Round | None:
    try:
        return _open(db, wish, now)
    except NoGameError:
        return None


def _check_limits(db: Connection, wish: Wish) -> None:
    usual = guilds.settings_of(db, wish.guild).round_seconds
    longest, most = limits.longest_round(usual), limits.most_rounds(wish.options, usual)
    if (wish.options.seconds or usual) > longest:
        raise InputError(f"A round of over {longest // 60} minutes takes a host to start.")
    if wish.options.rounds > most:
        raise InputError(
            f"A series of over {limits.LONGEST_SERIES // 60} minutes takes a host to start. "
            f"At this length you can have {counted(most, 'game')}."
        )
    if starts.holds_a_channel(db, wish.guild, wish.starter, MEMBERS_MODES):
        raise InputError("You have a round running in another channel. Finish or cancel it first.")


def check_cooldown(db: Connection, guild: int, now: float) -> None:
    """Rounds and duels between members share it."""
    cooldown = guilds.settings_of(db, guild).cooldown_seconds
    duels = (each for each in db.features.hooks(Mode) if each.head_to_head and not each.private)
    latest = starts.latest_start(db, guild, (*MEMBERS_MODES, *duels)) if cooldown else None
    if latest is not None and 0 <= now - latest < cooldown:
        minutes = math.ceil((latest + cooldown - now) / 60)
        wait = f"{minutes} minutes" if minutes > 1 else "under a minute"
        raise InputError(
            f"This server spaces its rounds and duels out, and the next can start in {wait}. "
            "Until then, /solo is open."
        )
