"""The files that come with a request, which are fetched only once it is safely stored."""

import asyncio
from collections.abc import Iterable, Sequence

import discord

from bot.core.readers import Reader
from bot.core.reading import check_size, unpack
from bot.discord.outages import FAILURES, patiently
from bot.discord.requests import Upload
from games.errors import InputError, NothingFoundError, ServiceError

_MOST_FILES = 3
_DOWNLOAD_SECONDS = 20


def uploads(attachments: Iterable[discord.Attachment | None]) -> list[Upload]:
    return [
        Upload(url=each.url, size=each.size, content_type=each.content_type or "")
        for each in attachments
        if each
    ]


async def read_files(
    client: discord.Client, reader: Reader, files: Sequence[Upload], *, required: bool
) -> list[str]:
    """Their joined text. A picture is passed over, unless nothing else is there to read."""
    texts: list[str] = []
    refusal = None
    for file in files:
        try:
            if file.content_type.startswith(("image/", "video/")):
                raise NothingFoundError(
                    "That file is an image, not text. Send the game as PGN text."
                )
            if len(texts) == _MOST_FILES:
                raise InputError(f"Send {_MOST_FILES} files at most.")
            await reader(check_size, file.size)  # So the download waits for its turn.
            texts.append(await reader(unpack, await _download(client, file)))
        except NothingFoundError as error:
            refusal = refusal or error
    if refusal and required and not texts:
        raise refusal
    return ["\n\n".join(texts)] if texts else []


async def _download(client: discord.Client, file: Upload) -> bytes:
    async def attempt() -> bytes:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await client.http.get_from_cdn(file.url)

    try:
        return await patiently(attempt)
    except FAILURES as error:
        raise ServiceError("Discord did not hand over that file. Send it again.") from error
