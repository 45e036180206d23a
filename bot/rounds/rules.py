"""A round's life: opened, guessed on, locked, revealed. Each function is one transaction."""

import statistics
from collections.abc import Iterable

from bot.rounds import lookalikes, pool, standings, submissions
from bot.rounds.options import Options
from bot.rounds.points import points
from bot.rounds.records import (
    DISCORD_MEDIAN,
    ONLY,
    OPTIONS,
    TWITCH_MEDIAN,
    Guess,
    Kind,
    Round,
    guesses_in,
    latest_in_series,
    round_by_id,
    rounds_where,
)
from bot.storage import guilds
from bot.storage.database import Connection
from games.errors import InputError
from games.game import Game

BREAK_SECONDS = 15
PRACTICE_SECONDS = 1800
CLOSED = "Guessing has closed for this round."


def start(
    db: Connection,
    kind: Kind,
    guild: int,
    channel: int | None,
    starter: int | None,
    options: Options,
    now: float,
) -> Round:
    """Starts a series and opens its first round."""
    guilds.enrol(db, guild)
    if starter and guilds.has_flag(db, guild, "barred", starter):
        raise InputError("A host has barred you from this server's rounds.")
    if kind in ("round", "show") and live_series(db, guild, channel):
        raise InputError("A round is already running in this channel.")
    if kind == "practice":
        for left in rounds_where(
            db, "starter = ? AND kind = 'practice' AND state = 'open'", starter
        ):
            end_series(db, left.series)
    series = db.execute(
        "INSERT INTO series (guild, channel, kind, starter, options) VALUES (?, ?, ?, ?, ?)",
        (guild, channel, kind, starter, OPTIONS.dump_json(options).decode()),
    ).lastrowid
    return open_next(db, series or 0, now)


def open_next(db: Connection, series: int, now: float) -> Round:
    row = db.execute("SELECT * FROM series WHERE id = ?", (series,)).fetchone()
    options, settings = OPTIONS.validate_json(row["options"]), guilds.settings_of(db, row["guild"])
    entry, report = pool.take(
        db, row["guild"], row["kind"], row["starter"], options, settings.scale
    )
    report = report.on(settings.scale) if settings.scale else report
    assert report.ratings
    # Members are told the band, so the model is too.
    low, high = options.band or (0, 10_000)
    model = min(max(report.ratings.average.guess, low), high)
    seconds = (
        PRACTICE_SECONDS if row["kind"] == "practice" else options.seconds or settings.round_seconds
    )
    previous = latest_in_series(db, series)
    round_id = db.execute(
        """INSERT INTO rounds
        (series, guild, position, game, fingerprint, scale, answer, model, opened, deadline)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            *(series, row["guild"], previous.position + 1 if previous else 1, entry),
            *(report.game.fingerprint, report.ratings.scale),
            *(report.actual_mean, model, now, None if row["kind"] == "show" else now + seconds),
        ),
    ).lastrowid
    db.execute("UPDATE series SET next_at = NULL WHERE id = ?", (series,))
    return round_by_id(db, round_id or 0)


def live_series(db: Connection, guild: int, channel: int | None) -> int | None:
    row = db.execute(
        """SELECT id FROM series WHERE live AND guild = ? AND channel IS ?
        AND kind IN ('round', 'show')""",
        (guild, channel),
    ).fetchone()
    return row["id"] if row else None


def check_can_guess(db: Connection, round_id: int, member: int, now: float) -> Round:
    round_ = round_by_id(db, round_id)
    if round_.state != "open" or _is_past_deadline(round_, now):
        raise InputError(CLOSED)
    if round_.kind == "practice":
        if member != round_.starter:
            raise InputError("That is someone else's practice round.")
    elif guilds.has_flag(db, round_.guild, "barred", member):
        raise InputError("A host has barred you from this server's rounds.")
    elif member in _insiders(db, round_):
        raise InputError("You submitted this game, so you sit this round out.")
    return round_


def guess(db: Connection, round_id: int, member: int, name: str, value: int, now: float) -> Round:
    """Stores a member's guess, in place of any earlier one."""
    round_ = check_can_guess(db, round_id, member, now)
    _store(db, round_id, [Guess("discord", member, name, value)])
    return reveal(db, round_id, now) if round_.kind == "practice" else round_


def guess_from_outside(db: Connection, round_id: int, timed: Iterable[tuple[float, Guess]]) -> None:
    """Stores guesses from a show, each judged by when it was made."""
    round_ = round_by_id(db, round_id)
    if round_.in_play:
        _store(db, round_id, [each for made, each in timed if not _is_past_deadline(round_, made)])


def lock_at(db: Connection, round_id: int, moment: float) -> None:
    db.execute(
        "UPDATE rounds SET deadline = ? WHERE id = ? AND deadline IS NULL", (moment, round_id)
    )


def close_due(db: Connection, now: float) -> None:
    """A show's round waits for its host after the lock; any other is revealed at once."""
    for round_ in rounds_where(db, "state = 'open' AND deadline <= ?", now):
        if round_.kind == "show":
            db.execute("UPDATE rounds SET state = 'locked' WHERE id = ?", (round_.id,))
        elif round_.kind == "practice":
            end_series(db, round_.series)
        else:
            reveal(db, round_.id, now)


def reveal(db: Connection, round_id: int, now: float) -> Round:
    """Scores the round. A second call changes nothing."""
    round_ = round_by_id(db, round_id)
    if not round_.in_play:
        return round_
    # Someone may have submitted this game, or been barred, since guessing.
    out = _insiders(db, round_) | set(guilds.flagged(db, round_.guild, "barred"))
    if round_.kind != "practice":
        query = "DELETE FROM guesses WHERE round = ? AND crowd = 'discord' AND member = ?"
        db.executemany(query, [(round_id, member) for member in out])
    made = guesses_in(db, round_id)
    if made:
        made.append(Guess("model", ONLY, "The model", round_.model))
    for crowd, member in (("discord", DISCORD_MEDIAN), ("twitch", TWITCH_MEDIAN)):
        if values := [each.guess for each in made if each.crowd == crowd]:
            made.append(Guess("median", member, "The crowd", round(statistics.median(values))))
    _store(db, round_id, made, answer=round_.answer)
    db.execute(
        "UPDATE rounds SET state = 'revealed', attempts = 0, periods = ? WHERE id = ?",
        (" ".join(standings.periods_for(db, round_, now)), round_id),
    )
    revealed = round_by_id(db, round_id)
    standings.count(db, revealed, +1)
    _forget_insiders(db, round_)
    if round_.position >= round_.options.rounds:
        db.execute("UPDATE series SET live = 0 WHERE id = ?", (round_.series,))
    elif round_.kind == "round":
        db.execute(
            "UPDATE series SET next_at = ? WHERE id = ?", (now + BREAK_SECONDS, round_.series)
        )
    return revealed


def reveal_early(db: Connection, round_id: int, now: float) -> None:
    """A reveal that a person asks for. In a show, the lock and its delay must come first."""
    close_due(db, now)
    round_ = round_by_id(db, round_id)
    if round_.kind == "show" and round_.state == "open":
        raise InputError("Lock the round on the host's page first, and let the stream delay pass.")
    reveal(db, round_id, now)


def end_series(db: Connection, series: int) -> None:
    """Cancels the round in play, unscored, and plays no more."""
    for round_ in rounds_where(db, "series = ? AND state IN ('open', 'locked')", series):
        db.execute("UPDATE rounds SET state = 'cancelled', attempts = 0 WHERE id = ?", (round_.id,))
        db.execute("DELETE FROM guesses WHERE round = ?", (round_.id,))
        if not submissions.requeue(db, round_.guild, round_.game):
            _forget_insiders(db, round_)
    db.execute("UPDATE series SET live = 0, next_at = NULL WHERE id = ?", (series,))


def void(db: Connection, guild: int, round_id: int) -> None:
    """Takes a revealed round's points back off every board."""
    found = rounds_where(
        db, "rounds.id = ? AND rounds.guild = ? AND kind != 'practice'", round_id, guild
    )
    if not found:
        raise InputError(f"This server has no round #{round_id}.")
    if found[0].state != "revealed":
        raise InputError(
            f"Only a revealed round can be voided, and #{round_id} is {found[0].state}."
        )
    standings.count(db, found[0], -1)
    db.execute("UPDATE rounds SET state = 'void', attempts = 0 WHERE id = ?", (round_id,))


def check_not_in_play(db: Connection, game: Game) -> None:
    """Refuses a game that any round is using, even with some moves cut off or changed."""
    for fingerprint in lookalikes.fingerprints(db, game):
        if rounds_where(db, "fingerprint = ? AND state IN ('open', 'locked')", fingerprint):
            raise InputError("That game is in a round right now. Ask again after the reveal.")


def _is_past_deadline(round_: Round, moment: float) -> bool:
    return round_.deadline is not None and moment >= round_.deadline


def _insiders(db: Connection, round_: Round) -> set[int]:
    query = "SELECT member FROM insiders WHERE fingerprint = ?"
    return {row["member"] for row in db.execute(query, (round_.fingerprint,))}


def _forget_insiders(db: Connection, round_: Round) -> None:
    query = "DELETE FROM insiders WHERE fingerprint = ? AND guild = ?"
    db.execute(query, (round_.fingerprint, round_.guild))


def _store(db: Connection, round_id: int, made: list[Guess], answer: int | None = None) -> None:
    db.executemany(
        "REPLACE INTO guesses VALUES (?, ?, ?, ?, ?, ?)",
        [
            (
                round_id,
                each.crowd,
                each.member,
                each.name,
                each.guess,
                None if answer is None else points(each.guess - answer),
            )
            for each in made
        ],
    )
