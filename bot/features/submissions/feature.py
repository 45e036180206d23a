"""What the submissions feature brings."""

from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.submissions import buttons
from bot.features.submissions.commands import Submitting

_HELP = Help(
    overview={Section.PLAY: "`/submit` · `{p}queue`"},
    examples={
        "submit": ("submit",),
        "queue": ("queue",),
        "queue approve": ("queue approve 12",),
        "queue skip": ("queue skip 2",),
        "queue move": ("queue move 3 1",),
    },
    notes={"submit": "Nobody sees what you send. You sit that game's round out."},
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Submitting,),
    buttons=(buttons.SubmitButton,),
    forms={buttons.GAME_FORM: buttons.take_typed_game},
    answers={buttons.SubmitRequest: buttons.answer_submission},
    hooks=(OffTheMenu(more=["queue"], hosts=["queue"]),),
)
