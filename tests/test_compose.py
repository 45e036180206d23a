"""No Docker engine is needed: the compose file's own commands are run natively."""

import asyncio
import re
import subprocess
from pathlib import Path

import yaml

from bot.core.settings import Settings
from tests.support.processes import GUESSELO, free_port, until
from tests.support.samples import ROOT, rated_game

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())


def test_the_image_is_not_root_and_workers_can_be_scaled():
    dockerfile, services = (ROOT / "Dockerfile").read_text(), COMPOSE["services"]
    assert (
        re.findall(r"^USER (\w+)", dockerfile, re.M) == ["guesselo"] and "stockfish" in dockerfile
    )
    assert not {"container_name", "ports", "volumes"} & services["worker"].keys()
    assert services["bot"]["volumes"] == [f"data:{services['bot']['environment']['GUESSELO_DATA']}"]


def test_every_setting_reaches_the_bot_and_no_token_reaches_a_worker():
    bot, worker = (COMPOSE["services"][name]["environment"].keys() for name in ("bot", "worker"))
    assert {name.upper() for name in Settings.model_fields} - bot == {"STOCKFISH_PATH"}
    assert "GUESSELO_MODEL" in worker and not any("TOKEN" in name for name in worker)


async def test_its_commands_start_a_healthy_bot_that_answers(processes, gateway, sites):
    redis_port, checks = str(free_port()), []
    processes.env["PATH"] += f":{Path(GUESSELO).parent}"
    for name, service in COMPOSE["services"].items():
        # Only what a container would isolate is changed: addresses, ports and the data folder.
        env = {
            key: value.replace("redis:6379", f"127.0.0.1:{redis_port}")
            for key, value in service.get("environment", {}).items()
            if value and "$" not in value
        }
        env |= gateway.env | {
            "GUESSELO_HEALTH_PORT": str(free_port()),
            "GUESSELO_DATA": str(processes.folder),
        }
        command, (_, program, *arguments) = service["command"], service["healthcheck"]["test"]
        if name == "redis":
            command, arguments = (
                [*command, "--port", redis_port, "--bind", "127.0.0.1"],
                ["-p", redis_port, *arguments],
            )
        checks.append(([program, *arguments], processes.env | env))
        assert await status_of(*checks[-1]) != 0
        await processes.start(*command, **env).says(
            {"redis": "Ready", "bot": "Logged in", "worker": "Worker ready"}[name]
        )
    assert [await status_of(*check) for check in checks] == [0, 0, 0]
    asked = await gateway.say(f"!guess {sites.add(rated_game())}")
    await until(lambda: any(each["files"] for each in gateway.answers_to(asked)))


async def status_of(command, env):
    return (
        await asyncio.to_thread(subprocess.run, command, env=env, capture_output=True)
    ).returncode
