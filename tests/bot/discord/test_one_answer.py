"""Each request gets exactly one answer, whatever fails on the way."""

import os
import signal

import pytest

from bot.discord import answering, replies
from games.pgn.writing import write_pgn
from tests.support.gateway import CHANNEL, MEMBER
from tests.support.pool import stock
from tests.support.processes import until
from tests.support.samples import rated_game

PGN = write_pgn(rated_game(plies=12)).encode()
PASTE = ("message.txt", b"!guess " + PGN)
ODDS = "!predict 1500 1600"


@pytest.fixture(autouse=True)
def warm_scorer(bot, scorer):
    bot.scorer = scorer


def once(is_due, fault):
    """A hook for the gateway, which fails the first request that is due."""
    left = [fault]
    return lambda method, path: left and is_due(method, path) and left.pop()


def is_post(method, path):
    return method == "POST" and path.endswith("/messages")


async def the_answer(bot, gateway):
    await until(lambda: any(each["files"] for each in gateway.posted()), 20)
    await bot.comes_to("SELECT count(*) FROM requests", [0])
    (answer,) = gateway.posted()
    return answer


@pytest.mark.parametrize(("text", "file"), [("!guess", ("game.pgn", PGN)), ("", PASTE)])
async def test_a_stop_during_a_download(bot, gateway, database, text, file):
    downloads = []
    gateway.before = lambda _, path: "attachments" in path and (downloads.append(path) or 503)
    async with bot.running(database):
        asked = await gateway.say(text, files=[file])
        await until(lambda: downloads)
        assert "1." not in (await bot.column("SELECT ask FROM requests"))[0].split("/")[-1]
    gateway.before = lambda *_: None
    async with bot.running(database):
        assert (await the_answer(bot, gateway))["reply_to"] == asked


@pytest.mark.parametrize("token_expires", [False, True])
async def test_a_submission_outlives_a_stop_and_stays_private(
    bot, gateway, database, token_expires
):
    downloads = []
    gateway.before = lambda _, path: "attachments" in path and (downloads.append(path) or 503)
    async with bot.running(database):
        await gateway.slash("submit", file=("game.pgn", b"1. e4 e5 2. Qh6 Nc6 1-0"))
        await until(lambda: downloads and gateway.callbacks)
    gateway.before, gateway.tokens_expired = lambda *_: None, token_expires
    async with bot.running(database):
        await bot.comes_to("SELECT count(*) FROM requests", [0])
    (answer,) = [*gateway.posted(), *gateway.originals.values()]
    assert "Qh6" in answer["content"]
    assert answer.get("channel") == (MEMBER if token_expires else None)


async def test_a_reader_that_is_killed_while_it_reads(bot, gateway, database, monkeypatch):
    async with bot.running(database):
        readers, killed = bot.app.readers, []
        take = readers._take

        def doomed_once():
            process = take()
            if not killed:
                killed.append(os.kill(process._process.pid, signal.SIGKILL))
            return process

        monkeypatch.setattr(readers, "_take", doomed_once)
        await gateway.say("", files=[PASTE])
        assert "Guessed rating" in (await the_answer(bot, gateway))["content"] and killed


@pytest.mark.parametrize("remembers_nonces", [True, False])
@pytest.mark.parametrize("seconds_to_progress", [0, 60])
async def test_a_first_send_that_fails_after_discord_took_it(
    bot, gateway, database, monkeypatch, remembers_nonces, seconds_to_progress
):
    monkeypatch.setattr(answering, "_PROGRESS_SECONDS", seconds_to_progress or 0.001)
    gateway.remembers_nonces, gateway.after = remembers_nonces, once(is_post, 503)
    if remembers_nonces:  # Then the history need not be readable.
        gateway.before = lambda method, path: method == "GET" and "messages" in path and 403
    async with bot.running(database):
        await gateway.say(ODDS)
        await the_answer(bot, gateway)


async def test_a_slash_command_in_an_outage(bot, gateway, database, monkeypatch):
    monkeypatch.setattr(replies, "_ACKNOWLEDGE_SECONDS", 0.1)
    async with bot.running(database):
        refused = []
        gateway.before = lambda _, path: refused.append(path) or 503
        await gateway.slash("predict", white="1500", black="1600")
        await until(lambda: len(refused) >= 3, 20)
        gateway.before, gateway.after = lambda *_: None, once(is_post, 503)
        assert f"<@{MEMBER}>" in (await the_answer(bot, gateway))["content"]


async def test_quick_replies_ride_out_a_short_outage(bot, gateway, database):
    gateway.remembers_nonces = True
    async with bot.running(database):
        gateway.before, gateway.after = once(is_post, 503), once(is_post, "hang up")
        await gateway.say("!champions")
        await until(lambda: gateway.posted() and not bot.client.busy, 20)
        assert "season" in gateway.posted()[0]["content"].lower()
        # A response that is lost cannot be given again, so the reply is posted.
        gateway.before = once(lambda _, path: path.endswith("callback"), "hang up")
        await gateway.slash("more", command="champions")
        await until(lambda: len(gateway.posted()) > 1, 20)
    first, second = gateway.posted()
    assert (first["content"], CHANNEL) == (second["content"], second["channel"])


async def test_buttons_and_forms_ride_out_a_short_outage(bot, gateway, database, scorer):
    def lose_the_response():
        gateway.before = once(lambda _, path: path.endswith("callback"), "hang up")

    async def place_of(text):
        await until(lambda: gateway.posted(text), 20)
        (answer,) = gateway.posted(text)
        return answer["channel"]

    stock(database, scorer, count=1)
    async with bot.running(database):
        lose_the_response()
        await gateway.slash("round")
        assert await place_of("The round is starting") == MEMBER
        assert await place_of("Counts for the leaderboards") == CHANNEL
        lose_the_response()
        await gateway.submit("guessed:1", "1234")
        assert await place_of("1234") == MEMBER
        lose_the_response()
        await gateway.click("moves:99")
        assert await place_of("no longer exists") == MEMBER
        lose_the_response()
        await gateway.slash("more", command="stats")
        assert await place_of("has not played") == CHANNEL
        # Discord took the response, and then failed to say so, or to take the answer.
        posts = len(gateway.posted())
        gateway.after = once(lambda _, path: path.endswith("callback"), "hang up")
        gateway.before = once(lambda _, path: path.endswith("@original"), "hang up")
        pressed = await gateway.click("browse:1")
        await until(lambda: gateway.originals.get(pressed, {}).get("files"), 20)
        assert len(gateway.posted()) == posts
