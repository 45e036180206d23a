"""The card for one game. Nothing on it depends on the players' real ratings."""

import chess

from models.accuracy.lichess import SideAccuracy
from models.rating.ratings import Estimate
from models.report import Report
from models.review.commentary import MARKS, Commentary, Moment
from models.scales import FIDE_FLOOR
from workers.drawing.canvas import GOLD, MUTED, TEXT, Box, Canvas, line_height, wrap
from workers.drawing.graphs import draw_chances
from workers.drawing.palette import LABEL_INKS, palette
from workers.drawing.parts import (
    GAP,
    HALF,
    INNER,
    MARGIN,
    PADDING,
    SIDES,
    SMALL,
    WIDTH,
    draw_footer,
    draw_name,
    move_picture,
)
from workers.wording.notes import notes_text
from workers.wording.review import move_text, story_text

_SQUARE = HALF // 8
_BOARD = 8 * _SQUARE
_HEADING, _GUESS, _NAME, _PLAYED_LIKE, _ACCURACY, _FOOTER = 78, 104, 72, 130, 50, 52
_GRAPH = 92
_SENTENCE, _NOTE = 29, 25
_RESULTS = {"1-0": "1–0", "0-1": "0–1", "1/2-1/2": "½–½", "*": None}


def draw_card(report: Report, *, flipped: bool = False) -> bytes:
    """`flipped` shows the board from Black's side."""
    assert report.commentary
    lead, second = _moments(report.commentary)
    praise = wrap(move_text(report, second.ply), _SENTENCE, INNER - 2 * PADDING) if second else []
    notes = [line for note in notes_text(report) for line in wrap(note, _NOTE, INNER) if lead]
    sides_height = _NAME + _PLAYED_LIKE * bool(report.ratings) + _ACCURACY * bool(report.accuracy)
    guess_top = _HEADING + sides_height + GAP
    # A turning point tells the story itself, and without a moment the story takes its place.
    is_told = lead is None or report.commentary.turning_point is not None
    story = [] if is_told else wrap(story_text(report), _SENTENCE, INNER)
    story_top = guess_top + (_GUESS + GAP if report.ratings else 0)
    board_top = story_top + (len(story) * line_height(_SENTENCE) + GAP if story else 0)
    praise_top = board_top + _BOARD + GAP
    praise_height = 70 + len(praise) * line_height(_SENTENCE)
    notes_top = praise_top + (praise_height + GAP if second else 0)
    canvas = Canvas(notes_top + len(notes) * line_height(_NOTE) + _FOOTER, WIDTH)
    _draw_heading(canvas, report)
    for color, left in SIDES:
        _draw_side(canvas, Box(left, _HEADING, HALF, sides_height), report, color)
    if report.ratings:
        _draw_guess(canvas, Box(MARGIN, guess_top, INNER, _GUESS), report, report.ratings.average)
    for index, line in enumerate(story):
        baseline = story_top + _SENTENCE + index * line_height(_SENTENCE)
        canvas.text((MARGIN, baseline), line, _SENTENCE)
    _draw_board_row(canvas, board_top, report, lead, flipped=flipped)
    if second:
        _draw_moment(canvas, Box(MARGIN, praise_top, INNER, praise_height), report, second)
    for index, line in enumerate(notes):
        canvas.text((MARGIN, notes_top + _NOTE + index * line_height(_NOTE)), line, _NOTE, MUTED)
    draw_footer(canvas, f"Evals from {report.evals_by[:40]}" if report.evals_by else "")
    return canvas.png(palette())


def _moments(commentary: Commentary) -> tuple[Moment | None, Moment | None]:
    """The one for the board, and a good one to go under it."""
    worst, best = map(commentary.moment_at, (commentary.worst, commentary.highlight))
    return (worst, best) if worst else (best, None)


def _draw_heading(canvas: Canvas, report: Report) -> None:
    game = report.game
    facts = "  ·  ".join(str(each) for each in (game.time_control, _RESULTS[game.result]) if each)
    used = canvas.text((WIDTH - MARGIN, 54), facts, 30, MUTED, "r")
    unnamed = (
        "Chess960" if game.chess960 else "Chess game" if game.is_standard else "Set-up position"
    )
    canvas.fitted((MARGIN, 54), game.opening or unnamed, 30, INNER - used - 30, fallback=unnamed)


def _draw_side(canvas: Canvas, box: Box, report: Report, color: chess.Color) -> None:
    canvas.panel(box)
    draw_name(canvas, box, report, color)
    left, top = box.left + PADDING, box.top + _NAME
    if played := report.played(color):
        is_rough = report.played_like and report.played_like.is_rough
        canvas.text(
            (left, top + 22), "played roughly like" if is_rough else "played like", 29, MUTED
        )
        used = canvas.text((left - 3, top + 112), str(played), 100, GOLD, bold=True)
        if report.scale == "fide" and played <= FIDE_FLOOR:
            canvas.text((left + used + 10, top + 112), "or less", 29, MUTED)
    elif report.shows_too_little(color):
        words = "This game shows too little of how this side plays."
        canvas.paragraph(Box(left, top, box.width - 2 * PADDING, _PLAYED_LIKE), words, 29, MUTED)
    elif report.ratings:
        canvas.text((left, top + 22), "guessed", 29, MUTED)
        canvas.text((left - 3, top + 112), str(report.ratings.side(color).guess), 100, bold=True)
    if report.accuracy:
        _draw_accuracy(canvas, box, report.accuracy.side(color))


def _draw_accuracy(canvas: Canvas, box: Box, own: SideAccuracy) -> None:
    """Beside the worst kind of fault that the side made."""
    left, baseline = box.left + PADDING, box.bottom - 22
    used = canvas.text((left, baseline), f"{own.accuracy}%", 30, bold=True)
    canvas.text((left + used + 8, baseline), "accuracy", SMALL, MUTED)
    for count, label in ((own.blunders, "blunder"), (own.mistakes, "mistake")):
        if count:
            words, ink = f"{count} {label}{'s' * (count > 1)}", LABEL_INKS[label]  # type: ignore[index]
            canvas.text((box.right - PADDING, baseline), words, SMALL, ink, "r")
            return


def _draw_guess(canvas: Canvas, box: Box, report: Report, guess: Estimate) -> None:
    canvas.panel(box)
    left, right = box.left + PADDING, box.right - PADDING
    canvas.text((left, box.top + 44), "Their guessed rating", 30, bold=True)
    canvas.text((left, box.top + 82), report.scale_label, SMALL, MUTED)
    canvas.text((WIDTH / 2, box.top + 77), str(guess.guess), 68, TEXT, "m", bold=True)
    canvas.text((right, box.top + 44), "likely", SMALL, MUTED, "r")
    canvas.text((right, box.top + 80), f"{guess.low}–{guess.high}", 30, TEXT, "r")


def _draw_board_row(
    canvas: Canvas, top: int, report: Report, moment: Moment | None, *, flipped: bool
) -> None:
    ply = moment.ply if moment else len(report.game.moves) - 1
    canvas.image.paste(move_picture(report, ply, _SQUARE, flipped=flipped), (MARGIN + 2, top))
    box = Box(SIDES[1][1], top, HALF, _BOARD - (_GRAPH + GAP if report.accuracy else 0))
    if moment:
        _draw_moment(canvas, box, report, moment)
    else:
        canvas.panel(box)
        canvas.text((box.left + PADDING, top + 46), "Last move", 29, MUTED, bold=True)
        canvas.text((box.left + PADDING, top + 100), report.label(ply), 40, bold=True)
        area = Box(box.left + PADDING, top + 130, HALF - 2 * PADDING, box.height - 144)
        canvas.paragraph(
            area, " ".join([story_text(report), *notes_text(report)]), _SENTENCE, MUTED
        )
    if report.accuracy:
        marked = [each.ply for each in report.commentary.moments] if report.commentary else []
        draw_chances(canvas, Box(box.left, box.bottom + GAP, HALF, _GRAPH), report, marked)


def _draw_moment(canvas: Canvas, box: Box, report: Report, moment: Moment) -> None:
    assert report.commentary
    label = report.commentary.moves[moment.ply].label
    side = chess.COLOR_NAMES[report.game.mover(moment.ply)].title()
    if moment.ply == report.commentary.turning_point:
        title = "Turning point"
    elif label and label in MARKS:
        title = f"{label.title()} move by {side}" if moment.good else f"{side}'s {label}"
    else:
        title = f"Well played, {side}" if moment.good else f"{side}'s miss"
    canvas.panel(box)
    canvas.text((box.left + PADDING, box.top + 44), title, 29, LABEL_INKS[label], bold=True)
    area = Box(box.left + PADDING, box.top + 56, box.width - 2 * PADDING, box.height - 70)
    canvas.paragraph(area, move_text(report, moment.ply), _SENTENCE)
