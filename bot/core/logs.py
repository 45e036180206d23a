"""Logs as JSON lines, or as text on a terminal, with every secret blanked."""

import json
import logging
import re
import sys
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.core.settings import Settings

_TOKEN_IN_PATH = re.compile(r"((?:/webhooks|/interactions)/\d+/|/overlay/|/host/)[\w.-]{16,}")
_STANDARD_FIELDS = {*logging.makeLogRecord({}).__dict__, "message", "asctime"}


class RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str], *, as_json: bool) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(name)s: %(message)s")
        self._secrets = [*secrets, *(json.dumps(each)[1:-1] for each in secrets)]
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        line = self._json(record) if self._as_json else super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return _TOKEN_IN_PATH.sub(r"\1[secret]", line)

    def _json(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        entry |= {
            name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def set_up_logging(settings: Settings) -> None:
    chosen = settings.guesselo_log_format or ("text" if sys.stderr.isatty() else "json")
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(settings.secrets(), as_json=chosen == "json"))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("celery").setLevel(logging.WARNING)
