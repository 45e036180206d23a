"""No secret reaches a log."""

import json
import logging

import pytest

from bot.core.logs import set_up_logging
from bot.core.settings import Settings

SETTINGS = {
    "discord_token": "MTIz.discord.token",
    "lichess_token": 'lip_quo"ted',
    "redis_url": "redis://:p%40ssword@127.0.0.1:9/0",
}
KEY = "aW50ZXJhY3Rpb246MTIz"
SECRETS = ["MTIz.discord.token", 'lip_quo"ted', "p%40ssword", "p@ssword"]
PATHS = [f"/webhooks/1/{KEY}", f"/interactions/1/{KEY}/callback", f"/overlay/{KEY}", f"/host/{KEY}"]


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    level = logging.root.level
    yield logging.getLogger("some.library")
    logging.root.setLevel(level)
    logging.captureWarnings(False)


@pytest.mark.parametrize("style", ["text", "json"])
def test_secrets_are_blanked_in_messages_fields_and_tracebacks(log, capsys, style):
    set_up_logging(Settings(**SETTINGS, guesselo_log_format=style))
    for secret in SECRETS + PATHS:
        log.error("Sent %s.", secret, extra={"to": secret}, exc_info=ValueError(secret))
        written = capsys.readouterr().err
        assert written.count("[secret]") == (3 if style == "json" else 2), written
        assert not any(each in written for each in (secret, json.dumps(secret)[1:-1], KEY))
