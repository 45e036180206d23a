"""The reminder, by direct message."""

from datetime import UTC, datetime

import discord

from bot.discord import components
from bot.discord.delivery import Delivery
from bot.features.practice.buttons import PractiseButton, ReminderButton
from bot.features.practice.messages.sitting import waiting
from bot.features.practice.rules import DAY
from bot.features.practice.service import reminders

_BEGINNING = "Time to practise"


async def remind(delivery: Delivery) -> None:
    app, member = delivery.app, delivery.post.subject
    if not (wanted := await app.run(reminders.to_send, member, app.clock())):
        return
    deck, is_last = wanted
    text = f"{_BEGINNING}: you have {waiting(deck) or 'drills waiting'}."
    text += "\n-# This is the last reminder, until you turn them on again." * is_last
    view = components.view(
        PractiseButton("Practise", primary=True),
        ReminderButton("Keep reminding me" if is_last else "Stop reminders", int(is_last)),
    )
    today = discord.utils.time_snowflake(datetime.fromtimestamp(app.clock() - DAY / 2, UTC))
    try:
        await delivery.turn()
        direct = await delivery.bot.create_dm(discord.Object(member))
        delivery.channel = delivery.bot.get_partial_messageable(direct.id)
        if not await delivery.sent_before(_BEGINNING, after=today):
            await delivery.turn()
            await delivery.send(f"reminder{app.clock() // DAY}", text, view=view)
    except (discord.Forbidden, discord.NotFound):
        await app.run(reminders.switch, member, app.clock(), on=False)
