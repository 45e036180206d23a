"""The buttons under a card, and the private replies that they bring."""

import asyncio
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import discord

from bot.core.feature import Features
from bot.discord import components
from bot.discord.components import ActionButton, picture
from bot.discord.context import Interaction
from bot.features.analysis.messages import card_messages
from bot.features.analysis.messages.annotated_pgn import annotated_pgn
from bot.features.analysis.service.cards import Cards
from games.errors import InputError
from models.rating.scales import SCALE_NAMES, Scale
from models.report import Report
from workers.jobs import ScoreJob
from workers.pictures import AccuracyPicture, CardPicture, StepPicture
from workers.wording.review import move_text

# Posted buttons hold places in this.
_SCALES: tuple[Scale, ...] = ("lichess", "chesscom", "fide")


@dataclass(frozen=True)
class UnderCard:
    """A hook: more buttons, given a card's id and its report. The first row has room for one."""

    buttons: Callable[[int, Report], Sequence[ActionButton]]


@dataclass(frozen=True)
class UnderStep:
    """A hook: more buttons for a step of the review, given also its ply. Row 3 is theirs."""

    buttons: Callable[[int, Report, int], Sequence[ActionButton]]


class ReviewButton(ActionButton, action="review", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        job = await _open(interaction, card)
        report = await _review(interaction, card, job)
        assert report.commentary
        first = next((each.ply for each in report.commentary.moments_for(job.game, job.side)), 0)
        await _show_step(interaction, card, report, first, job.side, flipped=job.flipped)


class ReviewStepButton(ActionButton, action="review-step", numbers=4):
    """Its last number keeps ids distinct where two buttons lead to the same ply."""

    async def press(
        self, interaction: Interaction, card: int, ply: int, flipped: int, _slot: int
    ) -> None:
        job = await _open(interaction, card, in_place=True)
        report = await _review(interaction, card, job)
        await _show_step(interaction, card, report, ply, job.side, flipped=bool(flipped))


class AccuracyButton(ActionButton, action="accuracy", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        report = await _review(interaction, card, await _open(interaction, card))
        if not report.accuracy:
            raise InputError(card_messages.accuracy_text(report))
        image = await interaction.client.app.pictures.draw_here(AccuracyPicture(report))
        await interaction.edit_original_response(
            content=card_messages.accuracy_text(report),
            attachments=[picture(image, "accuracy.png", card_messages.accuracy_alt_text(report))],
            view=components.view(FiguresButton("All figures", card)),
        )


class FiguresButton(ActionButton, action="figures", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        report = await _review(interaction, card, await _open(interaction, card))
        await interaction.edit_original_response(content=card_messages.figures_text(report))


class OtherScaleButton(ActionButton, action="other-scale", numbers=2):
    async def press(self, interaction: Interaction, card: int, scale: int) -> None:
        await _show_on(interaction, card, await _open(interaction, card), _SCALES[scale])


class ScaleButton(ActionButton, action="scale", numbers=2):
    async def press(self, interaction: Interaction, card: int, scale: int) -> None:
        job = await _open(interaction, card, in_place=True)
        await _show_on(interaction, card, job, _SCALES[scale])


class PgnButton(ActionButton, action="pgn", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        report = await _review(interaction, card, await _open(interaction, card))
        pgn = await asyncio.to_thread(annotated_pgn, report)
        await interaction.edit_original_response(
            content="Open it in any chess program, or import it into a Lichess study.",
            attachments=[discord.File(io.BytesIO(pgn.encode()), "guesselo-review.pgn")],
        )


BUTTONS = (
    ReviewButton,
    ReviewStepButton,
    AccuracyButton,
    FiguresButton,
    OtherScaleButton,
    ScaleButton,
    PgnButton,
)


def under_card(features: Features, card: int, report: Report) -> discord.ui.View:
    buttons: list[ActionButton] = [ReviewButton("Review", card, primary=True)]
    if report.accuracy:
        buttons.append(AccuracyButton("Accuracy", card))
    if report.ratings:
        other: Scale = "chesscom" if report.scale == "lichess" else "lichess"
        buttons.append(OtherScaleButton("Other scale", card, _SCALES.index(other)))
    buttons.append(PgnButton("Annotated PGN", card))
    added = (button for hook in features.hooks(UnderCard) for button in hook.buttons(card, report))
    return components.view(*buttons, *added)


def under_accuracy(card: int) -> discord.ui.View:
    return components.view(
        ReviewButton("Review", card, primary=True), FiguresButton("All figures", card)
    )


async def _open(interaction: Interaction, card: int, *, in_place: bool = False) -> ScoreJob:
    await interaction.response.defer(ephemeral=True, thinking=not in_place)
    return await interaction.client.app.part(Cards).job(card)


async def _review(interaction: Interaction, card: int, job: ScoreJob) -> Report:
    app, member = interaction.client.app, interaction.user.id
    with app.admission.admit(member, interaction.guild_id):
        async with app.unless_secret(job.game, member):
            return await app.part(Cards).review(card, job, member)


async def _show_on(interaction: Interaction, card: int, job: ScoreJob, scale: Scale) -> None:
    app, member = interaction.client.app, interaction.user.id
    with app.admission.admit(member, interaction.guild_id):
        async with app.unless_secret(job.game, member):
            report = (await app.jobs.score(job, member)).report.on(scale)
    image = await app.pictures.draw_here(CardPicture(report, job.flipped))
    choices = [
        ScaleButton(SCALE_NAMES[each], card, place, disabled=each == scale)
        for place, each in enumerate(_SCALES)
    ]
    await interaction.edit_original_response(
        content=card_messages.card_text(report),
        attachments=[picture(image, "guesselo.png", card_messages.alt_text(report))],
        view=components.view(*choices),
    )


async def _show_step(
    interaction: Interaction,
    card: int,
    report: Report,
    ply: int,
    side: bool | None,
    *,
    flipped: bool,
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
    flip = ReviewStepButton("Flip", card, ply, int(not flipped), len(steps), row=1)
    app = interaction.client.app
    hooks = app.features.hooks(UnderStep)
    added = [button for hook in hooks for button in hook.buttons(card, report, ply)]
    image = await app.pictures.draw_here(StepPicture(report, ply, flipped))
    described = f"The board at {report.label(ply)}. {move_text(report, ply)}"
    await interaction.edit_original_response(
        content=card_messages.step_text(report, ply, side),
        attachments=[picture(image, "review.png", described)],
        view=components.view(*steps, flip, *added),
    )
