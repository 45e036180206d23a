"""A server's queue of members' games. Nothing here shows an answer."""

from bot.core.storage.database import Connection
from bot.features.host_log import service as host_log
from bot.features.pool.rules.queue import Queued
from bot.features.pool.service import secrecy
from bot.features.pool.service.pool import why_unfit
from bot.features.pool.store import exposure, pool
from bot.features.rounds.rules.round import Refusal
from bot.features.rounds.service.refusals import refuse
from bot.features.servers import store as guilds
from games.errors import InputError
from games.game import Game
from models.report import Report

MAX_PER_MEMBER = 3


def check(db: Connection, guild: int, member: int, game: Game) -> None:
    """Raises for what can be refused before the game is scored."""
    refuse(Refusal.BARRED if guilds.has_flag(db, guild, "barred", member) else None)
    if game.may_be_cut:
        raise InputError(
            "That game looks cut short: its moves stop without the result. "
            "Submit the whole PGN as a file, or the game's link."
        )
    if reason := why_unfit(game):
        raise InputError(f"That game cannot be used in a round: {reason}.")
    if sum(each.submitter == member for each in queue(db, guild)) >= MAX_PER_MEMBER:
        raise InputError(f"You have {MAX_PER_MEMBER} games in the queue, the limit.")


def submit(db: Connection, guild: int, member: int, game: Game, report: Report, now: float) -> bool:
    """Whether the game is in the queue now. It is not if the server has played it.

    That someone else has queued it is not told. Either way the member knows the game.
    """
    check(db, guild, member, game)
    if report.in_training_dates:
        raise InputError("That game is from a day that the model was trained on, which is unfair.")
    guilds.enrol(db, guild)
    known = secrecy.recognise(db, game, queued_in=guild)
    exposure.note_submitter(db, known, guild, member)
    for each in known:  # A submitter is forgotten when the round ends, even unrevealed.
        exposure.note_sighting(db, each, member)
    exposure.note_membership(db, guild, member)
    if any(pool.is_played_in(db, guild, each) for each in known):
        return False
    if not any(pool.is_queued_in(db, guild, each) for each in known):
        entry = pool.add(db, game, "submit", now, guild, member)
        assert entry
        pool.make_ready(db, entry, report)
        pool.enqueue(db, guild, entry)
        _tell_the_hosts(db, guild, member, now)
    return True


def approve(db: Connection, guild: int, entry: int) -> None:
    """By its entry, since its place changes as the queue moves."""
    if entry not in _entries(db, guild):
        raise InputError(f"Entry {entry} is not in the queue. See its entries with: queue.")
    pool.approve(db, entry)


def queue(db: Connection, guild: int) -> list[Queued]:
    return pool.queue(db, guild)


def skip(db: Connection, guild: int, place: int) -> None:
    pool.delete(db, _entries(db, guild, place)[place - 1])


def move(db: Connection, guild: int, place: int, to: int) -> None:
    entries = _entries(db, guild, place, to)
    entries.insert(to - 1, entries.pop(place - 1))
    pool.reorder(db, entries)


def _entries(db: Connection, guild: int, *places: int) -> list[int]:
    entries = [each.id for each in queue(db, guild)]
    for place in places:
        if not 1 <= place <= len(entries):
            raise InputError(f"There is no place {place}: the queue holds {len(entries)}.")
    return entries


def _tell_the_hosts(db: Connection, guild: int, member: int, now: float) -> None:
    """Who submitted a game hints at its rating, so a host who plays can leave that covered."""
    game = queue(db, guild)[-1]
    text = f"Entry {game.id} was submitted, by ||<@{member}>||."
    if not game.from_site:
        text += " Its ratings could not be checked."
    if game.awaits_a_host(needs_approval=guilds.settings_of(db, guild).approve_submissions):
        text += f" For it to count: `/host queue approve {game.id}`."
    host_log.note(db, guild, text, now)
