"""Gets pictures drawn, and each that servers share only once."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Hashable
from concurrent.futures import Executor, ThreadPoolExecutor

from bot.core.job_queue import JobQueue
from games.errors import ServiceError
from workers.drawing.draw import draw
from workers.jobs import DrawJob
from workers.pictures import Picture

log = logging.getLogger(__name__)
# All bulk drawing together takes turns at the workers as one member.
_BULK_DRAWING = -3
_KEPT = 16


class Pictures:
    """Pictures that come by the hundred go to the workers. A live post's is drawn here, since
    a worker may be seconds into an engine pass, or away, and on threads that do nothing else.
    """

    def __init__(self, jobs: JobQueue) -> None:
        self._jobs = jobs
        self._for_live_posts = ThreadPoolExecutor(2, "drawing live posts")
        self._for_replies = ThreadPoolExecutor(1, "drawing replies")
        self._for_bulk = ThreadPoolExecutor(1, "drawing in bulk")
        self._shared: OrderedDict[Hashable, asyncio.Task[bytes]] = OrderedDict()

    async def draw_at_once(self, picture: Picture) -> bytes:
        return await _draw_on(self._for_live_posts, picture)

    async def draw_in_bulk(self, picture: Picture, turn: int = _BULK_DRAWING) -> bytes:
        try:
            return (await self._jobs.run(DrawJob(picture=picture), turn)).image
        except ServiceError as error:
            log.warning("Drawing without the workers: %s", error)
        return await _draw_on(self._for_bulk, picture)

    async def draw_here(self, picture: Picture) -> bytes:
        return await _draw_on(self._for_replies, picture)

    def close(self) -> None:
        for task in self._shared.values():
            task.cancel()
        for threads in (self._for_live_posts, self._for_replies, self._for_bulk):
            threads.shutdown(wait=False, cancel_futures=True)

    async def draw_shared(self, key: Hashable, picture: Picture) -> bytes:
        """In bulk, and once for all who ask with the same key."""
        task = self._shared.pop(key, None) or asyncio.create_task(self.draw_in_bulk(picture))
        self._shared[key] = task
        if len(self._shared) > _KEPT:
            self._shared.popitem(last=False)
        try:
            return await asyncio.shield(task)
        except Exception:
            self._shared.pop(key, None)
            raise


async def _draw_on(threads: Executor, picture: Picture) -> bytes:
    return await asyncio.get_running_loop().run_in_executor(threads, draw, picture)
