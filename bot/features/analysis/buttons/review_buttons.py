"""A review in private: its steps, and the lines that show why a move is right or wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import chess
import discord

from bot.discord import components, responding
from bot.discord.components import ActionButton, picture
from bot.discord.context import Interaction
from bot.features.analysis.buttons.loading import open_card, review_of
from bot.features.analysis.messages import card_messages, line_messages
from bot.features.analysis.rules import Verdict, without_answer
from bot.features.analysis.service.cards import Cards
from games.pgn.typed_move import typed_move
from models.report import Report
from workers.jobs import ScoreJob
from workers.pictures import StepPicture
from workers.wording.moves import written
from workers.wording.review import move_text

TRY_FORM = "why-not"
# A line's button carries these, or else the number of the move that was tried.
_GAMES_MOVE = 0
# It carries how many of the line's moves are played, too, or this.
_ANIMATED = 0


@dataclass(frozen=True)
class UnderStep:
    """A hook: more buttons for a step of the review, given also its ply. Row 3 is theirs.

    They ask for a better move, so the step withholds it at first, unless it was the opponent's.
    """

    buttons: Callable[[int, Report, int], Sequence[ActionButton]]


class ReviewButton(ActionButton, action="review", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        job = await open_card(interaction, card)
        report = await review_of(interaction, card, job)
        assert report.commentary
        first = next((each.ply for each in report.commentary.moments_for(job.game, job.side)), 0)
        await _show_step(interaction, card, report, first, job.side, flipped=job.flipped)


class ReviewStepButton(ActionButton, action="review-step", numbers=4):
    """Its last number keeps ids distinct where two buttons lead to the same ply."""

    async def press(
        self, interaction: Interaction, card: int, ply: int, flipped: int, _slot: int
    ) -> None:
        job = await open_card(interaction, card, in_place=True)
        report = await review_of(interaction, card, job)
        await _show_step(interaction, card, report, ply, job.side, flipped=bool(flipped))


class AnswerButton(ActionButton, action="review-answer", numbers=3):
    async def press(self, interaction: Interaction, card: int, ply: int, flipped: int) -> None:
        job = await open_card(interaction, card, in_place=True)
        report = await review_of(interaction, card, job)
        await _show_step(
            interaction, card, report, ply, job.side, flipped=bool(flipped), is_revealed=True
        )


class LineButton(ActionButton, action="line", numbers=7):
    """Plays the line that follows a move, or else the better line. `_slot` keeps ids distinct."""

    async def press(
        self,
        interaction: Interaction,
        card: int,
        ply: int,
        flipped: int,
        tried: int,
        is_better: int,
        played: int,
        _slot: int,
    ) -> None:
        job = await open_card(interaction, card, in_place=True)
        report = await review_of(interaction, card, job)
        move = _move_numbered(tried) if tried else chess.Move.from_uci(job.game.moves[ply])
        verdict = await _verdict_on(interaction, card, job, report, ply, move)
        await _show_line(interaction, card, verdict, bool(is_better), played, flipped)


class WhyNotButton(ActionButton, action="why-not", numbers=3):
    async def press(self, interaction: Interaction, card: int, ply: int, flipped: int) -> None:
        job = await interaction.client.app.part(Cards).job(card)
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="move", placeholder="Such as Nf3, or g1 f3", max_length=20
        )
        played = written(job.game.board(ply), job.game.moves[ply])
        field: discord.ui.Label[discord.ui.Modal] = discord.ui.Label(
            text=f"Your move, in place of {played}", component=box
        )
        form = components.form("Why not…?", field, TRY_FORM, card, ply, flipped)
        await interaction.response.send_modal(form)


BUTTONS = (ReviewButton, ReviewStepButton, AnswerButton, LineButton, WhyNotButton)


async def take_move(interaction: Interaction, card: int, ply: int, flipped: int) -> None:
    job = await open_card(interaction, card, in_place=True)
    report = await review_of(interaction, card, job)
    move = typed_move(job.game.board(ply), components.typed_text(interaction))
    verdict = await _verdict_on(interaction, card, job, report, ply, move)
    await _show_line(interaction, card, verdict, False, _ANIMATED, flipped)


async def _show_step(
    interaction: Interaction,
    card: int,
    report: Report,
    ply: int,
    side: bool | None,
    *,
    flipped: bool,
    is_revealed: bool = False,
) -> None:
    assert report.commentary
    last = len(report.game.moves) - 1
    ply = min(ply, last)
    moments = [each.ply for each in report.commentary.moments_for(report.game, side)]
    if ply in moments:
        place = moments.index(ply)
        back, on = moments[max(place - 1, 0)], moments[min(place + 1, len(moments) - 1)]
    else:
        back = max((each for each in moments if each < ply), default=ply)
        on = min((each for each in moments if each > ply), default=ply)
    rows = (
        {"◀ Moment": back, "Moment ▶": on},
        {"Start": 0, "◀": max(ply - 1, 0), "▶": min(ply + 1, last)},
    )
    targets = [(row, name, to) for row, each in enumerate(rows) for name, to in each.items()]
    steps = [
        ReviewStepButton(
            name, card, to, int(flipped), slot, primary=row == 0, disabled=to == ply, row=row
        )
        for slot, (row, name, to) in enumerate(targets)
    ]
    flip: ActionButton = ReviewStepButton("Flip", card, ply, int(not flipped), len(steps), row=1)
    if is_revealed:
        flip = AnswerButton("Flip", card, ply, int(not flipped), row=1)
    app = interaction.client.app
    hooks = app.features.hooks(UnderStep)
    added = [button for hook in hooks for button in hook.buttons(card, report, ply)]
    asks = bool(added) and side in (None, report.game.mover(ply)) and not is_revealed
    shown = without_answer(report, ply) if asks else report
    why = _asking_why(card, Verdict.of_the_games_move(report, ply), int(flipped))
    if asks:
        added.append(AnswerButton("Show answer", card, ply, int(flipped), row=3))
    image = await app.pictures.draw_here(StepPicture(shown, ply, flipped))
    described = f"The board at {report.label(ply)}. {move_text(shown, ply)}"
    await responding.fill(
        interaction,
        content=card_messages.step_text(shown, ply, side, asks=asks),
        attachments=[picture(image, "review.png", described)],
        view=components.view(*steps, flip, *why, *added),
    )


async def _verdict_on(
    interaction: Interaction, card: int, job: ScoreJob, report: Report, ply: int, move: chess.Move
) -> Verdict:
    if move.uci() == report.game.moves[ply]:
        return Verdict.of_the_games_move(report, ply)
    app, member = interaction.client.app, interaction.user.id
    with app.admission.admit(member, interaction.guild_id):
        async with app.unless_secret(job.game, member):
            return await app.part(Cards).try_move(card, report, ply, move, member)


async def _show_line(
    interaction: Interaction,
    card: int,
    verdict: Verdict,
    is_better: bool,
    played: int,
    flipped: int,
) -> None:
    # A review made again after an upgrade may have a shorter line, or no better move.
    is_better = is_better and bool(verdict.note.better_line)
    line = verdict.line(is_better=is_better)
    played = min(played, len(line))
    buttons = _asking_why(card, verdict, flipped, is_better if played == _ANIMATED else None)
    buttons.append(ReviewStepButton("Back to the game", card, verdict.ply, flipped, 0, row=3))
    if len(line) > 1:
        place = (card, verdict.ply, flipped, _number_of(verdict), int(is_better))
        back, on = max(played - 1, 1), min(played + 1, len(line))
        buttons += [
            LineButton("◀", *place, back, 1, disabled=played <= 1),
            LineButton("▶" if played else "Move by move", *place, on, 2, disabled=on == played),
        ]
    shown = line_messages.picture_of(verdict, played or None, is_better, bool(flipped))
    image = await interaction.client.app.pictures.draw_here(shown)
    name = "line.gif" if shown.is_animated else "line.png"
    await responding.fill(
        interaction,
        content=line_messages.text(verdict, is_better=is_better),
        attachments=[picture(image, name, line_messages.alt_text(shown))],
        view=components.view(*buttons),
    )


def _asking_why(
    card: int, verdict: Verdict, flipped: int, showing_better: bool | None = None
) -> list[ActionButton]:
    """Each line that there is to show, and the form for a move of one's own."""
    place = (card, verdict.ply, flipped)
    lines = {
        "Why?": (False, len(verdict.line(is_better=False)) > 1),
        "Better": (True, bool(verdict.note.better_line)),
    }
    buttons: list[ActionButton] = [
        LineButton(
            label,
            *(*place, _number_of(verdict), int(is_better), _ANIMATED, 0),
            disabled=is_better == showing_better,
            row=2,
        )
        for label, (is_better, is_there) in lines.items()
        if is_there
    ]
    return [*buttons, WhyNotButton("Why not…?", *place, row=2)]


def _number_of(verdict: Verdict) -> int:
    move = verdict.move
    if verdict.was_played:
        return _GAMES_MOVE
    return move.from_square + 64 * move.to_square + 4096 * (move.promotion or 0)


def _move_numbered(number: int) -> chess.Move:
    return chess.Move(number % 64, number // 64 % 64, number // 4096 or None)
