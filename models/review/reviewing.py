"""Puts a game's review together."""

from collections.abc import Sequence
from dataclasses import replace

from models.rating.scales import Scale, conversion_speed, convert, floor_of
from models.review.commentary import SLIPS, Cause, Commentary, Label, Moment, MoveNote
from models.review.labels import Find, confirmed_find, may_be_praised, plain_label
from models.review.moments import choose_moments, turning_point
from models.review.sentences import about_slip, about_sound_move, is_worth_bettering
from models.review.study import Adviser, Effort, Inquiry, Study
from models.review.tactics import is_sacrifice

_LEVELS = range(800, 2401, 200)


def brief_review(study: Study, adviser: Adviser | None) -> Commentary:
    """For the card. The engine is asked only about the turning point and one sacrifice."""
    return _review(study, adviser, is_full=False)


def full_review(study: Study, adviser: Adviser | None, scale: Scale | None) -> Commentary:
    """With a sentence for every move, and what players of each rating on `scale` choose there."""
    review = _review(study, adviser, is_full=True)
    if not study.choices:
        return review
    scale = scale or study.choices.scale
    levels = range(max(_LEVELS.start, floor_of(scale)), _LEVELS.stop, _LEVELS.step)
    speed = conversion_speed(study.game)
    own = [convert(level, scale, study.choices.scale, speed) for level in levels]
    charts = study.choices.by_rating(own, [note.better for note in review.moves])
    pairs = zip(review.moves, charts, strict=True)
    notes = tuple(replace(note, by_rating=chart) for note, chart in pairs)
    return replace(review, moves=notes, levels=tuple(levels), scale=scale)


def _review(study: Study, adviser: Adviser | None, *, is_full: bool) -> Commentary:
    plies = range(len(study.moves))
    labels = [plain_label(study, ply) for ply in plies]
    finds = _finds(study, labels, adviser, is_full=is_full) if adviser else {}
    labels = [finds[ply].label if ply in finds else labels[ply] for ply in plies]
    turn = turning_point(study)
    chosen = choose_moments(study, labels, turn)
    told: dict[int, tuple[str, Cause | None]] = {}
    for ply in plies if is_full else chosen:
        asked = adviser if is_full or ply == turn else None
        inquiry = _inquiry(asked, labels[ply], is_full=is_full) if asked else None
        if labels[ply] in SLIPS:
            told[ply] = about_slip(study, ply, inquiry)
            continue
        if labels[ply] == "good" and is_worth_bettering(study, ply):
            study.better_line(ply, inquiry)
        told[ply] = about_sound_move(study, ply, labels[ply], finds.get(ply)), None
    return Commentary(
        tuple(_note(study, ply, labels[ply], *told.get(ply, (None, None))) for ply in plies),
        tuple(Moment(ply, labels[ply] not in SLIPS, told[ply][0]) for ply in chosen),
        turn,
    )


def _inquiry(adviser: Adviser, label: Label | None, *, is_full: bool) -> Inquiry:
    if not is_full:
        return Inquiry(adviser, ("glance", "look", "deep"), ("glance",), trusted="look")
    efforts: tuple[Effort, ...] = ("look", "deep") if label in SLIPS else ("look",)
    return Inquiry(adviser, efforts, efforts, trusted="deep")


def _finds(
    study: Study, labels: Sequence[Label | None], adviser: Adviser, *, is_full: bool
) -> dict[int, Find]:
    plies = [
        ply
        for ply, label in enumerate(labels)
        if label in ("best", "good") and may_be_praised(study, ply)
    ]
    if not is_full:
        plies = [ply for ply in plies if is_sacrifice(study.boards[ply], study.moves[ply])][:1]
    return {ply: find for ply in plies if (find := confirmed_find(study, ply, adviser))}


def _note(
    study: Study, ply: int, label: Label | None, text: str | None, cause: Cause | None
) -> MoveNote:
    has_better = label in SLIPS or (label == "good" and is_worth_bettering(study, ply))
    better = study.better_line(ply) if has_better else ()
    choices = study.choices
    return MoveNote(
        label,
        chance=float(f"{choices.played(ply):.3g}") if choices else None,
        usual=choices.usual(ply) if choices else None,
        better=better[0].uci() if better else None,
        cause=cause,
        text=text,
    )
