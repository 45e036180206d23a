"""What the shows feature brings."""

from bot.core.app import App
from bot.core.feature import Feature
from bot.discord.manual import Help, Section
from bot.discord.menu import OffTheMenu
from bot.features.pool.service.pool_stocker import PoolStocker
from bot.features.rounds.store.standings import Board
from bot.features.shows.commands import Showing
from bot.features.shows.pages.director import Director
from bot.features.shows.pages.server import serve_shows
from bot.features.shows.rules import CHANNEL_PERIOD, SHOW
from bot.features.shows.service import shows


def _director(app: App) -> Director:
    return Director(app.transactions, app.part(PoolStocker), app.settings.twitch_url, app.clock)


_HELP = Help(
    overview={Section.HOSTS: "`{p}show`: play on stream, with Twitch chat"},
    examples={
        "show": ("show start",),
        "show start": ("show start 5 mychannel",),
        "show end": ("show end",),
        "show links": ("show links",),
        "show revoke": ("show revoke",),
    },
)

FEATURE = Feature(
    help=_HELP,
    cogs=(Showing,),
    parts=(_director,),
    loops=(lambda app: app.part(Director).run(),),
    servers=(lambda app: serve_shows(app.settings, app.part(Director), app.jobs.workers),),
    hooks=(OffTheMenu(hosts=["show"]), SHOW, Board(CHANNEL_PERIOD, ("twitch",), shows.periods_of)),
)
