"""Servers as the real Discord presents them, which simcord cannot."""

import pytest

from tests.support.gateway import BOT, CHANNEL, GUILD, OWNER, nth_guild
from tests.support.processes import until


async def response_to(gateway, interaction):
    return (await until(lambda: gateway.callbacks.get(interaction), 20))["data"]["content"]


async def test_a_server_with_the_commands_but_not_the_bot_gets_the_invite(bot, gateway, database):
    async with bot.running(database):
        for command in ("round", "setup", "leaderboard"):
            asked = await gateway.slash(command, guild=nth_guild(1))
            assert f"client_id={BOT}&scope=bot" in await response_to(gateway, asked)
        assert "scope" not in await response_to(
            gateway, await gateway.slash("help", guild=nth_guild(1))
        )


@pytest.mark.parametrize(
    ("kind", "answer"), [(12, "private thread that I am not in"), (11, "Set-up")]
)
async def test_no_schedule_is_set_in_a_thread_that_the_bot_is_not_in(
    bot, gateway, database, kind, answer
):
    thread = {
        "id": str(CHANNEL + 1),
        "type": kind,
        "guild_id": str(GUILD),
        "parent_id": str(CHANNEL),
        "owner_id": str(OWNER),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": {
            "archived": False,
            "auto_archive_duration": 60,
            "archive_timestamp": "2026-01-01T00:00:00+00:00",
        },
    }
    async with bot.running(database):
        asked = await gateway.slash("setup", OWNER, channel=thread, daily="18:00")
        assert answer in await response_to(gateway, asked)
