"""A player's progress in words, for a terminal or a chat."""

from collections.abc import Callable

from bot.core import words
from bot.features.players.messages import profile_wording
from bot.features.players.service.progress import Tracked
from models.rating.scales import FIDE_FLOOR, SCALE_NAMES
from models.review.progress import Progress
from models.tactics.facts import Cause
from workers.pictures import ProgressPicture
from workers.wording.notes import FLOOR_NOTE

_CAUSES: dict[Cause, str] = {
    "stalemate": "giving stalemate",
    "allowed mate": "allowing mate",
    "missed mate": "missing a mate",
    "hung piece": "leaving a piece to be taken",
    "allowed tactic": "allowing a fork, a pin or the like",
    "lost material": "losing material a few moves on",
    "lost pawn": "losing a pawn",
    "missed tactic": "missing a tactic",
    "missed material": "missing a win of material",
}


def progress_lines(tracked: Tracked, quote: Callable[[str], str] = words.printable) -> list[str]:
    progress = tracked.progress
    listed = progress.games[-1].listed
    lines = [
        f"{quote(tracked.sample.name)} played like {progress.played_like} on the "
        f"{SCALE_NAMES[tracked.scale]} scale in {profile_wording.whose_games(tracked.sample)}."
        + (
            f" {profile_wording.listed_rating(tracked.sample, tracked.scale, listed)}."
            if listed
            else ""
        ),
        _trend(progress),
    ]
    if tracked.scale == "fide" and any(each.played_like == FIDE_FLOOR for each in progress.games):
        lines.append(FLOOR_NOTE)
    if any(game.is_rough for game in progress.games):
        lines.append("Some games had no evals, so their figures are rougher.")
    if progress.phases:
        lines += [_phases(progress), _faults(progress)]
    if best := progress.highlight:
        against = f", against {quote(best.opponent)}" if best.opponent else ""
        lines.append(f"Best move found{against}: {best.text}")
    return lines


def progress_picture(tracked: Tracked) -> ProgressPicture:
    speed = None if tracked.scale == "fide" else tracked.sample.speed
    scale = " ".join(filter(None, [SCALE_NAMES[tracked.scale], speed, "scale"]))
    return ProgressPicture(tracked.sample.name, scale, tracked.progress)


def _trend(progress: Progress) -> str:
    if progress.trend is None:
        return "Trend: none that stands out from the usual ups and downs."
    way = "up" if progress.trend > 0 else "down"
    return f"Trend: {way} by about {abs(progress.trend)} over these games."


def _phases(progress: Progress) -> str:
    named = (("Strongest", progress.strongest), ("Weakest", progress.weakest))
    claims = [f"{rank} phase: the {phase}." for rank, phase in named if phase]
    return " ".join(claims) or "Phases: none stands out as strongest or weakest."


def _faults(progress: Progress) -> str:
    if not progress.faults:
        return "No mistakes or blunders."
    among = f"Mistakes and blunders: {progress.faults}."
    kinds = " and ".join(
        f"{_CAUSES.get(cause, cause)} ({count})" for cause, count in progress.commonest
    )
    return f"{among} Commonest: {kinds}." if kinds else f"{among} No kind keeps coming back."
