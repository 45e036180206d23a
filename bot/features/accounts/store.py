"""The Lichess and Chess.com names that members have linked."""

from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion
from games.game import Site


def remember(db: Connection, member: int, site: Site, name: str) -> None:
    db.execute("REPLACE INTO accounts VALUES (?, ?, ?)", (member, site, name))


def forget(db: Connection, member: int, site: Site) -> None:
    db.execute("DELETE FROM accounts WHERE member = ? AND site = ?", (member, site))


def accounts_of(db: Connection, member: int) -> dict[Site, str]:
    return dict(db.execute("SELECT site, name FROM accounts WHERE member = ?", (member,)))


DELETION = Deletion(of_member=["DELETE FROM accounts WHERE member = :member"])
