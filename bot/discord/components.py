"""Buttons and modals whose id says all they need, so that they work after any restart."""

import io
from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.discord.text import ALT_TEXT_LIMIT, clip

# Called with the interaction and the numbers in the id, which is "<name>:<number>:…".
Route = Callable[..., Awaitable[None]]


def button(
    label: str,
    route: str,
    *numbers: int,
    primary: bool = False,
    disabled: bool = False,
    row: int = 0,
) -> discord.ui.Button[Any]:
    style = discord.ButtonStyle.primary if primary else discord.ButtonStyle.secondary
    return discord.ui.Button(
        label=label, custom_id=_id(route, numbers), style=style, disabled=disabled, row=row
    )


def view(*buttons: discord.ui.Button[Any]) -> discord.ui.View:
    made = discord.ui.View(timeout=None)
    for each in buttons:
        made.add_item(each)
    made.stop()  # discord.py keeps no stopped view in memory; the client routes by id.
    return made


def modal(
    title: str, field: discord.ui.TextInput[Any], route: str, *numbers: int
) -> discord.ui.Modal:
    made = discord.ui.Modal(title=title, custom_id=_id(route, numbers)).add_item(field)
    made.stop()
    return made


def typed_text(interaction: discord.Interaction) -> str:
    """The one field of a submitted modal."""
    data: Any = interaction.data
    row = data["components"][0]
    return str((row.get("component") or row["components"][0])["value"])


def picture(content: bytes, name: str, alt_text: str) -> discord.File:
    return discord.File(io.BytesIO(content), name, description=clip(alt_text, ALT_TEXT_LIMIT))


def _id(route: str, numbers: tuple[int, ...]) -> str:
    return ":".join([route, *map(str, numbers)])
