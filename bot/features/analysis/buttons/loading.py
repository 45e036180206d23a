"""What every press under a card begins with."""

from bot.discord import responding
from bot.discord.context import Interaction
from bot.features.analysis.service.cards import Cards
from models.report import Report
from workers.jobs import ScoreJob


async def open_card(interaction: Interaction, card: int, *, in_place: bool = False) -> ScoreJob:
    await responding.defer(interaction, ephemeral=True, thinking=not in_place)
    return await interaction.client.app.part(Cards).job(card)


async def review_of(interaction: Interaction, card: int, job: ScoreJob) -> Report:
    app, member = interaction.client.app, interaction.user.id
    with app.admission.admit(member, interaction.guild_id):
        async with app.unless_secret(job.game, member):
            return await app.part(Cards).review(card, job, member)
