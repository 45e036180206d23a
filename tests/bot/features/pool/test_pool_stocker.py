from contextlib import suppress
from unittest.mock import AsyncMock

import pytest

from bot.features.pool.service import pool
from bot.features.pool.service.pool_stocker import PoolStocker
from bot.features.servers import store as guilds
from bot.features.submissions import service as submissions
from games.errors import ServiceError
from tests.support.samples import rated_game
from tests.support.table import GUILD, NOW
from workers.jobs import WorkersAwayError


@pytest.mark.parametrize(("failure", "queued"), [(WorkersAwayError, 1), (ServiceError, 0)])
async def test_an_imported_game_is_set_aside_only_for_its_own_failures(database, failure, queued):
    await database.run(guilds.enrol, GUILD)
    await database.run(pool.add_imported, rated_game(), GUILD, NOW)
    jobs = AsyncMock(**{"score.side_effect": failure})
    stocker = PoolStocker(database, jobs, None, lambda: NOW)
    for _ in range(25):
        with suppress(failure):
            await stocker.step()
    assert len(await database.run(submissions.queue, GUILD)) == queued
