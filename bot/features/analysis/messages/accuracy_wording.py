"""Every accuracy method side by side, in lines narrow enough for a phone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import chess

from bot.core import words
from bot.features.analysis.messages import card_wording
from models.accuracy.lichess import SideAccuracy
from models.accuracy.losses import PARTS
from models.accuracy.percentiles import Percentiles, shown
from models.accuracy.review import Review
from models.report import Report

_MEANINGS = (
    ("Peers", "the share of games at that rating and speed that were less accurate."),
    ("Lichess", "Lichess's own score out of 100."),
    ("Masters", "the share of classical games between 2500+ players that were less accurate. "
     "A higher p punishes one big mistake more."),
    ("By stake", "the same, but moves in dead or decided positions hardly count."),
)  # fmt: skip


@dataclass(frozen=True)
class Style:
    """How a front end sets a player's name, a real rating, a heading and a table."""

    quote: Callable[[str], str]
    hide: Callable[[str], str]
    strong: Callable[[str], str]
    table: str


PLAIN = Style(words.printable, str, str, "{}")


def accuracy_review(report: Report, style: Style) -> list[str]:
    """Empty for a game without accuracy."""
    lines = []
    for color in (chess.WHITE, chess.BLACK):
        review = report.review(color)
        if not (report.accuracy and review):
            return []
        own = report.accuracy.side(color)
        headline = [
            card_wording.among_peers(review, style.hide),
            f"{own.acpl} average centipawn loss",
        ]
        who = style.strong(card_wording.who(report.game, color, style.quote))
        lines.append(f"{who}: {', '.join(filter(None, headline))}")
        lines.append(style.table.format("\n".join(_table(own, review))))
        lines.append(worst_moves(report, review))
    lines += ["", *(f"{style.strong(method)}: {meaning}" for method, meaning in _MEANINGS)]
    return [*lines, f"Evals from {report.evals_by}."]


def _table(own: SideAccuracy, review: Review) -> Iterator[str]:
    def row(label: str, cells: list[int | str | None]) -> str:
        return f"{label:<13}" + "".join(f"{'-' if each is None else each:>5}" for each in cells)

    def figures(pick: Callable[[Percentiles], float | None]) -> list[int | str | None]:
        picked = (pick(review.parts[part]) if part in review.parts else None for part in PARTS)
        return [None if each is None else shown(each) for each in picked]

    yield row("", ["game", "open", "mid", "end"])
    yield row("Peers", figures(lambda each: each.peer))
    yield row("Lichess", [own.accuracy, *own.by_phase])
    for power in review.parts["game"].masters if review.parts else ():
        yield row(f"Masters p={power:g}", figures(lambda each: each.masters[power]))  # noqa: B023
    yield row("By stake", figures(lambda each: each.weighted))


def worst_moves(report: Report, review: Review) -> str:
    moves = []
    for slip in review.slips:
        better = report.better_move(slip.ply)
        details = [f"−{slip.loss}% expected score", better and f"better {better}"]
        moves.append(f"{report.label(slip.ply)} ({', '.join(filter(None, details))})")
    return f"Worst moves: {'; '.join(moves)}" if moves else "No move cost much."
