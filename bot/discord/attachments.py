"""The files that come with a request, which are fetched only once it is safely stored."""

import asyncio
import re
from collections.abc import Iterable, Sequence

import discord

from bot.discord.outages import FAILURES, patiently
from bot.discord.requests import GuessRequest, Quoted, Upload, parse_guess_request
from bot.service.readers import Reader
from bot.service.reading import check_size, unpack
from games.errors import InputError, NothingFoundError, ServiceError

_MOST_FILES = 3
_DOWNLOAD_SECONDS = 20


def uploads(attachments: Iterable[discord.Attachment | None]) -> list[Upload]:
    return [
        Upload(url=each.url, size=each.size, content_type=each.content_type or "")
        for each in attachments
        if each
    ]


def quoting(message: discord.Message | discord.MessageSnapshot) -> Quoted:
    if isinstance(message, discord.Message) and message.message_snapshots:
        message = message.message_snapshots[0]
    return Quoted(text=message.content, files=uploads(message.attachments))


def command_pattern(prefix: str) -> re.Pattern[str]:
    return re.compile(rf"\s*{re.escape(prefix)}\s*(?:guess|(accuracy))(?![^\W\d])", re.I)


async def with_files_read(
    client: discord.Client, reader: Reader, request: GuessRequest
) -> GuessRequest:
    """The same request, with every text that it points to among its sources."""
    quoted = request.quoted
    files = await _read(client, reader, request.files, required=not (request.sources or quoted))
    if files and request.prefix and (command := command_pattern(request.prefix).match(files[0])):
        pasted = parse_guess_request(files[0][command.end() :])
        pasted.accuracy = request.accuracy or bool(command[1])
        return pasted
    sources = [*files, *request.sources]
    if quoted:
        sources += await _read(client, reader, quoted.files, required=not (sources or quoted.text))
        sources += filter(None, [quoted.text])
    return request.model_copy(update={"sources": sources, "files": [], "quoted": None})


async def begins_with_command(client: discord.Client, reader: Reader, paste: GuessRequest) -> bool:
    (text,) = await _read(client, reader, paste.files, required=True)
    return bool(paste.prefix and command_pattern(paste.prefix).match(text))


async def _read(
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
