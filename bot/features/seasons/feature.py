"""What the seasons feature brings."""

from dataclasses import replace

from bot.core.dispatcher import Duty, Urgency
from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.rounds.store.standings import SeasonRules
from bot.features.seasons import posts
from bot.features.seasons.buttons import BoardButton
from bot.features.seasons.commands.boards import Boards
from bot.features.seasons.commands.seasons import Seasons
from bot.features.seasons.service import recaps, seasons
from bot.features.seasons.store import sit_outs
from bot.features.seasons.store.recaps import WEEKLY_POSTS
from bot.features.seasons.store.seasons import DELETION, SEASON_ENDS
from bot.features.servers.service import OnSettingsChange

_HELP = Help(
    overview={Section.STANDINGS: "`{p}leaderboard` · `{p}stats` · `{p}season` · `{p}champions`"},
    examples={
        "leaderboard": ("leaderboard week", "leaderboard daily", "leaderboard streaks"),
        "stats": ("stats @Ann", "stats"),
        "season": ("season 2", "season"),
        "season start": ("season start Spring League until 31 May", "season start"),
        "season set": (
            "season set Winter Cup until 31 March",
            "season set every month at least 10",
        ),
        "champions": ("champions",),
    },
    notes={
        "leaderboard": "It ranks by points a round, once you have played enough for a place.",
        "season": "The best member of a season's leaderboard is its champion.",
    },
    synonyms={"rank": "leaderboard", "badges": "stats"},
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Boards, Seasons),
    buttons=(BoardButton,),
    posts=posts.DELIVERIES,
    duties=(
        Duty("close season", SEASON_ENDS, seasons.close_due, Urgency.LATER),
        Duty("sum up the week of server", WEEKLY_POSTS, recaps.owe_due_recap, Urgency.LATER),
    ),
    deletion=replace(DELETION, afterwards=seasons.note_forgotten),
    hooks=(
        SeasonRules(seasons.least_rounds, sit_outs.aliases_in),
        OffTheMenu(more=["stats", "season", "champions"], hosts=["season"]),
        OnSettingsChange(("time_zone", "recap_channel"), recaps.schedule_recap),
        OnSettingsChange(("time_zone",), seasons.reschedule),
        # Setting it again is how a manager has it tried again.
        OnSettingsChange(
            ("champion_role",),
            lambda db, guild, *_: seasons.review_crown(db, guild),
            even_if_same=True,
        ),
    ),
)
