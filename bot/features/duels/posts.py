"""Sends the post that ends a duel between members."""

from bot.discord.delivery import Delivery
from bot.features.duels import buttons
from bot.features.duels.messages import duel_messages
from bot.features.duels.service import duels


async def ending(delivery: Delivery) -> None:
    rivalry = await delivery.app.run(duels.rivalry, delivery.post.subject)
    duel = rivalry.duel
    delivery.token = duel.token
    if not await delivery.sent_before(duel_messages.ending_heading(duel)):
        await delivery.turn()
        await delivery.send("d", duel_messages.ending(rivalry), view=buttons.under_ending(duel))
