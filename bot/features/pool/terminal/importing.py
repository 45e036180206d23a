"""Puts a file's games into the pool."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection, Database
from bot.core.words import counted
from bot.features.pool.service import pool
from bot.terminal.sources import games_in
from games.errors import InputError
from games.game import Game

# Small transactions leave the database free for a bot that is running.
_GAMES_A_COMMIT = 200


@dataclass
class Tally:
    added: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def reasons(self) -> str:
        reasons = "; ".join(f"{count} because {reason}" for reason, count in self.skipped.items())
        return f"Skipped {reasons}." if reasons else ""

    def note_unreadable(self, errors: Sequence[InputError]) -> None:
        if errors:
            self.skipped[f"it cannot be read (the first: {errors[0]})"] = len(errors)

    def __str__(self) -> str:
        return f"Added {counted(self.added, 'game')}. {self.reasons}".strip()


def import_file(database: Database, file: Path) -> Tally:
    tally, unreadable = Tally(), list[InputError]()

    def add(db: Connection, games: list[Game]) -> None:
        for game in games:
            if reason := pool.add_imported(db, game, NO_GUILD, time.time()):
                tally.skipped[reason] += 1
            else:
                tally.added += 1

    stream = games_in(file, unreadable)
    while batch := list(islice(stream, _GAMES_A_COMMIT)):
        database.run_now(add, batch)
    tally.note_unreadable(unreadable)
    if not tally.added and pool.ALREADY_THERE not in tally.skipped:
        raise InputError(str(tally))
    return tally
