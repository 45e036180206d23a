"""The words that go with a game's card, its accuracy and its review."""

import chess

from bot.discord.text import escape
from bot.features.analysis.messages import card_wording
from bot.features.analysis.messages.accuracy_wording import Style, accuracy_review, worst_moves
from bot.features.analysis.messages.review_wording import PLAYED_LIKE
from models.report import Report
from models.review.commentary import SLIPS
from workers.wording.notes import notes_text
from workers.wording.review import heading, move_text, story_text

NO_ACCURACY = "That game is too short to measure its accuracy."
_STYLE = Style(escape, lambda text: f"||{text}||", lambda text: f"**{text}**", "```\n{}\n```")


def card_text(report: Report) -> str:
    """All that matters on the card, in case it cannot be shown."""
    first, *rest = card_wording.summary(report, escape)
    lines = [f"**{first}**" if report.ratings else first, *rest, story_text(report)]
    if real := card_wording.real_ratings(report):
        lines.append(f"Real ratings: ||{real}||")
    if report.has_played_like:
        lines.append(f"-# {PLAYED_LIKE}")
    return "\n".join(lines)


def alt_text(report: Report) -> str:
    lines = filter(None, [*card_wording.summary(report), card_wording.turning_point(report)])
    return "Rating card. " + ". ".join(line.rstrip(".") for line in lines) + "."


def accuracy_text(report: Report) -> str:
    lines = []
    for color in chess.COLORS:
        if report.accuracy and (review := report.review(color)):
            own = f"{report.accuracy.side(color).accuracy}% accuracy"
            verdict = ", ".join(filter(None, [own, card_wording.among_peers(review, _STYLE.hide)]))
            who = card_wording.who(report.game, color, escape)
            lines.append(f"**{who}**: {verdict}. {worst_moves(report, review)}")
    return "\n".join([*lines, *notes_text(report, report.accuracy_notes)]) or NO_ACCURACY


def accuracy_alt_text(report: Report) -> str:
    assert report.accuracy
    white, black = (card_wording.faults(report.accuracy.side(color)) for color in chess.COLORS)
    return (
        f"Accuracy. White: {white}. Black: {black}. {card_wording.by_phase(report) or ''}".strip()
    )


def figures_text(report: Report) -> str:
    return "\n".join(accuracy_review(report, _STYLE)) or NO_ACCURACY


def step_text(
    report: Report, ply: int, side: chess.Color | None = None, *, asks: bool = False
) -> str:
    """The first step opens with the story. `side` is that of the member who asked."""
    assert report.commentary
    note = report.commentary.moves[ply]
    plies = [each.ply for each in report.commentary.moments_for(report.game, side)]
    lines = [move_text(report, ply) + " Can you find a better move?" * asks]
    if ply in plies:
        place = f"moment {plies.index(ply) + 1} of {len(plies)}"
        lines.insert(0, f"**{heading(report.commentary, ply)}** · {place}")
    if ply == next(iter(plies), 0):
        lines.insert(0, f"{story_text(report)}\n")
    if note.label in SLIPS:
        lines.append(f"-# Red is the move played{', green the better one' * bool(note.better)}.")
    return "\n".join(lines)
