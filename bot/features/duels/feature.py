"""What the duels feature brings."""

from bot.core.dispatcher import Duty, Urgency
from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.duels import buttons, posts, store
from bot.features.duels.commands import Dueling
from bot.features.duels.rules import ENDING_POST, MODES
from bot.features.duels.service import duels, scores
from bot.features.rounds.messages.presenting import Presenter
from bot.features.rounds.service.rounds import Referee

_HELP = Help(
    overview={Section.PLAY: "`{p}duel @member` or `{p}duel model` · `{p}streak` · `{p}duels`"},
    examples={
        "duel": ("duel @Ann best of 5", "duel model"),
        "duels": ("duels",),
        "streak": ("streak",),
    },
    notes={
        "duel": "You both guess the same games in private, and the closer guess takes each.",
        "streak": (
            "Only you see the games. Stop when you like: the same command takes it up again."
        ),
    },
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Dueling,),
    buttons=buttons.BUTTONS,
    posts={ENDING_POST: posts.ending},
    duties=(Duty("drop challenge", store.CHALLENGES, duels.drop_challenge, Urgency.LATER),),
    deletion=store.DELETION,
    hooks=(
        OffTheMenu(more=["streak", "duels"]),
        *MODES,
        Referee(MODES, scores.note_game, scores.note_stopped),
        Presenter(
            MODES,
            duels.play_the_model,
            buttons.around_opening,
            buttons.around_reveal,
            duels.note_interaction,
        ),
    ),
)
