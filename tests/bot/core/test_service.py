import asyncio
from contextlib import ExitStack

import pytest

from bot.core import fair_queue
from bot.core.fair_queue import BACKGROUND, Admission, FairQueue
from bot.core.finding import Finder
from bot.core.job_queue import JobQueue, workers_for
from bot.core.readers import trusting_reader
from bot.core.storage.cache import Cache
from games.errors import InputError
from tests.support.samples import rated_game, sans
from workers.jobs import ScoreJob

GAME = rated_game()


async def test_a_flood_does_not_delay_another_member_and_background_work_goes_last():
    queue, served, go = FairQueue(lambda: 1), [], asyncio.Event()

    async def job(member):
        async with queue.turn(member):
            served.append(member)
            await go.wait()

    jobs = [asyncio.create_task(job(member)) for member in (1, BACKGROUND, 1, 1, 3, 2)]
    await asyncio.sleep(0)
    assert [queue.place(member) for member in (3, 2, 1, 9)] == [1, 2, 3, None]
    jobs[4].cancel()
    go.set()
    await asyncio.gather(*jobs, return_exceptions=True)
    assert served == [1, 2, 1, 1, BACKGROUND]


def test_limits_for_a_member_and_a_server():
    admission = Admission()
    with ExitStack() as waiting:
        for index in range(fair_queue.MAX_PER_GUILD):
            waiting.enter_context(admission.admit(index // fair_queue.MAX_PER_MEMBER, 1))
        with pytest.raises(InputError, match="You have 3"):
            waiting.enter_context(admission.admit(0, 2))
        with pytest.raises(InputError, match="This server has 40"):
            waiting.enter_context(admission.admit(99, 1))
        waiting.enter_context(admission.admit(99, 2))
    with admission.admit(0, 1):
        pass


async def test_the_same_game_is_scored_once(settings, database, monkeypatch):
    workers, runs = workers_for(settings), []
    run = workers.run
    monkeypatch.setattr(workers, "run", lambda job: runs.append(job) or run(job))
    jobs, job = JobQueue(workers, Cache(database)), ScoreJob(game=GAME)
    together = await asyncio.gather(jobs.score(job, 1), jobs.score(job, 2))
    assert together == [await jobs.score(job, 3)] * 2 and len(runs) == 1
    await jobs.close()


async def test_a_game_in_progress_is_not_cached(settings, database, sites):
    finder = Finder(settings, Cache(database))
    with pytest.raises(InputError, match="in progress"):
        await finder.find(trusting_reader, [sites.add(GAME, status="started")])
    assert (await finder.find(trusting_reader, [sites.add(GAME)])).game.moves == GAME.moves


async def test_which_wins_of_a_link_and_moves(settings, sites):
    finder, link, other = Finder(settings, Cache(None)), sites.add(GAME), rated_game(2)
    moves = " ".join(sans(other))
    assert (
        await finder.find(trusting_reader, [f'[Site "{link}"] {moves} 1-0'])
    ).game.moves == other.moves
    assert (
        await finder.find(trusting_reader, [f"{link} 1. e4 was my mistake"])
    ).game.moves == GAME.moves
    with pytest.raises(InputError, match="in progress"):
        await finder.find(trusting_reader, [f"https://www.chess.com/game/live/1 {moves}"])
    with pytest.raises(InputError, match=r"not a Lichess or Chess\.com game"):
        await finder.find(trusting_reader, ["https://example.com/Qx7m0001"])
    assert len(sites.requests) == 1
