import discord
import pytest

from tests.support.messages import readable_text
from tests.support.pool import stock
from tests.support.samples import rated_game

# Far above any guess of the model's, so that an exact guess wins and a low one loses.
GAMES = [rated_game(seed, rating=3337) for seed in range(21, 26)]
SECRETS = ("3337", "3313", "3361", "AmberHeron", "SlateOtter", "Qx7m")


@pytest.fixture(autouse=True)
def _stocked(database, scorer):
    stock(database, scorer, *GAMES)


async def assert_no_leak(*messages):
    for each in messages:
        text = await readable_text(each)
        assert not [secret for secret in SECRETS if secret in text], text


async def accepted(club, challenge, member, nth=1):
    await member.click(challenge, label="Accept")
    return await club.hears("game 1 of 3: what is", nth)


async def test_a_duel_from_challenge_to_rematch(club, sites):
    challenge = await club.ask(club.ann, f"!duel {club.bob.mention}")
    assert [each.id for each in challenge.mentions] == [club.bob.id]
    first = await accepted(club, challenge, club.bob)
    assert "someone else's" in (await club.guess(club.manager, first, 1500)).content
    sent = [await club.guess(club.ann, first, 3234)]
    sent.append((await club.bob.click(first, label="Step through")).response)
    in_play = await club.scalar("SELECT fingerprint FROM rounds")
    (link,) = (sites.add(each) for each in GAMES if each.fingerprint == in_play)
    sent.append((await club.manager.slash(club.channel, "guess", game=link)).response)
    sent.append((await club.manager.slash(club.channel, "host export")).response)
    for command in ("duels", "stats"):
        sent.append((await club.manager.slash(club.channel, "more", command=command)).response)
    club.skip(3)
    await club.hears("1 guess")
    assert not club.said("3234") or all(each.flags.ephemeral for each in club.said("3234"))
    await assert_no_leak(*sent, *club.said())
    await club.guess(club.bob, first, 1000)
    reveal = await club.hears("game 1 of 3: the mean rating was 3337")
    assert "**Ann takes this game.** Ann 1–0 Bob" in reveal.content
    assert "crowd" not in (await readable_text(reveal)).lower()
    club.skip(10)
    second = await club.hears("game 2 of 3: what is")
    await club.guess(club.ann, second, 100)
    club.skip(120)
    ending = await club.hears("is over: Ann wins 2–0")
    assert "Bob did not guess" in club.said("game 2 of 3: the mean")[0].content
    assert "Duels won: Ann 1, Bob 0" in ending.content and ending.id == club.said()[-1].id
    assert "someone else's" in (await club.manager.click(ending, label="Rematch")).response.content
    rematch = (await club.bob.click(ending, label="Rematch")).response
    assert "Bob challenges you" in rematch.content and "Bob 0, Ann 1" in rematch.content
    third = await accepted(club, rematch, club.ann, 2)
    await club.ann.click(
        (await club.ann.click(third, label="Resign")).response, label="Yes, resign"
    )
    assert "Bob 1, Ann 1" in (await club.hears("Ann resigned, and Bob wins")).content
    assert "Against Bob: won 1, lost 1" in (await club.ask(club.ann, "!duel")).content


async def test_challenges_that_come_to_nothing(club):
    for terms, cause in (
        (club.ann.mention, "yourself"),
        ("Bob", "Name one rival"),
        (f"{club.bob.mention} {club.manager.mention}", "Name one rival"),
        (f"{club.bob.mention} best of 99", "1 to 15"),
    ):
        assert cause in (await club.ask(club.ann, f"!duel {terms}")).content
    challenge = (await club.ann.slash(club.channel, "duel", rival=club.bob, best_of=5)).response
    assert "best of 5" in challenge.content and not challenge.ephemeral
    await club.bob.click(challenge, label="Decline")
    assert not club.said("Bob declined Ann's challenge")[0].components
    await club.ann.send_dm(f"!duel {club.bob.mention}")
    assert "Only you and I" in club.ann.user.dm_channel.last_message.content


async def test_a_duel_goes_on_where_the_bot_cannot_post(club, monkeypatch):
    """As with a person's install: the bot is no member, so each message is a follow-up."""
    overwrites = {
        club.bot.user: discord.PermissionOverwrite(view_channel=False),
        club.ann: discord.PermissionOverwrite(use_external_apps=True),
        club.bob: discord.PermissionOverwrite(use_external_apps=False),
    }
    club.channel = club.guild.create_text_channel("elsewhere", overwrites=overwrites)
    monkeypatch.setattr(club.bot, "get_guild", lambda _: None)
    hidden = (await club.bob.slash(club.channel, "duel", rival=club.ann)).response
    assert "hides my replies" in hidden.content
    challenge = (await club.ann.slash(club.channel, "duel", rival=club.bob)).response
    game, pressed = await accepted(club, challenge, club.bob), []
    for position in (1, 2):
        for member, value in ((club.ann, "1000"), (club.bob, "3300")):
            form = await member.click(game, label="Guess")
            pressed.append(await member.submit_modal(form, {"rating": value}))
        await club.hears(f"game {position} of 3: the mean rating was")
        club.skip(10)
        game = await club.hears("game 2 of 3: what is")
    assert "Bob wins 2–0" in (await club.hears("is over:")).content
    # Discord allows five to an interaction, so the later ones must follow up the guesses.
    assert sum(len(each.followups) for each in pressed) >= 3
    assert await club.scalar("SELECT count(*) FROM guilds WHERE id != 0") == 0


async def test_a_streak_in_a_direct_message(club):
    ann = club.ann.user
    await ann.send_dm("!streak")
    game = ann.dm_channel.last_message
    for value in (3337, 100, 100, 100):
        await assert_no_leak(game)
        reveal = await club.guess(ann, game, value)
        assert not reveal.ephemeral and "crowd" not in reveal.content
        if "Your streak ends" not in reveal.content:
            game = (await ann.click(reveal, label="Next game")).response
    assert "Streak, game 4" in reveal.content
    assert "ends with 1 win.** That is a new personal best" in reveal.content
    assert "Streak, game 1" in (await ann.click(reveal, label="New streak")).response.content
    assert "Best streak: 1 win" in (await ann.slash("more", command="duels")).response.content


async def test_a_duel_with_the_model_is_private_in_a_server(club):
    offer = await club.ask(club.ann, "!duel the model best of 1")
    game = (await club.ann.click(offer, label="Duel the model")).response
    await assert_no_leak(game)
    reveal = await club.guess(club.ann, game, 3337)
    assert game.ephemeral and reveal.ephemeral and "you win 1–0" in reveal.content
    again = (await club.ann.click(reveal, label="Rematch")).response
    assert "won 1, lost 1" in (await club.guess(club.ann, again, 100)).content
    assert "not played" in (await club.ask(club.ann, "!stats")).content
