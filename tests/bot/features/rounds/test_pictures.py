import asyncio
import threading
from types import SimpleNamespace
from unittest.mock import AsyncMock

from bot.core import pictures
from bot.features.duels.rules import DUEL
from bot.features.rounds.rules.modes import CASUAL, DAILY, PRACTICE
from bot.features.rounds.service.pictures import draw as draw_for
from tests.support.samples import rated_game
from workers.jobs import WorkersAwayError
from workers.pictures import ReplayPicture


async def test_a_live_rounds_picture_waits_for_no_other_even_with_the_workers_away(monkeypatch):
    slow, quick = (ReplayPicture(rated_game(plies=10), pace) for pace in (1000, 20))
    may_end = threading.Event()

    def draw(picture):
        assert picture is quick or may_end.wait(30)
        return b"drawn"

    monkeypatch.setattr(pictures, "draw", draw)
    drawer = pictures.Pictures(SimpleNamespace(run=AsyncMock(side_effect=WorkersAwayError("Away"))))
    modes = (CASUAL, *(DAILY, DUEL, PRACTICE) * 2)
    others = [
        asyncio.create_task(draw_for(drawer, SimpleNamespace(mode=each), slow)) for each in modes
    ]
    await asyncio.sleep(0)
    await draw_for(drawer, SimpleNamespace(mode=CASUAL), quick)
    assert not any(each.done() for each in others)
    may_end.set()
    assert set(await asyncio.gather(*others)) == {b"drawn"}
    drawer.close()
