"""What the accounts feature brings."""

from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.accounts import store
from bot.features.accounts.commands.forgetting import ForgetButton, Forgetting
from bot.features.accounts.commands.linking import Linking

_HELP = Help(
    overview={
        Section.YOU: "`{p}link lichess <username>` or `{p}link chesscom <username>` · `{p}unlink`",
        Section.END: "`/forget-me` deletes what I know about you.",
    },
    examples={
        "link": ("link lichess AmberHeron", "link chesscom AmberHeron"),
        "unlink": ("unlink", "unlink chesscom"),
        "forget-me": ("forget-me",),
    },
    synonyms={"privacy": "forget-me"},
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Linking, lambda _: Forgetting()),
    buttons=(ForgetButton,),
    deletion=store.DELETION,
    hooks=(OffTheMenu(more=["unlink"]),),
)
