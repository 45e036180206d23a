import csv
import io
import re
from dataclasses import replace

from PIL import Image

from bot.features.pool.service.pool_stocker import PoolStocker
from games.pgn.writing import write_pgn
from tests.support.messages import readable_text
from tests.support.pool import stock
from tests.support.samples import lichess_json, rated_game, sans

GAME = rated_game(7, rating=2737)
SECRETS = ("2737", "2713", "2761", "AmberHeron", "SlateOtter", GAME.lichess_id)


async def about_the_game(club, reveal):
    return await readable_text((await club.ann.click(reveal, label="About the game")).response)


async def test_a_whole_round(club, database, scorer):
    stock(database, scorer, GAME)
    message = await club.start_round("90s")
    assert "Lichess blitz scale · 5+0" in message.content
    assert Image.open(io.BytesIO(await message.attachments[0].read())).n_frames == 41
    assert "one rating" in (await club.guess(club.ann, message, "high")).content
    await club.guess(club.ann, message, 900)
    saved = await club.guess(club.ann, message, "2,700")
    assert saved.ephemeral and "2700" in saved.content
    await club.guess(club.bob, message, 150)
    club.skip(3)
    await club.hears("2 guesses")
    assert len(club.said()) == 1
    club.skip(90)
    reveal = await club.hears("the mean rating was 2737")
    for part in ("1. Ann: 2700, 967 points", "crowd said 1425", "Only Ann beat the model"):
        assert part in reveal.content
    assert GAME.lichess_id in await about_the_game(club, reveal)
    board = await club.ask(club.bob, "!leaderboard week")
    rows = board.attachments[0].description
    assert rows.index("Ann") < rows.index("The model") < rows.index("Bob")
    assert "This server against the model" in board.content and "2 more rounds" in board.content
    stats = await club.ask(club.bob, f"!stats {club.ann.mention}")
    assert "Mean error: 37" in stats.content and "37 too low" in stats.content
    assert "won 1, tied 0, lost 0" in stats.content and stats.attachments


async def test_nothing_sent_before_the_reveal_gives_the_answer_away(club, sites):
    link = sites.add(GAME)
    sent = [(await club.bob.slash(club.channel, "submit", game=link)).response]
    sent.append((await club.manager.slash(club.channel, "host queue list")).response)
    message = await club.start_round()
    browse = (await club.ann.click(message, label="Step through")).response
    sent += [browse, (await club.ann.click(browse, label="End")).response]
    assert f"[{sans(GAME)[-1]}]" in sent[-1].content
    sent.append(await club.guess(club.ann, message, 1234))
    sent.append(await club.guess(club.bob, message, 2700))
    assert "you sit this round out" in sent[-1].content.lower()
    cut_short = replace(GAME, moves=GAME.moves[:24])
    for game in (link, GAME.lichess_id, " ".join(sans(GAME)), write_pgn(cut_short)):
        sent.append((await club.ann.slash(club.channel, "guess", game=game)).response)
        assert "in a round right now" in sent[-1].content
    outsider = club.env.create_user("Cy")
    await outsider.send_dm(link)
    sent.append(outsider.dm_channel.last_message)
    sent.append((await club.manager.slash(club.channel, "more", command="stats")).response)
    for command in ("leaderboard", "daily", "host export"):
        sent.append((await club.manager.slash(club.channel, command)).response)
    for each in (*sent, *club.said()):
        text = await readable_text(each)
        assert not [secret for secret in SECRETS if secret in text], text
        assert "1234" not in text or each.ephemeral
    await club.ann.send(club.channel, "!reveal")
    await club.hears("2737")
    assert "Guessed rating" in (await club.ask(club.ann, f"!guess {link}")).content


async def test_an_open_daily_game_gives_nothing_away(club, database, scorer, sites):
    stock(database, scorer, GAME)
    await club.ask(club.manager, "!settings daily 6pm")
    await club.ann.send(club.channel, "!daily ping on")
    await club.skip_to_daily()
    await club.hears("The daily game is up")
    message = await club.hears("Daily game of")
    sent = [await club.guess(club.ann, message, 1234)]
    for command in ("!daily", "!stats", "!leaderboard", f"!guess {sites.add(GAME)}"):
        await club.ask(club.ann, command)
    sent.append((await club.manager.slash(club.channel, "host export")).response)
    for each in (*sent, *club.said()):
        text = await readable_text(each)
        assert not [secret for secret in SECRETS if secret in text], text
        assert "1234" not in text or each.ephemeral
    club.skip(86400)
    revealed = await about_the_game(club, await club.hears("the mean rating was"))
    assert all(secret in revealed for secret in SECRETS)


async def test_the_first_round_of_a_new_bot_fills_the_pool_itself(club, sites):
    provisional = lichess_json(rated_game(2))
    provisional["players"]["white"]["provisional"] = True
    trained_on = lichess_json(rated_game(3), createdAt=1769940000000)
    sites.arenas["Arena001"] = [
        provisional,
        trained_on,
        lichess_json(rated_game(4, 12)),
        lichess_json(GAME),
    ]
    club.app.part(PoolStocker)._lichess = club.app.finder.sites.lichess
    await club.start_round()
    await club.ann.send(club.channel, "!reveal")
    await club.hears("2737")
    assert "starts by itself" in (await club.ask(club.ann, "!round")).content
    assert "Cancelled" in (await club.ask(club.ann, "!cancel")).content
    club.app.part(PoolStocker)._lichess = None
    assert "no new game" in (await club.ask(club.ann, "!round")).content


async def test_best_of_two_and_who_may_end_a_round(club, database, scorer):
    stock(database, scorer, count=3)
    first = await club.start_round("blitz best of 2")
    await club.guess(club.bob, first, 1300)
    club.skip(60)
    left_open = await club.ann.click(first, label="Guess")
    assert "already running" in (await club.ask(club.bob, "!round")).content
    for command in (
        "!reveal",
        "!cancel",
        "!void 1",
        "!season start",
        "!export",
        f"!bar {club.ann.mention}",
    ):
        assert "host" in (await club.ask(club.bob, command)).content
    await club.manager.slash(club.channel, "host reveal")
    await club.hears("Score so far")
    assert "closed" in (await club.ann.submit_modal(left_open, {"rating": "1500"})).response.content
    club.skip(16)
    await club.hears("game 2 of 2: what is")
    await club.ann.send(club.channel, "!cancel")
    await club.hears("was cancelled")
    assert "void" in (await club.ask(club.manager, "!void #1")).content
    assert "no rounds yet" in (await club.ask(club.bob, "!leaderboard all")).content


async def test_a_deleted_message_or_channel_blocks_nothing(club, database, scorer):
    stock(database, scorer, count=3)
    message = await club.start_round()
    await club.guess(club.bob, message, 1300)
    await message.delete()
    club.skip(200)
    await club.hears("the mean rating was")
    await club.guess(club.bob, await club.start_round(), 1300)
    await club.bot.get_channel(club.channel.id).delete()
    club.skip(200)
    club.channel = club.guild.create_text_channel("new")
    await club.start_round()
    assert "2 rounds" in (await club.ask(club.bob, "!stats")).content


async def test_a_chesscom_games_reveal_has_its_link(club, sites):
    link = sites.add_chesscom(GAME, 123456789)
    pgn = f'[Link "{link}"]\n' + write_pgn(replace(GAME, site="chesscom", lichess_id=None))
    await club.bob.slash(club.channel, "submit", game=pgn)
    await club.start_round()
    assert not club.said("123456789")
    await club.ann.send(club.channel, "!reveal")
    assert f"<{link}>" in await about_the_game(club, await club.hears("the mean rating was"))


async def test_practice_is_private_and_off_the_boards(club, database, scorer):
    stock(database, scorer, GAME)
    offer = await club.ask(club.ann, "!solo")
    message = (await club.ann.click(offer, label="Play")).response
    reveal = await club.guess(club.ann, message, 2000)
    assert message.ephemeral and reveal.ephemeral and "2737" in reveal.content
    assert "You said 2000, 737 too low" in reveal.content
    assert not re.search("crowd|nobody", await readable_text(reveal), re.IGNORECASE)
    # As after a reveal that Discord lost.
    assert (await club.guess(club.ann, message, 2737)).content == reveal.content
    assert "no rounds yet" in (await club.ask(club.ann, "!leaderboard")).content
    assert "not played" in (await club.ask(club.ann, "!stats")).content
    assert "no new game" in (await club.ask(club.ann, "!round")).content


async def test_the_daily_game_pings_only_those_who_asked_and_gives_a_share_line(
    club, database, scorer
):
    stock(database, scorer, count=3)
    await club.manager.slash(club.channel, "settings time-zone", zone="tokyo")
    assert "18:00" in (await club.ask(club.manager, "!settings daily 6pm")).content
    await club.ann.send(club.channel, "!daily ping on")
    await club.skip_to_daily()
    ping = await club.hears("The daily game is up")
    assert [each.id for each in ping.mentions] == [club.ann.id]
    await club.guess(club.ann, await club.hears("Daily game of"), 1300)
    club.skip(86400)
    reveal = await club.hears("the mean rating was")
    assert reveal.id < (await club.hears("mean rating?", 2)).id  # Yesterday's comes first.
    line = (await club.ann.click(reveal, label="My share line")).response.content
    assert line.startswith("guesselo daily") and "streak 1" in line and "1300" not in line
    assert line in (await club.ask(club.ann, "!daily")).content
    assert "No round is running" in (await club.ask(club.manager, "!cancel")).content
    assert "Only a host" in (await club.ask(club.ann, "!cancel daily")).content
    await club.manager.slash(club.channel, "host cancel", game="daily")
    await club.hears("was cancelled")


async def test_settings(club):
    other, hosts = club.guild.create_text_channel("other"), club.guild.create_role("Hosts")
    host = club.guild.add_member(club.env.create_user("Hal"), roles=[hosts])
    assert "Manage Server" in (await club.ask(club.ann, "!settings prefix ?")).content
    for wrong, cause in (
        ("time-zone Mars", "time zone"),
        ("round-length 2s", "15 seconds"),
        ("scale fide", "one of"),
        ("host-role Nope", "not found"),
        ("colour red", "Choose"),
    ):
        assert cause in (await club.ask(club.manager, f"!settings {wrong}")).content
    for change in ("host-role Hosts", "round-length 5m", "scale chesscom", "prefix ?"):
        assert "Saved" in (await club.ask(club.manager, f"!settings {change}")).content
    assert "300 seconds" in (await club.ask(club.ann, "?settings")).content
    assert "Season 2" in (await club.ask(host, "?season start")).content
    await club.manager.slash(club.channel, "settings channels", channels=other.mention)
    assert other.mention in (await club.ask(club.ann, "?guess Qx7m0001")).content
    assert other.mention in (await club.ann.slash(club.channel, "round")).response.content
    assert "Season 2" in (await club.ann.slash(other, "leaderboard")).response.content


async def test_export_bar_and_forget_me(club, database, scorer):
    stock(database, scorer, count=2)
    formula = club.guild.add_member(club.env.create_user("f"), nick="=SUM(A1)")
    message = await club.start_round()
    await club.manager.slash(club.channel, "host bar", member=club.bob)
    assert "barred" in (await club.guess(club.bob, message, 1500)).content
    await club.guess(formula, message, 1500)
    await club.ann.send(club.channel, "!reveal")
    await club.hears("the mean rating was")

    async def exported():
        file = (await club.manager.slash(club.channel, "host export")).response.attachments[0]
        return list(csv.DictReader(io.StringIO((await file.read()).decode("utf-8-sig"))))

    (row,) = await exported()
    assert (row["name"], row["member"], row["guess"]) == ("'=SUM(A1)", f"'{formula.id}", "1500")
    prompt = await club.ask(formula, "!forget-me")
    assert (
        "someone else's" in (await club.ann.click(prompt, label="Delete my data")).response.content
    )
    await formula.click(prompt, label="Delete my data")
    assert await exported() == []
    dump = database.run_now(lambda db: "\n".join(db.iterdump()))
    assert str(formula.id) not in dump and "SUM(A1)" not in dump


async def test_a_guess_that_cannot_be_stored_is_not_confirmed(club, database, scorer):
    stock(database, scorer, count=1)
    message = await club.start_round()
    opened = await club.ann.click(message, label="Guess")
    await database.run(lambda db: db.execute("PRAGMA query_only = ON"))
    answer = (await club.ann.submit_modal(opened, {"rating": "1500"})).response
    assert "cannot save" in answer.content and "is saved" not in answer.content
