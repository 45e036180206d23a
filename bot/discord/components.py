"""Buttons and forms whose id says all they need, so that they work after any restart.

An id is "<action>:<number>:…". Those already posted must keep working, so an action keeps its
name and its numbers for good.
"""

import io
import re
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, Self

import discord

from bot.core.storage.askers import act_for
from bot.discord.errors import sentence_for, tell_privately
from bot.discord.text import ALT_TEXT_LIMIT, clip

# Takes the interaction, then the numbers in its id.
Handler = Callable[..., Awaitable[None]]
_Field = discord.ui.Item[Any]
_NUMBER = r":\d{1,19}"


class ActionButton(discord.ui.DynamicItem[discord.ui.Button[Any]], template="(?!)"):
    """A subclass names its `action` and how many `numbers` it carries, and defines `press`."""

    action: ClassVar[str]
    press: Handler

    def __init_subclass__(cls, *, action: str, numbers: int = 0) -> None:
        cls.action = action
        super().__init_subclass__(template=action + _NUMBER * numbers)

    def __init__(
        self, label: str, *numbers: int, primary: bool = False, disabled: bool = False, row: int = 0
    ) -> None:
        style = discord.ButtonStyle.primary if primary else discord.ButtonStyle.secondary
        custom_id = _id(self.action, numbers)
        super().__init__(
            discord.ui.Button(label=label, custom_id=custom_id, style=style, disabled=disabled),
            row=row,
        )

    @classmethod
    async def from_custom_id(
        cls, _interaction: discord.Interaction, _item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(cls.action, *_numbers_in(match[0]))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await handle(interaction, self.press, self.custom_id)


async def handle(interaction: discord.Interaction[Any], handler: Handler, custom_id: str) -> None:
    interaction.client.hold_shutdown()
    act_for(interaction.user.id)
    try:
        await handler(interaction, *_numbers_in(custom_id))
    except Exception as error:
        await tell_privately(interaction, sentence_for(error))


def view(*buttons: ActionButton) -> discord.ui.View:
    made = discord.ui.View(timeout=None)
    for each in buttons:
        made.add_item(each)
    made.stop()  # discord.py then keeps nothing of it in memory.
    return made


def form(title: str, fields: _Field | list[_Field], action: str, *numbers: int) -> discord.ui.Modal:
    """discord.py has no dynamic modals, so its handler is the client's `forms[action]`."""
    made = discord.ui.Modal(title=title, custom_id=_id(action, numbers))
    for field in fields if isinstance(fields, list) else [fields]:
        made.add_item(field)
    made.stop()
    return made


def typed_text(interaction: discord.Interaction) -> str:
    """The first field of a submitted form."""
    data: Any = interaction.data
    row = data["components"][0]
    return str((row.get("component") or row["components"][0]).get("value") or "")


def uploaded_files(interaction: discord.Interaction) -> list[discord.Attachment]:
    """Those of a submitted form."""
    data: Any = interaction.data
    described = data.get("resolved", {}).get("attachments", {}).values()
    return [discord.Attachment(data=each, state=interaction._state) for each in described]


def picture(content: bytes, name: str, alt_text: str) -> discord.File:
    return discord.File(io.BytesIO(content), name, description=clip(alt_text, ALT_TEXT_LIMIT))


def _id(action: str, numbers: tuple[int, ...]) -> str:
    return ":".join([action, *map(str, numbers)])


def _numbers_in(custom_id: str) -> list[int]:
    return [int(each) for each in custom_id.split(":")[1:]]
