"""Draws any picture."""

from workers.drawing.accuracy import draw_accuracy
from workers.drawing.card import draw_card
from workers.drawing.drill import draw_drill
from workers.drawing.line import draw_line
from workers.drawing.progress import draw_progress
from workers.drawing.replay import draw_replay
from workers.drawing.reveal import draw_reveal
from workers.drawing.standings import draw_podium, draw_table
from workers.drawing.step import draw_step
from workers.pictures import (
    AccuracyPicture,
    CardPicture,
    DrillPicture,
    LinePicture,
    Picture,
    PodiumPicture,
    ProgressPicture,
    ReplayPicture,
    RevealPicture,
    StepPicture,
    TablePicture,
)


def draw(picture: Picture) -> bytes:
    match picture:
        case ReplayPicture():
            return draw_replay(picture.game, picture.milliseconds_a_ply)
        case CardPicture():
            return draw_card(picture.report, flipped=picture.flipped)
        case AccuracyPicture():
            return draw_accuracy(picture.report)
        case StepPicture():
            return draw_step(picture.report, picture.ply, flipped=picture.flipped)
        case LinePicture():
            return draw_line(picture)
        case DrillPicture():
            return draw_drill(picture)
        case ProgressPicture():
            return draw_progress(picture)
        case RevealPicture():
            return draw_reveal(picture)
        case TablePicture():
            return draw_table(picture)
        case PodiumPicture():
            return draw_podium(picture)
