"""Every way of handing the bot a game goes through admission and a reader process."""

import asyncio
from contextlib import ExitStack

import pytest
import zstandard

from bot.core.fair_queue import MAX_PER_MEMBER
from games.pgn.writing import write_pgn
from tests.support.processes import until
from tests.support.samples import rated_game

PGN = write_pgn(rated_game(plies=40))


async def every_way(club):
    file = ("a.pgn", PGN.encode())
    await club.ann.send(club.channel, "!guess", attachments=[file])
    await club.ann.send(club.channel, "", attachments=[("message.txt", f"!guess {PGN}".encode())])
    await club.ann.slash(club.channel, "guess", file=file)
    return (await club.ann.slash(club.channel, "submit", file=file)).response.content


async def test_the_bots_own_process_reads_nothing(club, monkeypatch):
    for name in ("bot.core.reading.decode_lines", "bot.core.reading.scoresheets"):
        monkeypatch.setattr(name, None)
    assert "in the queue" in await every_way(club)
    assert len(club.said("Guessed rating")) == 3


async def test_no_file_is_fetched_for_a_member_who_is_not_admitted(club, monkeypatch):
    fetched = []
    monkeypatch.setattr(club.bot.http, "get_from_cdn", fetched.append)
    with ExitStack() as waiting:
        for _ in range(MAX_PER_MEMBER):
            waiting.enter_context(club.app.admission.admit(club.ann.id, None))
        assert "requests waiting" in await every_way(club)
    assert not fetched


async def test_a_rich_text_file_that_never_ends_is_refused(club):
    file = ("a.rtf", rb"{\rtf1 {\fonttbl" + rb"\f0\fcharset0 " * 400)
    assert "PGN" in (await club.ask(club.ann, "!guess", attachments=[file])).content
    assert "Guessed rating" in (await club.ask(club.bob, f"!guess {PGN}")).content


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (PGN.replace("{ ", "{ " + "A" * 990_000, 1), "Guessed rating"),
        (PGN + "\n" + " " * 990_000, "Guessed rating"),
        ("1. e4 e5 " * 2**17, "at most"),
    ],
    ids=["a long comment", "padding", "no end"],
)
async def test_only_the_game_is_stored_and_not_the_text_around_it(club, text, answer):
    file = ("a.pgn.zst", zstandard.compress(text.encode()))
    assert answer in (await club.ask(club.ann, "!guess", attachments=[file])).content
    # The file keeps its largest size, so this also counts the request while it waited.
    assert await club.scalar("PRAGMA page_count") * 4096 < len(text)


async def test_few_texts_are_in_memory_however_many_wait(club):
    inside, done = [], asyncio.Event()

    async def read(member):
        with club.app.admission.admit(member, None):
            async with club.app.readers.reading_for(member) as reader:
                inside.append(await reader(int, member))
                await done.wait()

    reading = asyncio.gather(*map(read, (1, 1, 1, 2, 3, 4)))
    await until(lambda: len(inside) >= 3)
    assert "Guessed rating" in (await club.ask(club.bob, f"!guess {PGN}")).content
    assert sorted(inside) == [1, 2, 3]
    done.set()
    await reading
    assert len(inside) == 6
