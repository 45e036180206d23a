"""Where the games that were looked through are kept."""

from bot.core.storage.cache import Shelf
from bot.core.storage.deletion import Deletion

SURVEYS = Shelf("surveys", 50_000)
DELETION = Deletion(
    of_member=["DELETE FROM surveys WHERE asker = alias(:member)"],
    expired=lambda db, _now: SURVEYS.drop_expired(db),
)
