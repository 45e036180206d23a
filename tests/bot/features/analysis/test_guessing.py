import json
from dataclasses import replace

import discord
import pytest

from bot.core.reading import MAX_FILE_BYTES
from bot.discord.text import escape
from games.game import Player
from games.pgn.writing import write_pgn
from tests.support.samples import EXAMPLE_PGN, rated_game, samples

GAME = rated_game()
PGN = write_pgn(rated_game(plies=20))


def assert_card(message):
    assert "Guessed rating" in message.content
    (card,) = message.attachments
    assert card.filename.endswith(".png")
    assert "accuracy" in card.description


async def test_a_link_gets_a_card_with_the_real_ratings_only_in_a_spoiler(club, sites):
    reply = await club.ask(club.ann, f"!guess {sites.add(GAME)}")
    assert_card(reply)
    open_text, spoiler, after = reply.content.split("||")
    assert "White 1613 (guess" in spoiler and "Black 1661" in spoiler
    assert "Lichess blitz" in open_text and "16" not in after
    assert "White 1613" not in open_text + reply.attachments[0].description


async def test_every_way_of_asking(club, sites):
    link, me = sites.add(GAME), club.bot.user.mention
    pasted = await club.bob.send(club.channel, f"look at this {link}")
    for content in (f"!GUESS\n{PGN}", f"{me} guess {link}", f"{me} {link}", f"{link} {me}?"):
        assert_card(await club.ask(club.ann, content))
    assert_card(
        await club.ask(club.ann, "!guess please", attachments=[("a.pgn", PGN.encode("utf-16"))])
    )
    for words in ("this one", "was 12. Nf3 a blunder?", "I always play 1. e4"):
        assert_card(await club.ask(club.ann, f"!guess {words}", reply_to=pasted))
    assert_card(await club.ask(club.ann, f"!guess```\n{PGN}```"))
    assert_card(
        await club.ask(
            club.ann, "", attachments=[("message.txt", f"!guess {EXAMPLE_PGN}".encode())]
        )
    )
    assert_card((await club.ann.slash(club.channel, "guess", game=" ".join(PGN.split()))).response)
    assert_card(
        (await club.ann.slash(club.channel, "guess", file=("a.pgn", PGN.encode()))).response
    )
    assert_card((await club.ann.context_menu(club.channel, "Guess the Elo", pasted)).response)
    user = club.env.create_user("Cy")
    for content in (f"!guess {link}", link):
        await user.send_dm(content)
        assert_card(user.dm_channel.last_message)
    assert sites.requests == [f"/game/export/{GAME.lichess_id}"]


async def test_chat_other_bots_and_other_bots_commands_get_no_answer(club, sites):
    link = sites.add(GAME)
    robot = club.guild.add_member(club.env.create_user("Robot", bot=True))
    await robot.send(club.channel, f"!guess {link}")
    await club.ann.send(club.channel, link)
    await club.ann.send(club.channel, "!play music")
    await club.ann.send(club.channel, "", attachments=[("message.txt", PGN.encode())])
    assert [each for each in club.channel.history() if each.author.id == club.bot.user.id] == []


async def test_help_names_every_command(club):
    text = (await club.ask(club.ann, club.bot.user.mention)).content
    assert [each.name for each in club.bot.commands if each.name not in text] == []
    typed_only = {
        each.name for each in club.bot.commands if not club.bot.menu.slash_form(each.name)
    }
    assert typed_only == {"accuracy"}  # It is a button under every card.


@pytest.mark.parametrize(
    ("content", "files", "cause"),
    [
        ("!guess", [], "Send a Lichess link"),
        ("!guess 1450", [], "Guess button"),
        ("!guess https://lichess.org/Zz9zZz9z", [], "no game Zz9zZz9z"),
        ("!guess https://www.chess.com/game/live/123", [], "copy the PGN"),
        ("!guess 1. e4 e5 2. Ke3 Nc6 1-0", [], "2. Ke3 is illegal"),
        ("!guess", [("shot.png", b"\x89PNG\r\n")], "an image"),
        ("!guess", [("big.pgn", b" " * (MAX_FILE_BYTES + 1))], "limit of 2 MB"),
    ],
    ids=range(7),
)
async def test_refusals_name_their_cause(club, content, files, cause):
    assert cause in (await club.ask(club.ann, content, attachments=files)).content


async def test_several_games_are_announced_and_can_be_picked(club):
    files = [("two.pgn", (PGN + write_pgn(rated_game(2, 20))).encode())]
    assert "game 1 of 2" in (await club.ask(club.ann, "!guess", attachments=files)).content
    second = await club.ask(club.ann, "!guess game 2 scale chesscom", attachments=files)
    assert "AmberHeron2" in second.content and "Chess.com blitz" in second.content


async def test_names_stay_text_and_nobody_is_pinged(club):
    names = Player("@everyone **b** <@1> ||"), Player("\u202e[x](https://e.example) <svg/>")
    pgn = write_pgn(replace(GAME, white=names[0], black=names[1]))
    reply = await club.ask(club.ann, "!guess", attachments=[("a.pgn", pgn.encode())])
    for live in ("@everyone", "**b**", "<@1>", "||", "\u202e", "[x](", "https://"):
        assert live not in reply.content
    assert escape(names[0].name) in reply.content
    assert club.bot.allowed_mentions.to_dict() == {"parse": []}


async def test_a_missing_permission_is_named(club, sites):
    rules = {club.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    club.channel = club.guild.create_text_channel("plain", overwrites=rules)
    reply = await club.ask(club.ann, f"!guess {sites.add(GAME)}")
    assert "Guessed rating" in reply.content and "Attach Files" in reply.content
    assert "Attach Files" in (await club.ask(club.ann, "!round")).content


async def test_profile(club, sites):
    sites.users["heron"] = {"username": "Heron", "perfs": {"blitz": {"games": 90, "rating": 1702}}}
    sites.users["gone"] = {"username": "Gone", "disabled": True}
    sites.users["new"] = {"username": "New", "perfs": {"blitz": {"games": 0, "rating": 1500}}}
    for seed in range(23):
        sites.add(rated_game(seed, 20, white=Player("Heron", 1690)))
    reply = (await club.ask(club.ann, "!profile heron")).content
    assert "last 20 blitz games on Lichess" in reply and "Listed rating: 1702" in reply
    for name, cause in (
        ("gone", "closed"),
        ("new", "not played"),
        ("nobody", "no user"),
        ("../x", "not a Lichess"),
    ):
        assert cause in (await club.ann.slash(club.channel, "profile", user=name)).response.content


async def test_a_full_disk_does_not_stop_a_guess(club, database, sites):
    database.run_now(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
    assert_card(await club.ask(club.ann, f"!guess {sites.add(GAME)}"))


@pytest.fixture
def hasty_engine(monkeypatch):
    monkeypatch.setenv("GUESSELO_ENGINE_NODES", "100")


@pytest.mark.usefixtures("hasty_engine")
@pytest.mark.parametrize("listing", samples("inputs/expected.json"))
async def test_every_sample_input_through_a_file_and_a_slash_option(club, listing):
    for sample in json.loads(listing.read_text()):
        data = (listing.parent / sample["file"]).read_bytes()
        texts = [(await club.ask(club.ann, "!guess", attachments=[(sample["file"], data)])).content]
        if data.isascii() and data:
            one_line = " ".join(data.decode().split())
            texts.append(
                (await club.ann.slash(club.channel, "guess", game=one_line)).response.content
            )
            assert texts[0] == texts[1], sample["file"]
        if sample["expect"] == "ok":
            assert "accuracy" in texts[0], sample["file"]
        else:
            assert any(word in texts[0].lower() for word in sample["mention"]), sample["file"]
