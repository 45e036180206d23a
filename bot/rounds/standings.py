"""Leaderboards: running sums for each period, and their ranking."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.rounds.points import PHANTOM_POINTS, PHANTOM_ROUNDS
from bot.rounds.records import DISCORD_MEDIAN, Crowd, Round
from bot.storage import guilds
from bot.storage.database import Connection

Span = Literal["week", "season", "all"]
_SKILL = f"(points + {PHANTOM_POINTS * PHANTOM_ROUNDS}.0) / (rounds + {PHANTOM_ROUNDS})"
_COLUMNS = "crowd, member, name, rounds, points, error, wins, losses"
_NOT_BARRED = """NOT (crowd = 'discord' AND member IN (
    SELECT member FROM member_flags WHERE guild = :guild AND flag = 'barred'))"""


@dataclass(frozen=True)
class Standing:
    """`wins` and `losses` are against the model, on the rounds that this row played."""

    rank: int
    skill: float
    crowd: Crowd
    member: int
    name: str
    rounds: int
    points: int
    error: int
    wins: int
    losses: int

    @property
    def mean_error(self) -> int:
        return round(self.error / self.rounds)

    @property
    def ties(self) -> int:
        return self.rounds - self.wins - self.losses


@dataclass(frozen=True)
class Board:
    """`rows` are the top ones, then the model's and the asker's if they rank lower."""

    rows: list[Standing]
    server: Standing | None


def period_of(db: Connection, guild: int, span: Span, now: float) -> str:
    if span == "week":
        return f"{datetime.fromtimestamp(now, guilds.settings_of(db, guild).zone):week-%G-%V}"
    return f"season-{guilds.season_of(db, guild)}" if span == "season" else "all"


def series_period(series: int) -> str:
    return f"series-{series}"


def periods_for(db: Connection, round_: Round, now: float) -> list[str]:
    if round_.kind == "practice":
        return []
    # A band tells half the answer, so its points would not be comparable.
    spans: tuple[Span, ...] = () if round_.options.band else ("week", "season", "all")
    ended = min(now, round_.deadline or now)
    periods = [period_of(db, round_.guild, span, ended) for span in spans]
    is_series = round_.options.rounds > 1 or round_.kind == "show"
    return [*periods, series_period(round_.series)] if is_series else periods


def count(db: Connection, round_: Round, sign: int) -> None:
    """Adds a revealed round to its periods' sums, or takes it off again."""
    values = {
        "guild": round_.guild,
        "round": round_.id,
        "sign": sign,
        "answer": round_.answer,
        "miss": abs(round_.model - round_.answer),
    }
    for period in (round_.periods or "").split():
        # Twitch's guesses are public, so like the host's they count in the show only.
        db.execute(
            f"""INSERT INTO standings (guild, period, {_COLUMNS})
            SELECT :guild, :period, crowd, member, name, :sign, :sign * points,
                :sign * abs(guess - :answer), :sign * (abs(guess - :answer) < :miss),
                :sign * (abs(guess - :answer) > :miss)
            FROM guesses WHERE round = :round AND (:is_series OR crowd IN ('discord', 'model')
                OR (crowd = 'median' AND member = {DISCORD_MEDIAN}))
            ON CONFLICT DO UPDATE SET name = iif(:sign > 0, excluded.name, name),
                rounds = rounds + excluded.rounds, points = points + excluded.points,
                error = error + excluded.error, wins = wins + excluded.wins,
                losses = losses + excluded.losses""",
            values | {"period": period, "is_series": period.startswith("series")},
        )
    if sign < 0:
        db.execute("DELETE FROM standings WHERE guild = ? AND rounds <= 0", (round_.guild,))


def board(db: Connection, guild: int, span: Span, asker: int, now: float, size: int = 10) -> Board:
    values = {"guild": guild, "period": period_of(db, guild, span, now), "asker": asker}
    ranked = f"""FROM standings WHERE guild = :guild AND period = :period
        AND crowd IN ('discord', 'model') AND {_NOT_BARRED}"""
    select = f"SELECT {_SKILL} AS skill, {_COLUMNS}"
    top = db.execute(f"{select} {ranked} ORDER BY skill DESC, rounds DESC LIMIT {size}", values)
    rows = [Standing(rank, *row) for rank, row in enumerate(top, 1)]
    shown = {(row.crowd, row.member) for row in rows}
    own = f"{select} {ranked} AND member IN (0, :asker) ORDER BY skill DESC"
    for row in db.execute(own, values).fetchall():
        if (row["crowd"], row["member"]) not in shown:
            above = f"SELECT count(*) {ranked} AND {_SKILL} > :skill"
            rank = db.execute(above, values | {"skill": row["skill"]}).fetchone()[0] + 1
            rows.append(Standing(max(rank, size + 1), *row))
    server = db.execute(
        f"""{select} FROM standings WHERE guild = :guild AND period = :period
        AND crowd = 'median' AND member = {DISCORD_MEDIAN}""",
        values,
    ).fetchone()
    return Board(rows, Standing(0, *server) if server else None)


def series_totals(
    db: Connection, round_: Round, crowds: tuple[Crowd, ...], size: int
) -> list[Standing]:
    """A series is won on total points."""
    rows = db.execute(
        f"""SELECT {_SKILL}, {_COLUMNS} FROM standings WHERE guild = ? AND period = ?
        AND crowd IN ({", ".join("?" * len(crowds))}) ORDER BY points DESC, error LIMIT ?""",
        (round_.guild, series_period(round_.series), *crowds, size),
    )
    return [Standing(rank, *row) for rank, row in enumerate(rows, 1)]
