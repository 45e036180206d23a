"""What the host log feature brings."""

from bot.core.feature import Feature
from bot.core.outbox import IfUnsent
from bot.features.host_log import posts, service, store

FEATURE = Feature(
    posts={service.LOG_LINE: posts.post_line},
    deletion=store.DELETION,
    hooks=(IfUnsent(service.LOG_LINE, lambda db, line, _: service.delete(db, line)),),
)
