"""Sends the welcome."""

from bot.discord.delivery import Delivery
from bot.features.hosting.buttons import welcome


async def greet(delivery: Delivery) -> None:
    if not await delivery.sent_before(welcome.GREETING):
        await delivery.turn()
        text = welcome.text(delivery.bot.get_channel(delivery.post.channel))
        await delivery.send("w", text, view=welcome.buttons())
