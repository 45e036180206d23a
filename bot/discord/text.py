"""Keeps users' text as text in a Discord message."""

import re

from bot.core.words import printable

MESSAGE_LIMIT, ALT_TEXT_LIMIT = 2000, 1024
# An invitation to a server needs no "https://".
_ACTIVE = re.compile(r"@|:(?=\S)|discord(?:app)?(?=\.(?:gg|com))", re.IGNORECASE)


def escape(text: str) -> str:
    """No markdown, mention, emoji code, timestamp or link survives."""
    marked = re.sub(r"([\\*_~`|<>\[\]#])", r"\\\1", printable(text))
    return _ACTIVE.sub("\\g<0>\u200b", marked)


def clip(text: str, limit: int = MESSAGE_LIMIT) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
