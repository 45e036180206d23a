"""The JSON of `progress`."""

import statistics
from collections import Counter
from dataclasses import asdict
from typing import Any

from bot.features.players.messages.progress_wording import best_move, highlight_text
from bot.features.players.service.progress import Tracked
from models.accuracy.losses import PARTS
from models.practice.habits import PHASES
from models.practice.progress import Finding, trend
from workers.wording.habits import strength_text, weakness_text

_FEWEST_OF_A_KIND = 3


def progress_json(tracked: Tracked) -> dict[str, Any]:
    advice, games, name = tracked.advice, tracked.games, tracked.sample.name
    faults = [lapse.fault for game in games for lapse in game.lapses]
    causes = Counter(each.cause for each in faults if each and each.cause).most_common(2)
    strength, best = advice.strength, best_move(tracked)
    return {
        "games": len(games),
        "site": tracked.sample.site,
        "speed": tracked.sample.speed,
        "scale": tracked.profile.scale,
        "rating": asdict(tracked.profile.rating),
        "played_like": tracked.profile.rating.guess,
        "actual": tracked.profile.actual,
        "findings": [_finding(e, weakness_text(e, len(games), name)) for e in advice.work_on],
        "strength": strength and _finding(strength, strength_text(strength, len(games), name)),
        "by_game": [
            {"played_like": played, "actual": listed}
            for played, listed in zip(tracked.played_like, tracked.listed, strict=True)
        ],
        "trend": trend(tracked.played_like),
        "phases": {
            part: round(statistics.fmean(own), 1)
            for part in PARTS[1:]
            if (own := [game.phases[part] for game in games if part in game.phases])
        },
        "strongest": _phase(*filter(None, [strength])),
        "weakest": _phase(*advice.work_on),
        "faults": len(faults),
        "commonest": [
            {"kind": kind, "count": count} for kind, count in causes if count >= _FEWEST_OF_A_KIND
        ],
        "best_move": best
        and {
            "text": highlight_text(best[1]),
            "label": best[1].note.label,
            "opponent": tracked.opponent(best[0]),
        },
    }


def _finding(finding: Finding, text: str) -> dict[str, Any]:
    lapse = finding.examples[0].lapse if finding.examples else None
    return {
        "kind": finding.habit,
        "stands_out": finding.stands_out,
        "count": finding.count.seen,
        "expected": round(finding.count.expected, 1),
        "text": text,
        "fen": lapse and lapse.position.board().fen(),
        "played": lapse and lapse.played,
    }


def _phase(*findings: Finding) -> str | None:
    return next((each.habit for each in findings if each.stands_out and each.habit in PHASES), None)
