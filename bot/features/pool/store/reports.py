"""The reports of the pool's games, each stored with the version of its format."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

from bot.core.storage.database import Connection
from bot.features.pool.rules.vouching import anonymous
from games.game import Game
from models.report import Report
from models.review.analysed_game import AnalysedGame
from models.review.commentary import PRAISE, Moment, MoveNote
from models.review.reviewing import commentary_without_engine

Json = dict[str, Any]
# Raise it when stored reports would be misread, or when the pool should be scored again.
VERSION = 3
_REPORT, _GAME = TypeAdapter(Report), TypeAdapter(Game)
_NOTES = TypeAdapter(list[MoveNote])


def _with_speed(report: Json) -> Json:
    """Ratings are now converted between scales by their game's speed."""
    speed = _GAME.validate_json(json.dumps(report["game"])).speed
    return report | {"ratings": report["ratings"] | {"speed": speed}}


def _with_facts(report: Json) -> Json:
    """A review held sentences, or was missing. Its facts are worked out again from its analysis.

    What only the move model or a search knew of a move is carried over.
    """
    bare = _REPORT.validate_json(json.dumps(report | {"commentary": None}))
    stored = _NOTES.validate_python((report.get("commentary") or {}).get("moves", []))
    game = bare.game
    if stored:
        known = zip(stored, game.best_moves or [None] * len(stored), strict=True)
        game = replace(game, best_moves=tuple(note.better or best for note, best in known))
    commentary = commentary_without_engine(AnalysedGame(game))
    notes, moments = list(commentary.moves), {each.ply: each for each in commentary.moments}
    for ply, old in enumerate(stored):
        notes[ply] = replace(notes[ply], chance=old.chance, usual=old.usual)
        if old.label in PRAISE:
            notes[ply], moments[ply] = replace(notes[ply], label=old.label), Moment(ply, good=True)
            commentary = replace(commentary, highlight=ply)
    commentary = replace(
        commentary, moves=tuple(notes), moments=tuple(moments[ply] for ply in sorted(moments))
    )
    upgraded: Json = _REPORT.dump_python(replace(bare, commentary=commentary), mode="json")
    return upgraded


# Each takes a report's JSON from that version to the next. Without one, the game is scored again.
UPGRADES: dict[int, Callable[[Json], Json]] = {1: _with_speed, 2: _with_facts}


class StaleReportError(Exception):
    """The pool's `entry` has no report that can be read, so it must be scored again."""

    def __init__(self, entry: int) -> None:
        super().__init__(f"pool entry {entry} must be scored again")
        self.entry = entry


def save(db: Connection, entry: int, report: Report) -> None:
    query = "UPDATE pool SET report = ?, report_version = ? WHERE id = ?"
    db.execute(query, (_REPORT.dump_json(report).decode(), VERSION, entry))


def load(db: Connection, entry: int) -> Report:
    """A submitted game keeps its players' names only if its site vouches for them."""
    query = """SELECT report, report_version, source = 'submit' AND NOT from_site FROM pool
        WHERE id = ?"""
    text, version, is_unvouched = db.execute(query, (entry,)).fetchone()
    if text is None or version > VERSION:
        raise StaleReportError(entry)
    try:
        return _parsed(text, version, bool(is_unvouched))
    except (LookupError, TypeError, ValueError) as error:
        raise StaleReportError(entry) from error


@lru_cache(maxsize=64)
def _parsed(text: str, version: int, is_unvouched: bool) -> Report:
    """A daily game's report is read for every server, and a show's for every page."""
    for step in range(version, VERSION):
        text = json.dumps(UPGRADES[step](json.loads(text)))
    report = _REPORT.validate_json(text)
    return replace(report, game=anonymous(report.game)) if is_unvouched else report
