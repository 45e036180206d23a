"""The health port, and the command that asks it."""

import pytest

from bot.cli.operating import health
from bot.core.health import serve_health
from games.errors import InputError, ServiceError


def test_it_is_on_loopback_only_and_one_failed_check_fails_it(monkeypatch, capsys):
    checks = {"discord": True, "event_loop": True}
    with serve_health(0, lambda: checks) as server:
        host, port = server.server_address
        monkeypatch.setenv("GUESSELO_HEALTH_PORT", str(port))
        health()
        assert host == "127.0.0.1" and '"discord": true' in capsys.readouterr().out
        checks["discord"] = False
        with pytest.raises(ServiceError, match='"discord": false'):
            health()
        with pytest.raises(InputError, match="cannot be used"):
            serve_health(port, dict)
        server.shutdown()
