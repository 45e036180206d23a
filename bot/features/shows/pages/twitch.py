"""Reads a Twitch channel's chat with no account, and keeps reconnecting."""

import asyncio
import hashlib
import logging
import random
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Literal

import aiohttp

from bot.core.back_off import BackOff

log = logging.getLogger(__name__)
_LINE = re.compile(r"(?:@(\S+) )?(?::([^! ]+)\S* )?(\S+)(?: ([^:]*):?(.*))?")
_BACK_OFF = BackOff(0.5, 15)
_HEARTBEAT_SECONDS = 15
# Twitch meets a channel that does not exist with silence, and so it does a join that it dropped.
_JOIN_SECONDS = 30
_LONGEST_NAME = 40

Status = Literal["connecting", "unconfirmed", "joined", "unreachable"]


@dataclass(frozen=True)
class Message:
    """`viewer` stays the same when they change their name."""

    viewer: int
    name: str
    text: str


class Chat:
    """`notice` is Twitch's own reason, if it gave one, for not letting us join.

    `on_ban` is given a viewer whom a moderator has banned or timed out.
    """

    def __init__(
        self,
        url: str,
        channel: str,
        on_message: Callable[[Message], None],
        on_ban: Callable[[int], None],
        on_change: Callable[[], None],
    ) -> None:
        self.channel = channel
        self.status: Status = "connecting"
        self.notice: str | None = None
        self._url, self._on_message = url, on_message
        self._on_ban, self._on_change = on_ban, on_change

    async def run(self) -> None:
        failures = 0
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=15)) as session:
            while True:
                try:
                    await self._listen(session)
                except (aiohttp.ClientError, OSError, TimeoutError) as error:
                    if self.status != "unreachable":
                        log.warning("Twitch chat is not reachable: %r", error)
                    self._become("unreachable")
                if self.status == "joined":
                    failures = 0
                    self._become("connecting")
                failures += 1
                await asyncio.sleep(_BACK_OFF.pause(failures))

    async def _listen(self, session: aiohttp.ClientSession) -> None:
        # Any byte passes for a heartbeat, so a whole frame has a deadline too.
        limits = aiohttp.ClientWSTimeout(ws_receive=3 * _HEARTBEAT_SECONDS, ws_close=1)
        connecting = session.ws_connect(self._url, heartbeat=_HEARTBEAT_SECONDS, timeout=limits)
        async with connecting as socket:
            for line in (
                "CAP REQ :twitch.tv/tags twitch.tv/commands",
                f"NICK justinfan{random.randint(10_000, 99_999)}",
                f"JOIN #{self.channel}",
            ):
                await socket.send_str(line + "\r\n")
            patience = asyncio.timeout(_JOIN_SECONDS)
            try:
                async with patience:
                    await self._follow(socket, patience)
            except TimeoutError:
                if self.status != "unconfirmed":
                    raise

    async def _follow(
        self, socket: aiohttp.ClientWebSocketResponse, patience: asyncio.Timeout
    ) -> None:
        async for tags, login, command, _, text in _lines(socket):
            if command == "RECONNECT":
                return
            if command == "PING":
                await socket.send_str(f"PONG :{text}\r\n")
            elif command == "001":
                self._become("unconfirmed", self.notice)
            elif command == "NOTICE" and self.status != "joined":
                self._become("unconfirmed", text)
            elif command in ("ROOMSTATE", "PRIVMSG") and self.status != "joined":
                patience.reschedule(None)
                self._become("joined")
            if command == "PRIVMSG":
                self._on_message(_message(_tags(tags), login, text))
            elif command == "CLEARCHAT" and text:  # With no name, it only wipes the chat.
                self._on_ban(_viewer(_tags(tags).get("target-user-id") or text))

    def _become(self, status: Status, notice: str | None = None) -> None:
        self.status, self.notice = status, notice
        self._on_change()


async def _lines(socket: aiohttp.ClientWebSocketResponse) -> AsyncIterator[tuple[str, ...]]:
    """Each line's tags, sender, command, target and text."""
    async for frame in socket:
        lines = frame.data.split("\r\n") if frame.type is aiohttp.WSMsgType.TEXT else []
        for parts in filter(None, map(_LINE.match, lines)):
            yield parts.groups("")
        await asyncio.sleep(0)  # A flood of buffered frames must not hold the loop.


def _tags(written: str) -> dict[str, str]:
    return dict(tag.partition("=")[::2] for tag in written.split(";"))


def _viewer(account: str) -> int:
    return int.from_bytes(hashlib.blake2b(account.encode(), digest_size=7).digest())


def _message(tags: dict[str, str], login: str, text: str) -> Message:
    name = tags.get("display-name", "").replace("\\s", " ").replace("\\:", ";") or login
    text = text.removeprefix("\x01ACTION ").removesuffix("\x01")  # As /me sends it.
    return Message(_viewer(tags.get("user-id") or login), name[:_LONGEST_NAME], text)
