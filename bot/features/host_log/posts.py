"""Posts a line of the log."""

from bot.discord.delivery import Delivery
from bot.discord.text import clip
from bot.features.host_log import service


async def post_line(delivery: Delivery) -> None:
    line = delivery.post.subject
    text = await delivery.app.run(service.text_of, line)
    if text and not await delivery.sent_before(clip(text)):
        await delivery.turn()
        await delivery.send("l", clip(text), suppress_embeds=True)
    await delivery.app.run(service.delete, line)
