"""Real processes for tests and benchmarks: Redis, workers, the bot, the command line."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from bot.core.settings import Settings

CELERY = str(Path(sys.executable).parent / "celery")
GUESSELO = str(Path(sys.executable).parent / "guesselo")
# Nothing listens on port 9, so a test that forgets a stand-in still reaches no real host.
NOWHERE = {
    "LICHESS_URL": "http://127.0.0.1:9",
    "CHESSCOM_URL": "http://127.0.0.1:9",
    "TWITCH_URL": "ws://127.0.0.1:9",
    "DISCORD_API_URL": "http://127.0.0.1:9/api/v10",
    "DISCORD_GATEWAY_URL": "ws://127.0.0.1:9",
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def until(condition, seconds=60):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.time() + seconds
    while not (value := condition()):
        assert time.time() < deadline, "it never happened"
        await asyncio.sleep(0.02)
    return value


class Process:
    def __init__(self, command, env, folder):
        self.log = folder / f"{time.time_ns()}.log"
        with self.log.open("w") as log:
            self.popen = subprocess.Popen(
                command,
                env=env,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def output(self):
        return self.log.read_text()

    @property
    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    async def says(self, text):
        await until(lambda: text in self.output or self.popen.poll() is not None, 120)
        assert text in self.output, self.output
        return self

    async def ended(self):
        await until(lambda: self.popen.poll() is not None, 120)
        return self.popen.returncode

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Processes:
    """Starts processes in one folder and one environment, and kills them all at the end."""

    def __init__(self, folder):
        self.folder, self._started = folder, []
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name.lower() not in Settings.model_fields
        }
        self.env = (
            inherited
            | NOWHERE
            | {"GUESSELO_DATA": str(folder / "data"), "GUESSELO_FILL_POOL": "false"}
        )

    def start(self, *command, **env):
        self._started.append(Process(command, self.env | env, self.folder))
        return self._started[-1]

    def run(self, *arguments, stdin=None, **env):
        command = [GUESSELO, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.env | env,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )

    async def redis(self, port=None):
        port = port or free_port()
        assert shutil.which("redis-server"), "Redis is missing; scripts/test installs it"
        self.env["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
        server = self.start(
            "redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", ""
        )
        return await server.says("Ready to accept")

    async def worker(self, concurrency=1, **env):
        return await self.start(GUESSELO, "worker", "--concurrency", str(concurrency), **env).says(
            "Worker ready"
        )

    async def bot(self, discord, **env):
        return await self.start(GUESSELO, "bot", **discord.env | env).says("Logged in")

    def close(self):
        for process in self._started:
            process.kill()
