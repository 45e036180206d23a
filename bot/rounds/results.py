"""What revealed rounds came to: one round's result, a member's record, a server's history."""

import csv
import io
import statistics
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.rounds import daily, standings
from bot.rounds.points import MOST_POINTS, points
from bot.rounds.records import Crowd, Guess, Round, guess_of, guesses_in, report_of
from bot.storage.database import Connection
from games.errors import InputError
from workers.report import Report

_SHARE_SQUARES = 5


@dataclass(frozen=True)
class Result:
    round: Round
    report: Report
    guesses: list[Guess]
    series: list[standings.Standing]

    def closest(self, crowd: Crowd) -> list[Guess]:
        own = (each for each in self.guesses if each.crowd == crowd)
        return sorted(own, key=lambda each: self.miss(each.guess))

    def beat_the_model(self, crowd: Crowd) -> list[Guess]:
        limit = self.miss(self.round.model)
        return [each for each in self.closest(crowd) if self.miss(each.guess) < limit]

    def single(self, crowd: Crowd, member: int) -> int | None:
        found = (each for each in self.guesses if (each.crowd, each.member) == (crowd, member))
        return next((each.guess for each in found), None)

    def miss(self, guess: int) -> int:
        return abs(guess - self.round.answer)


@dataclass(frozen=True)
class Record:
    """A member's revealed rounds, oldest first: the answer, their guess, the model's."""

    rounds: list[tuple[int, int, int]]
    streak: int

    @property
    def errors(self) -> list[tuple[int, int]]:
        """The member's and the model's, signed."""
        return [(guess - answer, model - answer) for answer, guess, model in self.rounds]

    @property
    def mean_errors(self) -> tuple[int, int]:
        own, model = (
            round(statistics.fmean(map(abs, each))) for each in zip(*self.errors, strict=True)
        )
        return own, model

    @property
    def bias(self) -> int:
        return round(statistics.fmean(own for own, _ in self.errors))

    @property
    def against_model(self) -> tuple[int, int, int]:
        """Wins, ties and losses."""
        wins = sum(abs(own) < abs(model) for own, model in self.errors)
        losses = sum(abs(own) > abs(model) for own, model in self.errors)
        return wins, len(self.rounds) - wins - losses, losses


def result_of(db: Connection, round_: Round) -> Result:
    if round_.state != "revealed":
        raise InputError("That round has not been revealed.")
    totals = standings.series_totals(db, round_, ("discord", "model"), 5)
    return Result(round_, report_of(db, round_), guesses_in(db, round_.id), totals)


def record_of(db: Connection, guild: int, member: int) -> Record:
    rows = db.execute(
        """SELECT answer, guess, model FROM guesses CROSS JOIN rounds ON rounds.id = round
        WHERE member = ? AND crowd = 'discord' AND guild = ? AND state = 'revealed'
        AND periods LIKE 'week-%' ORDER BY round""",
        (member, guild),
    )
    return Record([tuple(row) for row in rows], daily.streak(db, guild, member))


def share_line(db: Connection, round_: Round, member: int) -> str | None:
    """How a member did in a revealed daily game, with no rating in it."""
    guess = guess_of(db, round_.id, "discord", member)
    if guess is None or round_.state != "revealed":
        return None
    own, model = abs(guess - round_.answer), abs(round_.model - round_.answer)
    filled = round(_SHARE_SQUARES * points(own) / MOST_POINTS)
    verdict = "beat" if own < model else "tied with" if own == model else "lost to"
    return (
        f"guesselo daily {round_.day} {'🟩' * filled}{'⬜' * (_SHARE_SQUARES - filled)} "
        f"{verdict} the model · streak {daily.streak(db, round_.guild, member)}"
    )


def export_page(db: Connection, guild: int, after_round: int) -> tuple[str, int | None]:
    """CSV for the next few revealed rounds, and the last of them. The first page has a header."""
    text = io.StringIO()
    writer = csv.writer(text)
    if not after_round:
        writer.writerow(
            ["round", "opened_utc", "scale", "answer", "model", "member", "name", "guess", "points"]
        )
    query = """SELECT * FROM rounds WHERE id > ? AND +guild = ? AND state = 'revealed'
        ORDER BY id LIMIT 20"""
    rounds = db.execute(query, (after_round, guild)).fetchall()
    for row in rounds:
        opened = f"{datetime.fromtimestamp(row['opened'], UTC):%Y-%m-%d %H:%M}"
        writer.writerows(
            (
                row["id"],
                opened,
                row["scale"],
                row["answer"],
                row["model"],
                _as_text(str(each.member)),
                _as_text(each.name),
                each.guess,
                each.points,
            )
            for each in guesses_in(db, row["id"])
            if each.crowd == "discord"
        )
    return text.getvalue(), rounds[-1]["id"] if rounds else None


def _as_text(cell: str) -> str:
    """A spreadsheet would run a formula, round a long id, or turn "1-2" into a date."""
    is_plain = cell[:1].isalpha()
    return cell if is_plain and cell.upper() not in ("TRUE", "FALSE") else f"'{cell}"
