"""Each guesser's running sums for each period, so that a leaderboard is one short read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.core.storage.aliases import alias
from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import (
    DISCORD_MEDIAN_ID,
    MODEL_ID,
    Guess,
    GuesserKind,
    Standing,
)
from bot.features.rounds.rules.periods import (
    Calendar,
    Ranking,
    boards_of,
    is_of_a_season,
    season_period,
    series_period,
)
from bot.features.rounds.rules.points import PHANTOM_POINTS, PHANTOM_ROUNDS
from bot.features.rounds.rules.results import Rung
from bot.features.rounds.rules.round import Round, Series
from bot.features.servers.store import season_of, settings_of

_SKILL = f"(points + {PHANTOM_POINTS * PHANTOM_ROUNDS}.0) / (rounds + {PHANTOM_ROUNDS})"
_COLUMNS = "crowd, member, name, rounds, points, error, wins, losses"
_SELECT = f"SELECT {_SKILL} AS skill, {_COLUMNS}"
_RANKED_BY = f"iif(:by_total, points, {_SKILL})"
_IS_PLACED = "rounds >= :least_rounds"
_SELECT_RANKED = f"SELECT {_RANKED_BY} AS skill, {_COLUMNS}, {_IS_PLACED} AS placed"
_ON_THE_BOARD = """FROM standings WHERE guild = :guild AND period = :period
    AND (crowd = 'model' OR crowd = 'discord' AND member NOT IN (
        SELECT member FROM member_flags WHERE guild = :guild AND flag = 'barred'))"""
_BEST_FIRST = "ORDER BY placed DESC, skill DESC, rounds DESC, error, member"


@dataclass(frozen=True)
class Board:
    """A hook: a further kind of board, whose periods begin with `prefix`."""

    prefix: str
    guessers: tuple[GuesserKind, ...]
    # Takes a round with its periods so far, its guesses and the time. Returns periods to add.
    periods_for: Callable[[Connection, Round, Sequence[Guess], float], tuple[str, ...]]


@dataclass(frozen=True)
class SeasonRules:
    """A hook: who can have a place on a season's board. Each function first takes the server."""

    # Takes the season's number.
    least_rounds: Callable[[Connection, int, int], int]
    # Takes the time, and returns the aliases of those who sit the current season out.
    sitting_out: Callable[[Connection, int, float], set[int]]


def season_ranking(db: Connection, guild: int, season: int) -> Ranking:
    least = (each.least_rounds(db, guild, season) for each in db.features.hooks(SeasonRules))
    return Ranking(guild, season_period(season), max(least, default=1))


def marked_for_season(db: Connection, guild: int, made: Sequence[Guess], now: float) -> list[Guess]:
    hooks = db.features.hooks(SeasonRules)
    out = {member for each in hooks for member in each.sitting_out(db, guild, now)}
    return [
        replace(each, in_season=False)
        if out and each.kind == "discord" and alias(each.member) in out
        else each
        for each in made
    ]


def add(db: Connection, round_: Round) -> None:
    _count(db, round_, +1)


def take_back(db: Connection, round_: Round) -> None:
    _count(db, round_, -1)
    db.execute("DELETE FROM standings WHERE guild = ? AND rounds <= 0", (round_.guild,))


def leaders(
    db: Connection, ranking: Ranking, asker: int, size: int, skip: int = 0
) -> list[Standing]:
    """In order of rank, with the model's row and the asker's wherever they are."""
    values = vars(ranking) | {"size": size, "skip": skip}
    query = f"{_SELECT_RANKED} {_ON_THE_BOARD} {_BEST_FIRST} LIMIT :size OFFSET :skip"
    rows = [Standing(rank, *row) for rank, row in enumerate(db.execute(query, values), skip + 1)]
    absent = {MODEL_ID, asker} - {row.member for row in rows}
    rows += filter(None, (_row_of(db, ranking, member) for member in absent))
    return sorted(rows, key=lambda row: row.rank)


def places_of_guessers(db: Connection, round_: Round, ranking: Ranking) -> dict[int, Rung]:
    """SQLite does the ranking, since a large board read row by row would hold up every guess."""
    rows = db.execute(
        f"""SELECT member, place * placed, skill FROM (
            SELECT member, crowd, placed, skill, row_number() OVER ({_BEST_FIRST}) AS place
            FROM ({_SELECT_RANKED} {_ON_THE_BOARD}))
        WHERE crowd = 'discord' AND member IN (
            SELECT member FROM guesses WHERE round = :round AND crowd = 'discord' AND ranked)""",
        vars(ranking) | {"round": round_.id},
    )
    return {member: Rung(place, round(skill)) for member, place, skill in rows}


def best_members(db: Connection, ranking: Ranking, size: int) -> list[Standing]:
    """Of those with a place, ranked among themselves, without the model."""
    query = f"""{_SELECT_RANKED} {_ON_THE_BOARD} AND crowd = 'discord' AND {_IS_PLACED}
        {_BEST_FIRST} LIMIT :size"""
    rows = db.execute(query, vars(ranking) | {"size": size})
    return [Standing(rank, *row) for rank, row in enumerate(rows, 1)]


def count_members(db: Connection, guild: int, period: str) -> int:
    query = f"SELECT count(*) {_ON_THE_BOARD} AND crowd = 'discord'"
    return int(db.execute(query, {"guild": guild, "period": period}).fetchone()[0])


def of_the_model(db: Connection, ranking: Ranking) -> Standing | None:
    return _row_of(db, ranking, MODEL_ID)


def of_the_median(db: Connection, guild: int, period: str) -> Standing | None:
    row = db.execute(
        f"""{_SELECT} FROM standings WHERE guild = ? AND period = ?
        AND crowd = 'median' AND member = {DISCORD_MEDIAN_ID}""",
        (guild, period),
    ).fetchone()
    return Standing(0, *row) if row else None


def series_totals(
    db: Connection, series: Series, kinds: tuple[GuesserKind, ...], size: int
) -> list[Standing]:
    """A series is won on total points."""
    rows = db.execute(
        f"""{_SELECT} FROM standings WHERE guild = ? AND period = ?
        AND crowd IN ({", ".join("?" * len(kinds))}) ORDER BY points DESC, error LIMIT ?""",
        (series.guild, series_period(series.id), *kinds, size),
    )
    return [Standing(rank, *row) for rank, row in enumerate(rows, 1)]


def _row_of(db: Connection, ranking: Ranking, member: int) -> Standing | None:
    values = vars(ranking) | {"member": member}
    row = db.execute(f"{_SELECT_RANKED} {_ON_THE_BOARD} AND member = :member", values).fetchone()
    if row is None:
        return None
    above = f"""SELECT count(*) {_ON_THE_BOARD}
        AND ({_IS_PLACED}, {_RANKED_BY}, rounds, -error, -member)
            > (:placed, :skill, :rounds, -:error, -:member)"""
    return Standing(db.execute(above, values | dict(row)).fetchone()[0] + 1, *row)


def _counts_in(db: Connection, round_: Round, period: str) -> str:
    """The condition on a guess. Those made in public count in their series, but not a server's."""
    if period == series_period(round_.series.id):
        return "TRUE"
    own = (each.guessers for each in db.features.hooks(Board) if period.startswith(each.prefix))
    kinds = ", ".join(f"'{kind}'" for kind in next(own, ("discord", "model", "median")))
    counts = f"crowd IN ({kinds}) AND (crowd != 'median' OR member = {DISCORD_MEDIAN_ID})"
    return f"{counts} AND in_season" if is_of_a_season(period) else counts


def _count(db: Connection, round_: Round, sign: int) -> None:
    values = {
        "guild": round_.guild,
        "round": round_.id,
        "sign": sign,
        "answer": round_.answer,
        "miss": abs(round_.model - round_.answer),
    }
    for period in boards_of(round_):
        db.execute(
            f"""INSERT INTO standings (guild, period, {_COLUMNS})
            SELECT :guild, :period, crowd, member, name, :sign, :sign * points,
                :sign * abs(guess - :answer), :sign * (abs(guess - :answer) < :miss),
                :sign * (abs(guess - :answer) > :miss)
            FROM guesses WHERE round = :round AND ranked AND {_counts_in(db, round_, period)}
            ON CONFLICT DO UPDATE SET name = iif(:sign > 0, excluded.name, name),
                rounds = rounds + excluded.rounds, points = points + excluded.points,
                error = error + excluded.error, wins = wins + excluded.wins,
                losses = losses + excluded.losses""",
            values | {"period": period},
        )


def calendar_of(db: Connection, guild: int) -> Calendar:
    return Calendar(settings_of(db, guild).zone, season_of(db, guild))
