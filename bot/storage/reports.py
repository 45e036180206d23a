"""The reports of the pool's games, each stored with the version of its format."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

from bot.storage.database import Connection
from games.game import Game
from models.report import Report

Json = dict[str, Any]
# Raise it when stored reports would be misread, or when the pool should be scored again.
VERSION = 2
_REPORT, _GAME = TypeAdapter(Report), TypeAdapter(Game)


def _with_speed(report: Json) -> Json:
    """Ratings are now converted between scales by their game's speed."""
    speed = _GAME.validate_json(json.dumps(report["game"])).speed
    return report | {"ratings": report["ratings"] | {"speed": speed}}


# Each takes a report's JSON from that version to the next. Without one, the game is scored again.
UPGRADES: dict[int, Callable[[Json], Json]] = {1: _with_speed}


class StaleReportError(Exception):
    """The pool's `entry` has no report that can be read, so it must be scored again."""

    def __init__(self, entry: int) -> None:
        super().__init__(f"pool entry {entry} must be scored again")
        self.entry = entry


def save(db: Connection, entry: int, report: Report) -> None:
    query = "UPDATE pool SET report = ?, report_version = ? WHERE id = ?"
    db.execute(query, (_REPORT.dump_json(report).decode(), VERSION, entry))


def load(db: Connection, entry: int) -> Report:
    query = "SELECT report, report_version FROM pool WHERE id = ?"
    text, version = db.execute(query, (entry,)).fetchone()
    if text is None or version > VERSION:
        raise StaleReportError(entry)
    try:
        return _parsed(text, version)
    except (LookupError, TypeError, ValueError) as error:
        raise StaleReportError(entry) from error


@lru_cache(maxsize=64)
def _parsed(text: str, version: int) -> Report:
    """A daily game's report is read for every server, and a show's for every page."""
    for step in range(version, VERSION):
        text = json.dumps(UPGRADES[step](json.loads(text)))
    return _REPORT.validate_json(text)
