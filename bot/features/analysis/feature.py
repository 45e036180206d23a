"""What the analysis feature brings."""

from bot.core.feature import Feature
from bot.discord.answering import IsMeant
from bot.discord.manual import Help, Section
from bot.features.analysis import store
from bot.features.analysis.buttons import card_buttons, review_buttons
from bot.features.analysis.commands.answers import answer_guess
from bot.features.analysis.commands.files import begins_with_command
from bot.features.analysis.commands.guessing import Guessing
from bot.features.analysis.commands.requests import GuessRequest
from bot.features.analysis.service.cards import Cards

_HELP = Help(
    overview={
        Section.GAMES: (
            "`{p}guess <link or PGN>`, or attach a file, or reply to a message that has one\n"
            "`{p}accuracy <game>`: how accurately each side played, by phase"
        )
    },
    examples={
        "guess": (
            "guess https://lichess.org/q7ZvsdUF",
            "guess 1. e4 e5 2. Nf3 Nc6 …",
            "guess last lichess AmberHeron",
            "guess last scale fide",
        ),
        "accuracy": ("accuracy https://lichess.org/q7ZvsdUF", "accuracy last"),
    },
    notes={"guess": "The real ratings stay off the card. They follow in a spoiler."},
    synonyms={"review": "guess"},
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Guessing,),
    buttons=(*card_buttons.BUTTONS, *review_buttons.BUTTONS),
    forms={review_buttons.TRY_FORM: review_buttons.take_move},
    answers={GuessRequest: answer_guess},
    parts=(lambda app: Cards(app.database, app.jobs, app.clock),),
    deletion=store.DELETION,
    hooks=(IsMeant(GuessRequest, begins_with_command),),
)
