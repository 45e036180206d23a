"""What the practice feature brings."""

from bot.core.dispatcher import Duty, Urgency
from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.features.analysis.buttons.card_buttons import UnderCard
from bot.features.analysis.buttons.review_buttons import UnderStep
from bot.features.players.commands.answers import UnderProgress
from bot.features.practice import buttons, posts, store
from bot.features.practice.commands import Practising
from bot.features.practice.service import reminders
from bot.features.practice.service.finding import DrillFinder

_HELP = Help(
    overview={Section.YOU: "`{p}practice`: drill the mistakes from your own games"},
    examples={"practice": ("practice", "practice off")},
    notes={
        "practice": "It uses your linked account's last games, and what you tried under a card. "
        "A missed drill comes back until you know it."
    },
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Practising,),
    buttons=buttons.BUTTONS,
    forms={buttons.TYPED_MOVE: buttons.take_typed_move},
    posts={store.REMINDER: posts.remind},
    duties=(Duty("remind member", store.REMINDERS, reminders.remind, Urgency.LATER),),
    parts=(DrillFinder,),
    loops=(lambda app: app.part(DrillFinder).run(),),
    deletion=store.DELETION,
    hooks=(
        UnderCard(buttons.under_card),
        UnderStep(buttons.under_step),
        UnderProgress(buttons.under_progress),
    ),
)
