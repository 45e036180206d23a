"""What the servers feature brings."""

from bot.core.feature import Feature
from bot.discord.client import HouseRules
from bot.features.servers import store
from bot.features.servers.commands import access
from bot.features.servers.commands.settings import KnownSettings, Membership, prefix_in

FEATURE = Feature(
    cogs=(Membership,),
    parts=(lambda _: KnownSettings(),),
    deletion=store.DELETION,
    hooks=(HouseRules(prefix_in, access.check_place),),
)
