"""Bars, voids, members' limits, and the settings that duels obey."""

from itertools import permutations

import pytest

from bot.core.storage.deletion import forget_member
from bot.features.hosting.service import moderating
from bot.features.hosting.service.moderation_input import BarTerms, parse_bar, parse_rounds
from bot.features.rounds.service import rounds
from bot.features.servers import store as guilds
from bot.features.submissions import service as submissions
from games.errors import InputError
from tests.support import table
from tests.support.gateway import GUILD, MEMBER, nth_guild
from tests.support.pool import stock
from tests.support.samples import rated_game

ANN, WEEK = f"<@{MEMBER}>", 7 * 86400


@pytest.mark.parametrize("length", ["7d", "for 7 days", "a week", "6d 24h", "1W"])
def test_a_bars_terms_come_in_any_order(length):
    for parts in permutations((ANN, length, "spoiled 3 rounds")):
        assert parse_bar(" ".join(parts)) == BarTerms(MEMBER, WEEK, "spoiled 3 rounds")


def test_a_bar_is_not_misread():
    assert parse_bar(f"{ANN} rude 3 days running").seconds is None
    assert parse_bar(f"{ANN} 2mo rude to <@5>") == BarTerms(MEMBER, 60 * 86400, "rude to <@5>")
    for reason in ("a second account", "spams 5 times a day", "rude twice in an hour"):
        assert parse_bar(f"{ANN} {reason}") == BarTerms(MEMBER, None, reason)
        for text in (f"{ANN} {reason} 7d", f"7d {ANN} {reason}"):
            assert parse_bar(text) == BarTerms(MEMBER, WEEK, reason)
    with pytest.raises(InputError, match="one length"):
        parse_bar(f"{ANN} rude for 3 days 7d")
    for text in (f"{ANN} <@5> 7d", f"{ANN} 7", f"{ANN} 7x spam", f"{ANN} 0d", f"{ANN} 9y"):
        with pytest.raises(InputError):
            parse_bar(text)


def test_a_bar_takes_their_games_and_runs_out_even_if_they_are_forgotten(run, submit):
    submit(MEMBER, rated_game(1))
    in_play = table.start(run)
    submit(MEMBER, rated_game(2))
    assert run(moderating.bar, GUILD, MEMBER, table.NOW + WEEK) == 1
    run(rounds.end_series, in_play.series.id, table.NOW)
    assert not run(submissions.queue, GUILD)
    run(forget_member, MEMBER)
    for seconds, is_barred in ((WEEK - 1, True), (WEEK, False)):
        table.advance(run, table.NOW + seconds)
        assert run(guilds.has_flag, GUILD, "barred", MEMBER) == is_barred


def test_several_rounds_are_voided_all_or_none(run):
    for guild in (GUILD, GUILD, nth_guild(1), GUILD, GUILD):
        table.play(run, guild=guild, a=10)

    def void(text):
        return run(moderating.void, GUILD, parse_rounds(text), table.NOW)

    for text in ("1 2 3", "1 two", "9-12", "2-1"):
        with pytest.raises(InputError):
            void(text)
    assert void("#1, and #5.") == [1, 5] and void("1 - 5") == [2, 4]


async def test_members_are_limited_and_a_barred_starter_loses_their_round(club, database, scorer):
    stock(database, scorer, count=2)
    log, other = (club.guild.create_text_channel(name) for name in ("log", "other"))
    await club.manager.send(club.channel, f"!settings log {log.mention}")
    for options, why in (("60m best of 15", "over 10 minutes"), ("5m best of 15", "5 games")):
        assert why in (await club.ask(club.ann, f"!round {options}")).content
    await club.start_round("10m")
    await club.ann.send(other, "!round")
    assert "another channel" in other.last_message.content
    pointer = await club.ask(club.bob, "1500")
    await club.ann.send(club.channel, "!1,450")
    assert len(club.said("not counted")) == 1
    assert "is saved" in (await club.guess(club.bob, pointer, 1500)).content
    barred = await club.ask(club.manager, f"!bar 7d {club.ann.mention} spoilers @everyone")
    assert "until <t:" in barred.content and "@everyone" not in barred.content
    assert "barred" in (await club.ask(club.ann, "!cancel")).content
    assert "Cancelled by Mia: round #1" in (await club.ask(club.manager, "!cancel")).content
    assert club.ann.mention in (await club.manager.slash(log, "host bar")).response.content
    assert "Reason: spam" in (await club.ask(club.manager, "!bar Bob spam 1h")).content
    await club.start_round("60m best of 15", club.manager)
    told = "\n".join(each.content for each in log.history())
    assert f"barred {club.ann.mention} until" in told and "cancelled round #1" in told


async def test_duels_obey_the_settings_and_ping_once(club, database, scorer):
    stock(database, scorer, count=2)

    async def challenge():
        return await club.ask(club.ann, f"!duel {club.bob.mention}")

    await club.manager.send(club.channel, "!settings starters hosts")
    assert "only hosts" in (await challenge()).content
    for setting in ("starters anyone", "cooldown 10m", "thread on"):
        await club.manager.send(club.channel, f"!settings {setting}")
    await club.bob.click(first := await challenge(), label="Decline")
    await database.run(forget_member, club.ann.id)
    second = await challenge()
    pinged = [
        each.json["allowed_mentions"].get("users")
        for each in club.env.http_requests
        if each.method == "POST" and club.bob.mention in str((each.json or {}).get("content"))
    ]
    assert pinged == [[club.bob.id], None] and first.id != second.id
    await club.bob.click(second, label="Accept")
    await club.settled()
    (thread,) = club.channel.threads
    assert "mean rating?" in thread.last_message.content and club.said(thread.mention)
    cy = club.guild.add_member(club.env.create_user("Cy"))
    assert "spaces its" in (await club.ask(cy, f"!duel {club.manager.mention}")).content
    assert "challenges" in (await club.ask(club.manager, f"!duel {cy.mention}")).content
