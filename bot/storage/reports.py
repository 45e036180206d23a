"""The reports of the pool's games, each stored with the version of its format."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

from bot.storage.database import Connection
from workers.report import Report

# Raise it when stored reports would be misread. A new field with a default needs no new version.
VERSION = 1
# Each takes a report's JSON from that version to the next. Without one, the game is scored again.
UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
_REPORT = TypeAdapter(Report)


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
        for step in range(version, VERSION):
            text = json.dumps(UPGRADES[step](json.loads(text)))
        return _parsed(text)
    except (LookupError, TypeError, ValueError) as error:
        raise StaleReportError(entry) from error


@lru_cache(maxsize=64)
def _parsed(text: str) -> Report:
    """A daily game's report is read for every server, and a show's for every page."""
    return _REPORT.validate_json(text)
