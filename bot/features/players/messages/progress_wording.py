"""A player's progress in words, for a terminal or a chat."""

from collections.abc import Callable, Sequence

import chess

from bot.core.words import counted, printable
from bot.features.players.messages import profile_wording
from bot.features.players.service.profiles import Sample
from bot.features.players.service.progress import Tracked
from models.practice.habits import Lapse
from models.practice.progress import Finding, advise, trend
from models.practice.showing import Highlight, Showing
from models.practice.yardstick import shipped_yardstick
from models.scales import SCALE_NAMES
from workers.jobs import Profiled
from workers.pictures import BoardView, Lesson, ProgressPicture
from workers.wording.habits import habit_figures, habit_title, strength_text, weakness_text
from workers.wording.moves import note_text, written
from workers.wording.tactics import fault_sentence

Style = Callable[[str], str]


def progress_lines(
    tracked: Tracked, quote: Style = printable, stress: Style = str, *, examples: bool = True
) -> list[str]:
    """Without `examples`, they are left to the picture."""
    advice, count = tracked.advice, len(tracked.games)
    who = None if tracked.owner else quote(tracked.sample.name)
    lines = [stress(_heading(tracked))]
    for number, finding in enumerate(advice.work_on, 1):
        mark = f"{number}. " if len(advice.work_on) > 1 else ""
        lines.append(f"{mark}{weakness_text(finding, count, who)}")
        if examples and finding.examples:
            first = finding.examples[0]
            against = _against(tracked, first.game, quote)
            lines.append(f"   For example{against}: {example_text(first.lapse)}")
    if advice.strength:
        lines.append(f"{stress('A strength:')} {strength_text(advice.strength, count, who)}")
    if best := best_move(tracked):
        title = stress(f"Best move found{_against(tracked, best[0], quote)}:")
        lines.append(f"{title} {highlight_text(best[1])}")
    lines += ["", *profile_wording.profile(tracked.sample, tracked.profile, quote)]
    if change := trend(tracked.played_like):
        way = "up" if change > 0 else "down"
        lines.append(f"Trend: {way} by about {abs(change)} over these games.")
    if 0 < (blind := sum(not each.has_evals for each in tracked.games)) < count:
        lines.append(f"{counted(blind, 'game')} had no evals, so no mistakes are known there.")
    return lines


def so_far(sample: Sample, profile: Profiled, found: Sequence[Showing], quote: Style) -> str:
    """While the games are being looked through. It makes no claim that the rest could undo."""
    lines = [profile_wording.profile(sample, profile, quote)[0]]
    for finding in advise(found, shipped_yardstick()).work_on[:1]:
        plain = Finding(finding.habit, finding.count, stands_out=False)
        lines.append(f"So far: {weakness_text(plain, len(found), quote(sample.name))}")
    return "\n".join([*lines, f"Reviewing game {len(found) + 1} of {len(sample.games)}…"])


def progress_picture(tracked: Tracked) -> ProgressPicture:
    scale = tracked.profile.scale
    speed = None if scale == "fide" else tracked.sample.speed
    return ProgressPicture(
        tracked.sample.name,
        " ".join(filter(None, [SCALE_NAMES[scale], speed, "scale"])),
        tracked.profile.rating,
        [_lesson(each) for each in tracked.advice.work_on],
        tracked.played_like,
        tracked.listed,
    )


def best_move(tracked: Tracked) -> tuple[int, Highlight] | None:
    """With the index of its game."""
    found = [(index, each.highlight) for index, each in enumerate(tracked.games) if each.highlight]
    return max(found, key=lambda each: each[1].merit, default=None)


def highlight_text(best: Highlight) -> str:
    return note_text(best.position.board(), chess.Move.from_uci(best.move), best.note)


def example_text(lapse: Lapse) -> str:
    board, fault = lapse.position.board(), lapse.fault
    if not (fault and (fault.cause or fault.refutation.line)):
        return f"{written(board, lapse.played)} was a mistake."
    why = fault_sentence(board, chess.Move.from_uci(lapse.played), fault)
    if fault.is_missed or not fault.better.line:
        return why
    return f"{why} Better was {written(board, fault.better.line[0])}."


def _heading(tracked: Tracked) -> str:
    work_on = tracked.advice.work_on
    if any(each.stands_out for each in work_on):
        return "What to work on"
    if work_on:
        return "Nothing stands out at this level. What cost the most"
    if not any(each.has_evals for each in tracked.games):
        return "These games have no evals, and finding their mistakes takes Stockfish."
    if any(each.lapses for each in tracked.games):
        return "These games are too short to tell what to work on."
    return f"No mistakes or blunders in {counted(len(tracked.games), 'game')}."


def _lesson(finding: Finding) -> Lesson:
    title, figures = habit_title(finding.habit), habit_figures(finding)
    if not finding.examples:
        return Lesson(title, figures, "", None)
    lapse = finding.examples[0].lapse
    better = next(iter(lapse.fault.better.line), None) if lapse.fault else None
    view = BoardView(lapse.position, bad=lapse.played, good=better)
    return Lesson(title, figures, example_text(lapse), view)


def _against(tracked: Tracked, index: int, quote: Style) -> str:
    name = tracked.opponent(index)
    return f", against {quote(name)}" if name else ""
