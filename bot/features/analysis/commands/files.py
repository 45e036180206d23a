"""Brings in the files and the quoted message that a request for a game points to."""

import re

import discord

from bot.core.readers import Reader
from bot.discord.attachments import read_files, uploads
from bot.features.analysis.commands.requests import GuessRequest, Quoted, parse_guess_request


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
    files = await read_files(
        client, reader, request.files, required=not (request.sources or quoted)
    )
    if files and request.prefix and (command := command_pattern(request.prefix).match(files[0])):
        pasted = parse_guess_request(files[0][command.end() :])
        pasted.accuracy = request.accuracy or bool(command[1])
        return pasted
    sources = [*files, *request.sources]
    if quoted:
        sources += await read_files(
            client, reader, quoted.files, required=not (sources or quoted.text)
        )
        sources += filter(None, [quoted.text])
    return request.model_copy(update={"sources": sources, "files": [], "quoted": None})


async def begins_with_command(client: discord.Client, reader: Reader, paste: GuessRequest) -> bool:
    (text,) = await read_files(client, reader, paste.files, required=True)
    return bool(paste.prefix and command_pattern(paste.prefix).match(text))
