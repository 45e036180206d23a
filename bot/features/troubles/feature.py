"""What the troubles feature brings."""

from bot.core.feature import Feature
from bot.discord.delivery import OnRefused, OnTaken
from bot.features.troubles import posts
from bot.features.troubles.commands import Watching
from bot.features.troubles.messages import Troubles
from bot.features.troubles.service import TROUBLE

FEATURE = Feature(
    cogs=(Troubles, Watching),
    posts={TROUBLE: posts.tell_a_host},
    hooks=(OnRefused(posts.note_refused), OnTaken(posts.note_taken)),
)
