"""A loopback Twitch chat. ROOMSTATE confirms a join, and an unknown channel gets silence."""

import asyncio

from aiohttp import web


class FakeTwitch:
    def __init__(self):
        self.channels, self.suspended = {"streamer", "other"}, set()
        self.heard, self.joins, self._socket, self._port = [], 0, None, 0

    async def start(self):
        """After `close`, it comes back at the same address."""
        app = web.Application()
        app.add_routes([web.get("/", self._serve)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self._port = self._runner.addresses[0][1]
        self.url = f"ws://127.0.0.1:{self._port}"
        return self

    async def close(self):
        await self._runner.cleanup()

    async def send(self, *lines):
        """Several lines can share a frame."""
        await self._socket.send_str("".join(line + "\r\n" for line in lines))
        await asyncio.sleep(0)

    async def chat(self, *messages):
        """Each message is a viewer's id, name and text."""
        await self.send(
            *(
                f"@badges=;display-name={name};user-id={viewer} "
                f":v{viewer}!v{viewer}@v{viewer}.tmi.twitch.tv PRIVMSG #{self._joined} :{text}"
                for viewer, name, text in messages
            )
        )

    async def ban(self, viewer, seconds=None):
        """With `seconds` it is a time-out."""
        duration = f"ban-duration={seconds};" if seconds else ""
        await self.send(
            f"@{duration}room-id=1;target-user-id={viewer} "
            f":tmi.twitch.tv CLEARCHAT #{self._joined} :v{viewer}"
        )

    async def drip(self):
        """Sends a long frame a byte at a time, until the client hangs up."""
        line = self._line
        line.write(b"\x81\x7e\xff\xff")
        while not line.is_closing():
            line.write(b" ")
            await asyncio.sleep(0.02)

    async def _serve(self, request):
        self._line = request.transport
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for frame in socket:
            command, _, rest = frame.data.strip().partition(" ")
            if command == "CAP":
                await self.send(f":tmi.twitch.tv CAP * ACK {rest.removeprefix('REQ ')}")
            elif command == "NICK" and rest.startswith("justinfan"):
                await self.send(f":tmi.twitch.tv 001 {rest} :Welcome, GLHF!")
            elif command == "JOIN":
                await self._join(rest.removeprefix("#"))
            self.heard.append(frame.data.strip())
        return socket

    async def _join(self, channel):
        if channel in self.suspended:
            await self.send(
                f"@msg-id=msg_channel_suspended :tmi.twitch.tv NOTICE #{channel} "
                ":This channel has been suspended."
            )
        elif channel in self.channels:
            self._joined = channel
            await self.send(
                f":justinfan!justinfan@justinfan.tmi.twitch.tv JOIN #{channel}",
                f"@emote-only=0;room-id=1;slow=0 :tmi.twitch.tv ROOMSTATE #{channel}",
            )
            self.joins += 1
