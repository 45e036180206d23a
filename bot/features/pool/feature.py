"""What the pool feature brings."""

from bot.core.app import App, Guard
from bot.core.feature import Feature
from bot.core.transactions import Repair
from bot.features.pool.service import secrecy
from bot.features.pool.service.chesscom_stocker import ChesscomStocker
from bot.features.pool.service.pool_stocker import PoolStocker
from bot.features.pool.service.report_refresher import ReportRefresher
from bot.features.pool.service.rescoring import rescore
from bot.features.pool.store import exposure, forgetting
from bot.features.pool.store.reports import StaleReportError
from bot.features.servers.service import OnManaging


def _stocker(app: App) -> PoolStocker:
    lichess = app.finder.sites.lichess if app.settings.guesselo_fill_pool else None
    return PoolStocker(app.database, app.jobs, lichess, app.clock)


async def _stock_from_chesscom(app: App) -> None:
    if app.settings.guesselo_fill_pool:
        site, wake = app.finder.sites.chesscom, app.part(PoolStocker).wake
        await ChesscomStocker(app.database, site, wake, app.clock).run()


FEATURE = Feature(
    parts=(_stocker,),
    loops=(
        lambda app: app.part(PoolStocker).run(),
        lambda app: ReportRefresher(app.database, app.jobs).run(),
        _stock_from_chesscom,
    ),
    deletion=forgetting.DELETION,
    hooks=(
        OnManaging(exposure.note_membership),
        Guard(
            secrecy.note_asked_about,
            "That game is in a round right now. Ask again after the reveal.",
        ),
        Repair(StaleReportError, rescore, "That round's game can no longer be shown."),
    ),
)
