"""Reading a Twitch channel, and the guesses in it."""

import asyncio
import csv

import pytest

from bot.features.shows.pages import twitch as twitch_client
from bot.features.shows.pages.chat_guesses import guess_in
from bot.features.shows.pages.twitch import Chat
from tests.support.processes import until
from tests.support.samples import FIXTURES, rated_game
from tests.support.studio import has_guesses, is_joined


async def test_only_a_channel_that_twitch_confirms_is_joined(twitch, monkeypatch):
    monkeypatch.setattr(twitch_client, "_JOIN_SECONDS", 1)
    states, messages = [], []
    chat = Chat(twitch.url, "misspelt", messages.append, print, lambda: states.append(chat.status))
    listening = asyncio.create_task(chat.run())
    await until(lambda: twitch.heard.count("JOIN #misspelt") >= 2 and "unconfirmed" in states)
    assert "joined" not in states

    twitch.suspended.add("misspelt")
    await until(lambda: chat.notice == "This channel has been suspended.")
    chat.channel = "streamer"
    await until(lambda: chat.status == "joined")
    joins = twitch.joins
    await asyncio.sleep(1.1)
    assert (chat.status, chat.notice, twitch.joins) == ("joined", None, joins)

    await twitch.chat((1, "Early", "\x01ACTION 1500\x01"))
    await twitch.send("PING :tmi.twitch.tv", ":tmi.twitch.tv RECONNECT")
    await until(lambda: twitch.joins > joins and "PONG :tmi.twitch.tv" in twitch.heard)
    await twitch.chat((1, "Renamed", "hi"))
    await until(lambda: len(messages) == 2)
    assert [each.text for each in messages] == ["1500", "hi"]
    assert messages[0].viewer == messages[1].viewer
    listening.cancel()
    await asyncio.wait([listening])


async def test_a_banned_viewer_is_not_named_on_the_stream(studio, twitch):
    await studio.start(rated_game(1), rated_game(2))
    await studio.scene(is_joined)
    await twitch.chat((1, "Ann", "1500"), (2, "Rude", "1637"), (3, "Ruder", "1600"))
    await studio.scene(has_guesses(3))
    await twitch.send(":tmi.twitch.tv CLEARCHAT #streamer")
    await twitch.ban(3, seconds=600)
    assert "Ruder" not in str(await studio.scene(has_guesses(2)))
    assert "Rude" in str(await studio.reveal(1500))
    await studio.act("end")
    await twitch.ban(2)
    ending = await studio.scene(lambda scene: "Rude" not in str(scene))
    assert [row["name"] for row in ending["standings"]["regulars"]] == ["A viewer", "Ann"]


@pytest.mark.parametrize(
    "text",
    [
        "1500",
        "!GUESS 1,500",
        "!guess1500",
        "1500 \U000e0000",
        "!guess 1500 easy",
        "!guess 1 500, and he is not a point more",
        "1500 Kappa",
        "1500 KEKW KEKW KEKW KEKW KEKW",
        "1.5k for sure 😂",
        "1500 elo lol",
        "1500ish",
        "probably 1500 lichess",
        "they are 1500 blitz",
        "!guess 1500 rapid",
        "I think maybe 1500?",
        "idk, somewhere around 1500",
        "i vote 1500 on this one",
        "1500 would be my guess",
        "most likely 1500 or something",
    ],
)
def test_a_guess_in_chat(text):
    assert guess_in(text) == 1500


@pytest.mark.parametrize(
    "text",
    [
        "",
        "gg",
        "69",
        "!guess",
        "!guess easy",
        "15000 Kappa",
        "1500 is too high lol",
        "1500? no way",
        "1500 they wish",
        "1500 since january",
        "200 IQ",
        "1200 lichess",
        "around 1200 rapid lol",
        "fide 1800",
        "500 viewers Pog",
        "1400 or 1500",
        "1400 - 1500",
        "2000 called and wants its opening back",
    ],
)
def test_talk_that_is_no_guess(text):
    assert guess_in(text) is None


@pytest.mark.parametrize("part", ["rules", "aside"])
def test_lines_of_chat(part):
    with (FIXTURES / "chat-lines.tsv").open(encoding="utf-8") as file:
        rows = [
            row
            for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row[0] == part
        ]
    read = [(guess, str(guess_in(line) or "-"), line) for _, guess, line in rows]
    assert len(read) > 100 and not [line for guess, got, line in read if got not in (guess, "-")]
    missed = [line for guess, got, line in read if got != guess]
    assert len(missed) <= {"rules": 3, "aside": 2}[part], missed
