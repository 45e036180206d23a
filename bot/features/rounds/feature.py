"""What the rounds feature brings."""

from bot.core.dispatcher import Duty, Urgency
from bot.core.feature import Feature
from bot.core.outbox import IfUnsent
from bot.discord.delivery import OnRefused
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.rounds import posts
from bot.features.rounds.buttons import private_play, reveal_buttons, round_buttons
from bot.features.rounds.buttons.starting import RoundButton
from bot.features.rounds.commands.daily import Daily
from bot.features.rounds.commands.playing import Playing
from bot.features.rounds.commands.pointing import Pointing
from bot.features.rounds.rules.modes import MODES
from bot.features.rounds.rules.posts import PostKind
from bot.features.rounds.service import daily, rounds, starting, weekly
from bot.features.rounds.store import forgetting, timetables
from bot.features.servers.service import OnSettingsChange

_HELP = Help(
    overview={
        Section.PLAY: (
            "`{p}round`: everyone guesses one game, and tries to beat the model\n"
            "`{p}daily` · `{p}solo` · `{p}reveal` · `{p}cancel`"
        )
    },
    examples={
        "round": ("round", "round blitz 90s best of 3", "round chesscom 1200-1600"),
        "reveal": ("reveal", "reveal daily"),
        "cancel": ("cancel", "cancel daily"),
        "solo": ("solo", "solo blitz"),
        "daily": ("daily ping on", "daily"),
    },
    notes={
        "round": (
            "I post a game without names or ratings. Press **Guess** and type the two players' "
            "mean rating. An exact guess earns 1,000 points, 100 off 800, and 200 off 500."
        )
    },
    synonyms={"points": "round", "scoring": "round", "play": "round", "series": "round"},
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Playing, Daily, Pointing),
    buttons=(*round_buttons.BUTTONS, *reveal_buttons.BUTTONS, *private_play.BUTTONS, RoundButton),
    forms={round_buttons.GUESS_FORM: reveal_buttons.take_guess},
    posts=posts.DELIVERIES,
    duties=(
        Duty("close round", timetables.LIVE_DEADLINES, rounds.close, Urgency.LIVE),
        Duty("continue series", timetables.NEXT_ROUNDS, rounds.continue_series, Urgency.LIVE),
        Duty(
            "start waiting round", timetables.WAITING_ROUNDS, starting.start_waiting, Urgency.LIVE
        ),
        Duty(
            "start weekly series in",
            timetables.WEEKLY_SERIES,
            weekly.start_due_series,
            Urgency.LIVE,
        ),
        Duty("start daily game in", timetables.DAILY_GAMES, daily.start_due, Urgency.SCHEDULED),
        Duty("close daily round", timetables.DAILY_DEADLINES, rounds.close, Urgency.SCHEDULED),
    ),
    deletion=forgetting.DELETION,
    hooks=(
        OffTheMenu(more=["reveal", "cancel"], hosts=["reveal", "cancel"]),
        *MODES,
        OnRefused(posts.note_refused),
        OnSettingsChange(("time_zone", "daily_time"), daily.reschedule),
        OnSettingsChange(
            ("daily_channel",),
            lambda db, guild, _, now: daily.resume(db, guild, now),
            even_if_same=True,
        ),
        OnSettingsChange(("time_zone", "weekly_series"), weekly.schedule_series),
        IfUnsent(PostKind.OPENING, rounds.note_unpostable),
    ),
)
