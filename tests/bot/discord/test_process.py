"""The real bot process, logged in to a loopback Discord."""

import asyncio
import io
import json
import time
from datetime import UTC, datetime
from functools import partial

import aiohttp
import pytest
from PIL import Image

from bot.features.seasons.service import boards
from tests.support import table
from tests.support.gateway import BOT, CHANNEL, GUILD, MEMBER, OWNER, TOKEN, nth_member
from tests.support.pool import stock
from tests.support.processes import GUESSELO, free_port, until
from tests.support.samples import rated_game

UNANALYSED = rated_game(plies=16, evals=False)


async def card_for(gateway, asked):
    await until(
        lambda: any("Guessed rating" in each["content"] for each in gateway.answers_to(asked))
    )
    (answer,) = gateway.answers_to(asked)
    return answer


async def test_a_link_becomes_a_card_through_redis_celery_and_stockfish(processes, gateway, sites):
    await processes.redis()
    port = free_port()
    worker, bot = await asyncio.gather(
        processes.worker(), processes.bot(gateway, GUESSELO_HEALTH_PORT=str(port))
    )
    answer = await card_for(gateway, await gateway.say(f"!guess {sites.add(UNANALYSED)}"))
    assert Image.open(io.BytesIO(answer["files"]["guesselo.png"])).size[0] == 960
    assert "accuracy" in answer["content"] and answer["payload"]["allowed_mentions"]["parse"] == []
    assert gateway.typing == 1
    assert any(child.name() == "stockfish" for child in worker.children)
    assert not any(child.name() == "stockfish" for child in bot.children)
    assert f"client_id={BOT}" in bot.output and "permissions=274878024704" in bot.output
    await bot.says('"outcome": "done"')
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http:
        assert (await http.get("/healthz")).status == 200
        assert (
            'guesselo_answers_total{outcome="done"} 1.0'
            in await (await http.get("/metrics")).text()
        )
    doctor = await asyncio.to_thread(processes.run, "doctor", **gateway.env)
    assert (doctor.returncode, doctor.stdout.count("ok  ")) == (0, 6), doctor.stdout
    assert TOKEN not in bot.output
    assert all(
        "level" in json.loads(line) for line in bot.output.splitlines() if "Invite" not in line
    )


async def test_a_bad_token_is_named_by_the_bot_and_the_doctor(processes, gateway):
    env = gateway.env | {"DISCORD_TOKEN": "wrong", "STOCKFISH_PATH": "/bin/true"}
    bot = processes.start(GUESSELO, "bot", **env)
    assert await bot.ended() == 2 and "rejected DISCORD_TOKEN" in bot.output
    assert "Traceback" not in bot.output
    doctor = await asyncio.to_thread(processes.run, "doctor", **env)
    assert doctor.returncode == 3 and "Not ready: token, engine." in doctor.stderr


async def test_a_gateway_that_is_down_at_start_is_named(processes, gateway):
    env = gateway.env | {"DISCORD_GATEWAY_URL": "ws://127.0.0.1:9"}
    bot = processes.start(GUESSELO, "bot", **env)
    assert await bot.ended() == 3 and bot.output.endswith("Discord's gateway is not answering.\n")


async def test_without_the_message_content_intent_slash_commands_work(processes, gateway, sites):
    gateway.allows_message_content = False
    bot = await processes.bot(gateway)
    assert "Message Content intent is off" in bot.output
    asked = await gateway.slash("guess", game=sites.add(rated_game()))
    assert (await until(lambda: gateway.originals.get(asked)))["files"]
    assert gateway.callbacks[asked]["type"] == 5 and gateway.syncs == 1


async def test_one_answer_whatever_lichess_or_discord_does(processes, gateway, sites, engine):
    await processes.bot(gateway, GUESSELO_TIMEOUT="2", STOCKFISH_PATH=engine.path)
    link = sites.add(rated_game())
    for fault, cause in (
        (404, "no game"),
        (500, "500"),
        ("html", "could not read"),
        ("half", "Lichess"),
        ("silence", "not answering"),
    ):
        sites.faults = [fault]
        asked = await gateway.say(f"!guess {link}")
        await until(
            lambda asked=asked, cause=cause: any(
                cause in each["content"] for each in gateway.answers_to(asked)
            )
        )
        assert len(gateway.answers_to(asked)) == 1

    hang_ups = ["hang up"]
    gateway.before = lambda _, path: path.endswith("messages") and hang_ups and hang_ups.pop()
    assert (await card_for(gateway, await gateway.say(f"!guess {link}")))["files"] and not hang_ups

    gateway.refuses_files = True
    assert (
        "Discord refused it"
        in (await card_for(gateway, await gateway.say(f"!guess {link}")))["content"]
    )
    gateway.refuses_files, gateway.tokens_expired = False, True
    await gateway.slash("guess", game=link)
    assert (await card_for(gateway, 0))["files"]

    engine.cue("wait")
    asked = await gateway.say(f"!guess {sites.add(rated_game(2, 16, evals=False))}")
    (progress,) = await until(lambda: gateway.answers_to(asked))
    assert "Working on it" in progress["content"]
    del gateway.messages[progress["id"]]
    await gateway.drop_gateway()
    engine.cue("wait", on=False)
    assert (await card_for(gateway, asked))["files"]


async def test_a_cards_buttons_work_after_a_restart(processes, gateway, sites):
    bot = await processes.bot(gateway)
    card = await card_for(gateway, await gateway.say(f"!guess {sites.add(rated_game(plies=20))}"))
    bot.kill()
    await processes.bot(gateway)
    buttons = card["payload"]["components"][0]["components"]
    assert [each["label"] for each in buttons] == [
        "Review",
        "Accuracy",
        "Other scale",
        "Annotated PGN",
    ]
    for button in buttons:
        pressed = await gateway.click(button["custom_id"], member=nth_member(2))
        assert (await until(partial(gateway.originals.get, pressed)))["files"]

    await until(lambda: gateway.logins == 2)
    sites.faults = [429]
    asked = await gateway.say("!guess Zz9zZz9z")
    assert "slow down" in (await until(lambda: gateway.answers_to(asked)))[0]["content"]


@pytest.mark.parametrize("stop", ["kill", "terminate"])
async def test_a_job_under_way_is_answered_once_after_a_stop(
    processes, gateway, sites, engine, stop
):
    processes.env["STOCKFISH_PATH"] = engine.path
    bot = await processes.bot(gateway)
    engine.cue("wait")
    asked = await gateway.say(f"!guess {sites.add(UNANALYSED)}")
    await until(engine.is_searching)
    if stop == "terminate":
        engine.cue("stubborn")
    getattr(bot.popen, stop)()
    engine.cue("wait", on=False)
    if stop == "kill":
        await bot.ended()
        await processes.bot(gateway)
    else:
        assert await bot.ended() == 0 and not engine.is_running()
    assert (await card_for(gateway, asked))["files"]


async def test_a_site_that_drips_does_not_hold_up_a_stop(processes, gateway, sites, scalar):
    bot = await processes.bot(gateway, GUESSELO_TIMEOUT="120")
    sites.faults = ["drip body"]
    await gateway.say(f"!guess {sites.add(rated_game())}")
    await until(lambda: sites.requests)
    bot.popen.terminate()
    assert await bot.ended() == 0 and "Traceback" not in bot.output
    assert scalar("SELECT count(*) FROM requests") == 1  # For the next start to answer.


@pytest.fixture
def scalar(database):
    return lambda query: database.run_now(lambda db: db.execute(query).fetchone()[0])


def killing_on_post(gateway, bot):
    def hook(method, path):
        if (method, path.rpartition("/")[2]) == ("POST", "messages"):
            gateway.before = gateway.after = lambda *_: None
            bot.kill()
            return "drop"
        return None

    return hook


async def test_sigkill_at_each_stage_of_a_round(processes, gateway, database, scorer, scalar):
    stock(database, scorer, rated_game())
    bot = await processes.bot(gateway)

    async def restart():
        await bot.ended()
        return await processes.bot(gateway)

    # Posted, but the bot never learns the message's id.
    gateway.after = killing_on_post(gateway, bot)
    await gateway.say("!round 30m", OWNER)
    bot = await restart()
    await until(lambda: scalar("SELECT message FROM rounds"))
    deadline = scalar("SELECT deadline FROM rounds")
    saved = await gateway.submit("guessed:1", "1600")
    assert "is saved" in (await until(lambda: gateway.callbacks.get(saved)))["data"]["content"]
    bot.kill()  # A guess has just been confirmed.
    bot = await restart()
    clicked = await gateway.click("guess:1")
    assert "1600" in json.dumps(await until(lambda: gateway.callbacks.get(clicked)))
    assert scalar("SELECT deadline FROM rounds") == deadline
    bot.kill()  # The deadline passes while the bot is down.
    database.run_now(lambda db: db.execute("UPDATE rounds SET deadline = deadline - 1800"))
    for hook in ("before", "after"):  # Scored but not posted; then posted but not noted.
        bot = processes.start(GUESSELO, "bot", **gateway.env)
        setattr(gateway, hook, killing_on_post(gateway, bot))
        await bot.ended()
    await processes.bot(gateway)
    await until(lambda: not scalar("SELECT count(*) FROM outbox"))
    assert (
        len(gateway.posted("mean rating?")) == len(gateway.posted("the mean rating was 1637")) == 1
    )
    rows = database.run_now(boards.leaderboard, GUILD, "all", MEMBER, deadline).rows
    assert [(row.rounds, row.points) for row in rows if row.member == MEMBER] == [(1, 967)]


@pytest.mark.parametrize("title", ["game 2 of 2", "Daily game of"])
async def test_sigkill_as_a_scheduled_round_opens(
    processes, gateway, database, scorer, scalar, title
):
    stock(database, scorer, count=3)
    hour_ago = time.time() - 3600
    if title == "Daily game of":
        due = datetime.fromtimestamp(hour_ago, UTC).time()
        table.configure(
            database.run_now, hour_ago - 60, GUILD, daily_time=due, daily_channel=CHANNEL
        )
    else:
        table.finish(database.run_now, table.start(database.run_now, GUILD, hour_ago, rounds=2))
        database.run_now(lambda db: db.execute("DELETE FROM outbox"))
    for hook in ("before", "after"):
        bot = processes.start(GUESSELO, "bot", **gateway.env)
        setattr(gateway, hook, killing_on_post(gateway, bot))
        await bot.ended()
    await processes.bot(gateway)
    await until(lambda: scalar("SELECT message FROM rounds WHERE state = 'open'"))
    round_id = scalar("SELECT max(id) FROM rounds")
    saved = await gateway.submit(f"guessed:{round_id}", "1600")
    assert "is saved" in (await until(lambda: gateway.callbacks.get(saved)))["data"]["content"]
    assert scalar(f"SELECT deadline FROM rounds WHERE id = {round_id}") > time.time()
    assert len(gateway.posted(title)) == len(gateway.posted("mean rating?")) == 1
