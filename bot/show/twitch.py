"""Reads a Twitch channel's chat with no account, and keeps reconnecting."""

import asyncio
import hashlib
import logging
import random
import re
from collections.abc import Callable

import aiohttp

from bot.rounds.guesses import Guess
from bot.service.round_input import parse_guess
from games.errors import InputError

log = logging.getLogger(__name__)
_LINE = re.compile(r"(?:@(\S+) )?(?::([^! ]+)\S* )?(\S+)(?: ([^:]*):?(.*))?")
_LONGEST_BACK_OFF = 30
_JOIN_SECONDS = 15
# Some chat clients append these to get a repeated message past Twitch's filter.
_PADDING = " \U000e0000\u034f"


def guess_in(tags: str, login: str, text: str) -> Guess | None:
    """A message that is a number, or `!guess` and a number."""
    try:
        value = parse_guess(re.sub(r"^!guess\s*", "", text.strip(_PADDING), flags=re.I))
    except InputError:
        return None
    known = dict(tag.partition("=")[::2] for tag in tags.split(";"))
    viewer = hashlib.blake2b((known.get("user-id") or login).encode(), digest_size=7).digest()
    name = known.get("display-name", "").replace("\\s", " ").replace("\\:", ";") or login
    return Guess("twitch", int.from_bytes(viewer), name[:40], value)


class Chat:
    def __init__(
        self,
        url: str,
        channel: str,
        on_guess: Callable[[Guess], None],
        on_change: Callable[[], None],
    ) -> None:
        self.channel, self.connected = channel, False
        self._url, self._on_guess, self._on_change = url, on_guess, on_change

    async def run(self) -> None:
        back_off = 0.5
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=15)) as session:
            while True:
                try:
                    async with asyncio.timeout(_JOIN_SECONDS) as joining:
                        await self._listen(session, joining)
                except TimeoutError:
                    # Twitch says nothing at all of a channel that does not exist.
                    log.warning("Twitch did not confirm #%s. Is it spelt right?", self.channel)
                except (aiohttp.ClientError, OSError) as error:
                    log.warning("Twitch chat is not reachable: %r", error)
                back_off = 0.5 if self.connected else min(2 * back_off, _LONGEST_BACK_OFF)
                self.connected = False
                self._on_change()
                await asyncio.sleep(back_off * random.uniform(0.5, 1))

    async def _listen(self, session: aiohttp.ClientSession, joining: asyncio.Timeout) -> None:
        async with session.ws_connect(self._url, heartbeat=30) as socket:
            nick = f"justinfan{random.randint(10_000, 99_999)}"
            for line in (
                "CAP REQ :twitch.tv/tags twitch.tv/commands",
                f"NICK {nick}",
                f"JOIN #{self.channel}",
            ):
                await socket.send_str(line + "\r\n")
            async for frame in socket:
                lines = frame.data.split("\r\n") if frame.type is aiohttp.WSMsgType.TEXT else []
                for parts in filter(None, map(_LINE.match, lines)):
                    tags, login, command, _, text = parts.groups("")
                    if command == "RECONNECT":
                        return
                    if command == "ROOMSTATE" and not self.connected:
                        joining.reschedule(None)
                        self.connected = True
                        self._on_change()
                    elif command == "PING":
                        await socket.send_str(f"PONG :{text}\r\n")
                    elif command == "PRIVMSG" and (guess := guess_in(tags, login, text)):
                        self._on_guess(guess)
                await asyncio.sleep(0)  # A flood of buffered frames must not hold the loop.
