"""What the players feature brings."""

from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.features.players import store
from bot.features.players.commands.answers import answer_predict, answer_profile, answer_progress
from bot.features.players.commands.asking import Players
from bot.features.players.commands.requests import PredictRequest, ProfileRequest, ProgressRequest

_HELP = Help(
    overview={
        Section.YOU: (
            "`{p}progress`: what to work on, from your last games or a PGN file\n"
            "`{p}profile`: a rating from the last 20 games · `{p}predict`: odds for two players"
        )
    },
    examples={
        "progress": ("progress", "progress 30"),
        "profile": ("profile AmberHeron blitz", "profile AmberHeron site chesscom"),
        "predict": ("predict 1500 1650", "predict AmberHeron SlateOtter blitz"),
    },
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Players,),
    answers={
        ProfileRequest: answer_profile,
        ProgressRequest: answer_progress,
        PredictRequest: answer_predict,
    },
    deletion=store.DELETION,
)
