"""What the ladder feature brings."""

from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.ladder import commands, service
from bot.features.ladder.rules import PREFIX
from bot.features.rounds.store.standings import Board

_HELP = Help(
    overview={Section.STANDINGS: "`{p}ladder`: this server against others"},
    examples={
        "ladder": ("ladder",),
        "ladder join": ("ladder join Riverside Chess Club",),
        "ladder leave": ("ladder leave",),
    },
    notes={"ladder": "Only servers that join are on it, and it shows nothing about any member."},
)

FEATURE = Feature(
    help=_HELP,
    cogs=(commands.Ladder,),
    hooks=(
        OffTheMenu(more=["ladder"], settings=["ladder"]),
        Board(PREFIX, ("model", "median"), service.periods_of),
    ),
)
