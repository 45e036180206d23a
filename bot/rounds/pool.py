"""The games that rounds are played on: which may enter, and which comes next."""

import random
from bisect import bisect
from collections import Counter
from typing import Literal

from pydantic import TypeAdapter

from bot.rounds import lookalikes
from bot.rounds.options import Options
from bot.rounds.records import REPORT, Kind
from bot.storage.database import Connection
from bot.storage.guilds import NO_GUILD
from games.errors import InputError
from games.game import Game, Site
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING
from workers.report import Report

Source = Literal["arena", "import", "submit"]
MIN_PLIES, MAX_PLIES = 30, 300
BAND_EDGES = (1200, 1500, 1800, 2100)
_GAME = TypeAdapter(Game)
_RATING_COLUMNS = {None: "rating", "lichess": "lichess_rating", "chesscom": "chesscom_rating"}
_SAMPLE, _PRACTICE_SAMPLE = 200, 10


class NoGameError(InputError):
    """Nothing in the pool fits."""


def unfit(game: Game) -> str | None:
    """Why a game cannot be played in a round."""
    players = (game.white, game.black)
    if not game.is_standard:
        return "it is not standard chess from the usual start"
    if any(each.title == "BOT" for each in players):
        return "an engine account played in it"
    if any(each.rating is None for each in players):
        return "it lacks a player's rating"
    if not all(LOWEST_RATING <= (each.rating or 0) <= HIGHEST_RATING for each in players):
        return f"a player's rating is outside {LOWEST_RATING} to {HIGHEST_RATING}"
    if any(each.provisional for each in players):
        return "a player's rating is provisional"
    if len(game.moves) < MIN_PLIES:
        return f"it is shorter than {MIN_PLIES // 2} moves"
    if len(game.moves) > MAX_PLIES:
        return f"it is longer than {MAX_PLIES // 2} moves"
    return "it has no result" if game.result == "*" else None


def mean_rating(game: Game) -> int:
    return ((game.white.rating or 0) + (game.black.rating or 0) + 1) // 2


def band_of(rating: int) -> int:
    return bisect(BAND_EDGES, rating)


def add(
    db: Connection, game: Game, source: Source, guild: int = NO_GUILD, submitter: int | None = None
) -> int | None:
    """The new entry, or None if the game is there already. It is not ready until it is scored."""
    row = db.execute(
        """INSERT OR IGNORE INTO pool (guild, fingerprint, source, submitter, speed, rating, game)
        VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            *(guild, game.fingerprint, source, submitter, game.speed, mean_rating(game)),
            _GAME.dump_json(game).decode(),
        ),
    ).fetchone()
    return row["id"] if row else None


def next_unscored(db: Connection) -> tuple[int, Game] | None:
    row = db.execute("SELECT id, game FROM pool WHERE ready = 0 ORDER BY id LIMIT 1").fetchone()
    return (row["id"], _GAME.validate_json(row["game"])) if row else None


def make_ready(db: Connection, entry: int, report: Report) -> None:
    row = db.execute("SELECT source FROM pool WHERE id = ?", (entry,)).fetchone()
    if not row or not report.ratings or (report.in_training_dates and row["source"] != "import"):
        set_aside(db, entry)
        return
    scales: tuple[Site, Site] = ("lichess", "chesscom")
    db.execute(
        """UPDATE pool SET ready = 1, lichess_rating = ?, chesscom_rating = ?, report = ?
        WHERE id = ?""",
        (
            *(report.on(scale).actual_mean for scale in scales),
            REPORT.dump_json(report).decode(),
            entry,
        ),
    )
    lookalikes.remember(db, entry, report.game)


def set_aside(db: Connection, entry: int) -> None:
    """It stays, so that it is not fetched again, but is never played."""
    db.execute("UPDATE pool SET ready = -1 WHERE id = ?", (entry,))


def fresh_stock(db: Connection) -> Counter[tuple[str | None, int]]:
    """The shared games that nobody has played, by speed and band."""
    query = "SELECT speed, rating FROM pool WHERE ready IN (0, 1) AND guild = 0 AND used IS NULL"
    return Counter((speed, band_of(rating)) for speed, rating in db.execute(query))


def take(
    db: Connection,
    guild: int,
    kind: Kind,
    starter: int | None,
    options: Options,
    scale: Site | None,
) -> tuple[int, Report]:
    """The server's first fitting submission, else a shared game of a random band."""
    rating = _RATING_COLUMNS[scale]
    low, high = options.band or (0, 10_000)
    if kind == "practice":
        # Practice reveals answers in private, so its games are kept apart from ranked ones.
        unseen = """NOT EXISTS (SELECT 1 FROM pool AS twin WHERE twin.fingerprint = pool.fingerprint
            AND (twin.used = 'ranked' OR twin.place IS NOT NULL)) AND NOT EXISTS (
            SELECT 1 FROM rounds JOIN series ON series.id = rounds.series
            WHERE rounds.fingerprint = pool.fingerprint AND starter = :starter)"""
    else:
        # A game in play elsewhere is left out too: its reveal there would give it away here.
        unseen = """used IS NOT 'practice' AND NOT EXISTS (
            SELECT 1 FROM rounds WHERE rounds.fingerprint = pool.fingerprint
            AND (state IN ('open', 'locked')
                OR rounds.guild = :guild AND (state != 'cancelled' OR place IS NULL)))"""
    if kind == "show":
        unseen += """ AND NOT EXISTS (SELECT 1 FROM insiders
            WHERE insiders.fingerprint = pool.fingerprint AND member = :starter)"""
    query = f"""SELECT id, rating FROM pool WHERE ready = 1 AND {unseen}
        AND (:speed IS NULL OR speed = :speed) AND {rating} BETWEEN :low AND :high"""
    values = {"guild": guild, "starter": starter, "speed": options.speed, "low": low, "high": high}
    rows = []
    if kind in ("round", "show"):
        queued = f"{query} AND guild = :guild AND place IS NOT NULL ORDER BY place LIMIT 1"
        rows = db.execute(queued, values).fetchall()
    if not rows:
        shared = f"{query} AND guild = 0"
        if kind == "practice":
            choices = [f"{shared} ORDER BY used IS NULL, random() LIMIT {_PRACTICE_SAMPLE}"]
        else:
            # A member of two servers may know a game that the other has played.
            choices = [
                f"{shared} AND used {played} NULL ORDER BY random() LIMIT {_SAMPLE}"
                for played in ("IS", "IS NOT")
            ]
        rows = next(filter(None, (db.execute(each, values).fetchall() for each in choices)), [])
    if not rows and (options.speed or options.band):
        raise NoGameError("I have no new game that fits those options. Try others, or /submit one.")
    if not rows:
        raise NoGameError("I have no new game yet. Try again in a minute, or /submit one.")
    band = random.choice(list({band_of(row["rating"]) for row in rows}))
    entry = next(row["id"] for row in rows if band_of(row["rating"]) == band)
    report = db.execute(
        "UPDATE pool SET used = ?, place = NULL WHERE id = ? RETURNING report",
        ("practice" if kind == "practice" else "ranked", entry),
    ).fetchone()["report"]
    return entry, REPORT.validate_json(report)
