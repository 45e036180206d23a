"""The Lichess and Chess.com names that members have given."""

from bot.storage.database import Connection
from games.game import Site


def remember(db: Connection, member: int, site: Site, name: str) -> None:
    db.execute("REPLACE INTO accounts VALUES (?, ?, ?)", (member, site, name))


def accounts_of(db: Connection, member: int) -> dict[Site, str]:
    return dict(db.execute("SELECT site, name FROM accounts WHERE member = ?", (member,)))
