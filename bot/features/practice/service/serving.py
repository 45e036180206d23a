"""Puts drills before a member: the next that is due, or those of a card or of a finding."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import chess
from pydantic import TypeAdapter

from bot.core.app import App
from bot.core.storage.cache import DAY
from bot.features.accounts import service as accounts
from bot.features.analysis.service.cards import Cards
from bot.features.players.service.progress import Tracked
from bot.features.players.service.surveys import Run, Surveys, runner
from bot.features.practice import store
from bot.features.practice.rules import SITTING
from bot.features.practice.service import sittings
from bot.features.practice.service.choosing import drills_of
from bot.features.practice.service.finding import DrillFinder
from bot.features.practice.service.sittings import Shown
from games.errors import InputError, ServiceError
from games.game import Game
from models.practice.drills import Drill, may_teach
from models.practice.habits import Lapse, Position
from models.practice.progress import Finding
from models.practice.showing import position_at
from workers.jobs import DrillJob

_LONGEST_WAIT = 90
_FINDINGS_KEPT = 30 * DAY


@dataclass(frozen=True)
class _Cases:
    """A finding's mistakes, each with its game, and the member whose they are, if that is known."""

    lapses: Sequence[tuple[Game, Lapse]]
    owner: int | None
    pictured: Sequence[Position] = ()


_CASES = TypeAdapter(_Cases)


async def begin(app: App, member: int) -> Shown:
    await app.part(DrillFinder).look_for_more(member)
    return await go_on(app, await app.run(sittings.start, member, app.clock()), member)


async def go_on(app: App, seen: Shown, member: int) -> Shown:
    """To the next drill, waiting for one if games are still being looked through."""
    search = app.part(DrillFinder).search_of(member) if seen.sitting.chosen is None else None
    secret: list[int] = []
    while True:
        is_last_look = search is None or search.is_over
        if search:
            search.news.clear()
        kept = await app.run(sittings.upcoming, seen.sitting, member, app.clock(), secret)
        if kept and await app.is_secret(kept.game, member):
            secret.append(kept.id)
        elif kept or is_last_look or not search:
            break
        else:
            await _news(search.news)
    if not (kept or seen.sitting.served or secret) and search and search.failure:
        raise search.failure
    return await app.run(sittings.serve, seen, member, kept.id if kept else None, app.clock())


async def begin_with_card(app: App, member: int, card: int, ply: int | None) -> Shown:
    """With the move at `ply`. Without one, with the game's best drills."""
    job, run = await app.part(Cards).job(card), runner(app.jobs, member)
    async with app.unless_secret(job.game, member):
        report = (await app.jobs.score(job, member)).report
    own = accounts.side_of(await app.run(accounts.linked, member), job.game)
    known = job.side if own is None else own
    sides = chess.COLORS if known is None else [known]
    surveys, lapses = Surveys(app.cache, app.jobs.workers, run), list[Lapse]()
    for side in sides if ply is None else [job.game.mover(ply)]:
        lapses += (await surveys.of(report.game, side, ply=ply)).lapses
    if not lapses and ply is None and known is not None:
        # The button is there for either side's mistakes.
        lapses += (await surveys.of(report.game, not known)).lapses
    drills = [each async for each in drills_of(lapses if ply is None else (), run)]
    drills = drills or await _any_of(sorted(lapses, key=lambda each: -each.cost), run)
    if not drills:
        whose = "that game has no mistake that" if ply is None else "that move is nothing that"
        raise InputError(f"On a deeper look, {whose} another move would clearly improve on.")
    mine = [(each, job.game, each.position.board().turn == own) for each in drills]
    # A card tells the better move, and the reply that punishes the one played.
    worst = report.commentary.worst if report.commentary and ply is None else None
    pictured = [] if worst is None else [position_at(job.game, worst + each) for each in (0, 1)]
    return await _begin_with(app, member, mine, pictured)


async def keep_finding(app: App, key: str, tracked: Tracked, finding: Finding) -> bool:
    """For its button. False if it has no position to drill."""
    games = tracked.sample.games[::-1]
    if not finding.examples:
        return False
    pictured = finding.examples[0]
    examples = sorted(
        finding.examples, key=lambda each: (not may_teach(each.lapse), each == pictured)
    )
    lapses = [(_moves_only(games[each.game][0]), each.lapse) for each in examples[: 2 * SITTING]]
    cases = _CASES.dump_json(_Cases(lapses, tracked.owner, [pictured.lapse.position])).decode()
    await app.cache.put(f"finding {key}", cases, _FINDINGS_KEPT)
    return True


async def begin_with_finding(app: App, member: int, key: str) -> Shown:
    stored, run = await app.cache.get(f"finding {key}"), runner(app.jobs, member)
    if stored is None:
        raise InputError("I no longer have those positions. Ask for /progress again.")
    cases = _CASES.validate_json(stored)
    allowed = [each for each in cases.lapses if not await app.is_secret(each[0], member)]
    drills: list[tuple[Drill, Game, bool]] = []
    for insist in (False, True):
        for game, lapse in allowed if not drills else ():
            if len(drills) < SITTING:
                drill = (await run(DrillJob(lapse=lapse, insist=insist))).drill
                drills += [(drill, game, cases.owner == member)] if drill else []
    if not drills:
        raise InputError("None of those positions has a clear answer to drill. Try /practice.")
    return await _begin_with(app, member, drills, cases.pictured)


async def _any_of(lapses: Sequence[Lapse], run: Run) -> list[Drill]:
    for lapse in lapses[:SITTING]:
        if drill := (await run(DrillJob(lapse=lapse, insist=True))).drill:
            return [drill]
    return []


async def _begin_with(
    app: App, member: int, drills: Sequence[tuple[Drill, Game, bool]], pictured: Sequence[Position]
) -> Shown:
    """`pictured` are the positions whose answers the member has just seen."""
    chosen = {
        drill.position: await app.run(store.add_drill, member, drill, game, is_own=is_own)
        for drill, game, is_own in drills
    }
    given_away = tuple(chosen[each] for each in pictured if each in chosen)
    seen = await app.run(sittings.start, member, app.clock(), list(chosen.values()), given_away)
    return await go_on(app, seen, member)


async def _news(news: asyncio.Event) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(news.wait(), _LONGEST_WAIT)
        return
    raise ServiceError("I am still looking through your games. Try again in a minute.")


def _moves_only(game: Game) -> Game:
    return Game(game.moves, start_fen=game.start_fen, chess960=game.chess960)
