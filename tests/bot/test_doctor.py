"""`doctor` names what is wrong with Redis."""

import pytest
import redis

from bot.cli.doctor import CHECKS
from bot.settings import Settings
from games.errors import InputError, ServiceError


async def test_a_wrong_password_and_a_full_redis_are_named(processes):
    await processes.redis()
    url = processes.env["REDIS_URL"]

    def check(name, password):
        return CHECKS[name](Settings(redis_url=url.replace("//", f"//{password}")))

    with redis.Redis.from_url(url) as store:
        store.config_set("requirepass", "right")
        assert check("Redis", ":right@") == "it answers."
        for password in ("", ":wrong@"):
            with pytest.raises(InputError, match="refused the password"):
                check("Redis", password)
        with pytest.raises(ServiceError, match="until Redis works"):
            check("workers", ":wrong@")
        store.config_set("maxmemory", 1)
    with pytest.raises(ServiceError, match="is full"):
        check("Redis", ":right@")
