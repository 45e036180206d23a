"""The buttons under a card, and the private replies that they bring."""

import asyncio
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import discord

from bot.core.feature import Features
from bot.discord import components, responding
from bot.discord.components import ActionButton, picture
from bot.discord.context import Interaction
from bot.features.analysis.buttons.loading import open_card, review_of
from bot.features.analysis.buttons.review_buttons import ReviewButton
from bot.features.analysis.messages import card_messages
from bot.features.analysis.messages.annotated_pgn import annotated_pgn
from games.errors import InputError
from models.report import Report
from models.scales import SCALE_NAMES, Scale
from workers.jobs import ScoreJob
from workers.pictures import AccuracyPicture, CardPicture

# Posted buttons hold places in this.
_SCALES: tuple[Scale, ...] = ("lichess", "chesscom", "fide")


@dataclass(frozen=True)
class UnderCard:
    """A hook: more buttons, given a card's id and its report. The first row has room for one."""

    buttons: Callable[[int, Report], Sequence[ActionButton]]


class AccuracyButton(ActionButton, action="accuracy", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        report = await review_of(interaction, card, await open_card(interaction, card))
        if not report.accuracy:
            raise InputError(card_messages.accuracy_text(report))
        image = await interaction.client.app.pictures.draw_here(AccuracyPicture(report))
        await responding.fill(
            interaction,
            content=card_messages.accuracy_text(report),
            attachments=[picture(image, "accuracy.png", card_messages.accuracy_alt_text(report))],
            view=components.view(FiguresButton("All figures", card)),
        )


class FiguresButton(ActionButton, action="figures", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        report = await review_of(interaction, card, await open_card(interaction, card))
        await responding.fill(interaction, content=card_messages.figures_text(report))


class OtherScaleButton(ActionButton, action="other-scale", numbers=2):
    async def press(self, interaction: Interaction, card: int, scale: int) -> None:
        await _show_on(interaction, card, await open_card(interaction, card), _SCALES[scale])


class ScaleButton(ActionButton, action="scale", numbers=2):
    async def press(self, interaction: Interaction, card: int, scale: int) -> None:
        job = await open_card(interaction, card, in_place=True)
        await _show_on(interaction, card, job, _SCALES[scale])


class PgnButton(ActionButton, action="pgn", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        report = await review_of(interaction, card, await open_card(interaction, card))
        pgn = await asyncio.to_thread(annotated_pgn, report)
        await responding.fill(
            interaction,
            content="Open it in any chess program, or import it into a Lichess study.",
            attachments=[discord.File(io.BytesIO(pgn.encode()), "guesselo-review.pgn")],
        )


BUTTONS = (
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
    await responding.fill(
        interaction,
        content=card_messages.card_text(report),
        attachments=[picture(image, "guesselo.png", card_messages.alt_text(report))],
        view=components.view(*choices),
    )
