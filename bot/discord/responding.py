"""Responses to buttons, forms and slash commands, which ride out a short outage and arrive once.

Discord takes a response only within 3 seconds. After that the work goes on, and its answer is
posted instead: to the member alone, if it was to be private.
"""

import asyncio
import io
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord

from bot.discord.outages import FAILURES, is_outage, patiently

_UNKNOWN_INTERACTION, _ALREADY_ACKNOWLEDGED = 10062, 40060
# discord.py would try for 25.
_ACKNOWLEDGE_SECONDS = 5
# Keys of an interaction's `extras`.
_IS_PRIVATE, _IN_PLACE, _IS_UNSURE = "is private", "in place", "is unsure"


async def defer(
    interaction: discord.Interaction, *, ephemeral: bool = False, thinking: bool = False
) -> None:
    """Without `thinking`, the answer takes the place of the message that holds the button."""
    _note_audience(interaction, ephemeral=ephemeral, in_place=not thinking)
    async with _unless_lost(interaction), asyncio.timeout(_ACKNOWLEDGE_SECONDS):
        await interaction.response.defer(ephemeral=ephemeral, thinking=thinking)


async def fill(interaction: discord.Interaction, **parts: Any) -> discord.Message:
    """The answer, after `defer`."""
    try:
        return await patiently(
            lambda: interaction.edit_original_response(**with_fresh_files(parts))
        )
    except discord.NotFound:
        if not is_unsure(interaction):
            raise
    message = interaction.message
    if message and interaction.extras[_IN_PLACE] and not message.flags.ephemeral:
        return await patiently(lambda: message.edit(**with_fresh_files(parts)))
    files = parts.pop("attachments", None)
    return await _post(interaction, parts.pop("content", None), files=files, **parts)


async def send(
    interaction: discord.Interaction,
    content: str | None = None,
    *,
    ephemeral: bool = False,
    **parts: Any,
) -> None:
    """An answer that is ready at once."""
    _note_audience(interaction, ephemeral=ephemeral, in_place=False)
    async with _unless_lost(interaction):
        await interaction.response.send_message(content, ephemeral=ephemeral, **parts)
    if is_unsure(interaction):
        await fill(interaction, content=content, **parts)


async def update(interaction: discord.Interaction, **parts: Any) -> None:
    """Changes the message that holds the button, at once."""
    _note_audience(interaction, ephemeral=False, in_place=True)
    async with _unless_lost(interaction):
        await interaction.response.edit_message(**parts)
    if is_unsure(interaction):
        await fill(interaction, **parts)


def is_unsure(interaction: discord.Interaction) -> bool:
    """Whether a response was tried, and Discord never said that it had taken it."""
    return _IS_UNSURE in interaction.extras


def is_in_place(interaction: discord.Interaction) -> bool:
    return bool(interaction.extras.get(_IN_PLACE))


def is_lost(error: BaseException) -> bool:
    """Whether a response failed through no fault of its own."""
    is_late = getattr(error, "code", 0) in (_UNKNOWN_INTERACTION, _ALREADY_ACKNOWLEDGED)
    return is_late or is_outage(error)


async def send_once(
    place: discord.abc.Messageable, content: str | None, **parts: Any
) -> discord.Message:
    nonce = secrets.token_hex(12)
    return await patiently(lambda: place.send(content, nonce=nonce, **with_fresh_files(parts)))


def with_fresh_files(parts: dict[str, Any]) -> dict[str, Any]:
    """A file can be sent only once."""

    def copy(file: discord.File) -> discord.File:
        file.reset()
        return discord.File(io.BytesIO(file.fp.read()), file.filename, description=file.description)

    fresh = dict(parts)
    if file := parts.get("file"):
        fresh["file"] = copy(file)
    for name in ("files", "attachments"):
        if files := parts.get(name):
            fresh[name] = list(map(copy, files))
    return fresh


def _note_audience(interaction: discord.Interaction, *, ephemeral: bool, in_place: bool) -> None:
    # What cannot be changed in place was private, and so is what stands in for it.
    interaction.extras.update({_IS_PRIVATE: ephemeral or in_place, _IN_PLACE: in_place})


@asynccontextmanager
async def _unless_lost(interaction: discord.Interaction) -> AsyncIterator[None]:
    try:
        yield
    except FAILURES as error:
        if not is_lost(error):
            raise
        interaction.extras[_IS_UNSURE] = True


async def _post(
    interaction: discord.Interaction, content: str | None, **parts: Any
) -> discord.Message:
    channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
    place = interaction.user if interaction.extras[_IS_PRIVATE] else channel
    return await send_once(place, content, **parts)
