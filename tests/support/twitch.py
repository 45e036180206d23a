"""A loopback Twitch chat."""

import asyncio

from aiohttp import web


class FakeTwitch:
    def __init__(self):
        self.heard, self.joins, self._socket = [], 0, None

    async def start(self):
        app = web.Application()
        app.add_routes([web.get("/", self._serve)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"ws://127.0.0.1:{self._runner.addresses[0][1]}"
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
                f":v{viewer}!v{viewer}@v{viewer}.tmi.twitch.tv PRIVMSG #streamer :{text}"
                for viewer, name, text in messages
            )
        )

    async def _serve(self, request):
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for frame in socket:
            self.heard.append(frame.data.strip())
            if frame.data.startswith("NICK justinfan"):
                await self.send(":tmi.twitch.tv 001 justinfan :Welcome, GLHF!")
            if frame.data.strip() == "JOIN #streamer":  # Any other channel gets silence.
                await self.send("@room-id=1;slow=0 :tmi.twitch.tv ROOMSTATE #streamer")
                self.joins += 1
        return socket
