"""Every way of handing the bot a game goes through admission and a reader process."""

from contextlib import ExitStack

import discord

from bot.service.fair_queue import MAX_PER_MEMBER
from games.pgn.writing import write_pgn
from tests.support.samples import rated_game

PGN = write_pgn(rated_game(plies=40))


async def every_way(club):
    file = ("a.pgn", PGN.encode())
    await club.ann.send(club.channel, "!guess", attachments=[file])
    await club.ann.send(club.channel, "", attachments=[("message.txt", f"!guess {PGN}".encode())])
    await club.ann.slash(club.channel, "guess", file=file)
    return (await club.ann.slash(club.channel, "submit", file=file)).response.content


async def test_the_bots_own_process_reads_nothing(club, monkeypatch):
    for name in ("bot.service.reading.decode_lines", "bot.service.reading.scoresheets"):
        monkeypatch.setattr(name, None)
    assert "in the queue" in await every_way(club)
    assert len(club.said("Guessed rating")) == 3


async def test_no_file_is_fetched_for_a_member_who_is_not_admitted(club, monkeypatch):
    fetched = []
    monkeypatch.setattr(discord.Attachment, "read", lambda file: fetched.append(file))
    with ExitStack() as waiting:
        for _ in range(MAX_PER_MEMBER):
            waiting.enter_context(club.app.admission.admit(club.ann.id, None))
        assert "requests waiting" in await every_way(club)
    assert not fetched


async def test_a_rich_text_file_that_never_ends_is_refused(club):
    file = ("a.rtf", rb"{\rtf1 {\fonttbl" + rb"\f0\fcharset0 " * 400)
    assert "PGN" in (await club.ask(club.ann, "!guess", attachments=[file])).content
    assert "Guessed rating" in (await club.ask(club.bob, f"!guess {PGN}")).content
