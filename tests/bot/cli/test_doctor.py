"""`doctor` names what is wrong."""

import pytest
import redis

from bot.cli import doctor
from bot.cli.doctor import CHECKS
from bot.core.settings import Settings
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


def test_a_nearly_full_disk_and_a_missing_engine_are_named(settings, monkeypatch):
    assert "is sound" in CHECKS["database"](settings)
    monkeypatch.setattr(doctor, "_LEAST_FREE_BYTES", 2**70)
    with pytest.raises(ServiceError, match="nearly full"):
        CHECKS["database"](settings)
    with pytest.raises(ServiceError, match="not found"):
        CHECKS["engine"](Settings(stockfish_path="/no/such/engine"))
