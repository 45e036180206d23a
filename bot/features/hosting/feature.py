"""What the hosting feature brings."""

from bot.core.dispatcher import Duty, Urgency
from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.hosting import posts, store
from bot.features.hosting.buttons import setup_panel
from bot.features.hosting.buttons.welcome import ExampleButton
from bot.features.hosting.commands.configuring import Configuring
from bot.features.hosting.commands.moderating import Hosting
from bot.features.hosting.commands.welcoming import Welcoming
from bot.features.hosting.service import moderating
from bot.features.hosting.service.welcoming import WELCOME

_HELP = Help(
    overview={
        Section.HOSTS: "`/setup` · `{p}settings` · `{p}void` · `{p}bar` · `{p}unbar` · `{p}export`"
    },
    examples={
        "setup": ("setup",),
        "settings": ("settings",),
        "settings channels": ("settings channels #chess #elo", "settings channels all"),
        "settings host-role": ("settings host-role @Arbiters", "settings host-role"),
        "settings prefix": ("settings prefix g?",),
        "settings time-zone": ("settings time-zone Europe/Berlin", "settings time-zone Tokyo"),
        "settings round-length": ("settings round-length 90s",),
        "settings scale": ("settings scale chesscom", "settings scale own"),
        "settings daily": ("settings daily 18:00", "settings daily off"),
        "settings daily-role": ("settings daily-role @Daily", "settings daily-role"),
        "settings approval": ("settings approval on",),
        "settings starters": ("settings starters hosts", "settings starters @Regulars"),
        "settings cooldown": ("settings cooldown 10m", "settings cooldown off"),
        "settings thread": ("settings thread on", "settings thread off"),
        "settings weekly-series": (
            "settings weekly-series friday 20:00 best of 5",
            "settings weekly-series off",
        ),
        "settings weekly-post": ("settings weekly-post on",),
        "settings champion-role": ("settings champion-role @Champion", "settings champion-role"),
        "settings log": ("settings log #hosts", "settings log off"),
        "void": ("void 12", "void 21 22 23"),
        "bar": ("bar @Ann 7d spoiling answers", "bar @Ann", "bar"),
        "unbar": ("unbar @Ann",),
        "export": ("export",),
    },
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Welcoming, Configuring, Hosting),
    buttons=(ExampleButton, *setup_panel.ITEMS),
    duties=(Duty("lift bar", store.BAR_ENDS, moderating.lift_due, Urgency.LATER),),
    deletion=store.DELETION,
    posts={WELCOME: posts.greet},
    hooks=(OffTheMenu(hosts=["void", "bar", "unbar", "export"], hidden=["setup", "settings"]),),
)
