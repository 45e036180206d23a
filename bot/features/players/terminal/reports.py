"""The work behind `profile` and `progress`."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from bot.core import words
from bot.core.finding import Finder
from bot.features.accounts import service as accounts
from bot.features.players.messages import profile_wording
from bot.features.players.messages.progress_wording import progress_lines, progress_picture
from bot.features.players.service import profiles, progress
from bot.features.players.service.surveys import Surveys
from bot.features.players.terminal.progress_json import progress_json
from bot.terminal.running import aside, services
from bot.terminal.sources import games_in
from games.errors import InputError
from games.game import Site, Speed
from models.scales import Scale
from workers.jobs import DrawJob


@dataclass(frozen=True)
class PlayerRun:
    player: str
    file: Path | None
    site: Site | None
    speed: Speed | None
    scale: Scale | None
    as_json: bool

    def scale_for(self, sample: profiles.Sample) -> Scale:
        is_fide = sample.games[0][0].over_the_board
        return self.scale or ("fide" if is_fide else sample.site or "lichess")


async def show_profile(run: PlayerRun) -> None:
    async with services() as (finder, workers):
        sample = await sample_for(run, finder, profiles.PROFILE_GAMES)
        result = await workers.run(sample.profile_job(run.scale_for(sample)))
    if run.as_json:
        figures = {"scale": result.scale, "rating": asdict(result.rating), "actual": result.actual}
        about = {"speed": sample.speed, "site": sample.site}
        print(json.dumps({"games": len(sample.games), **figures, **about}))
    else:
        print(*profile_wording.profile(sample, result), sep="\n")


async def show_progress(run: PlayerRun, count: int, card: Path | None, *, engine: bool) -> None:
    progress.check_count(count)
    async with services() as (finder, workers):
        sample = await sample_for(run, finder, count)
        profile = await workers.run(sample.profile_job(run.scale_for(sample)))
        surveys = Surveys(finder.cache, workers, workers.run, engine=engine)
        with counting("Reviewing") as advance:
            tracked = await progress.track(
                sample, profile, surveys, lambda found: advance(len(found), len(sample.games))
            )
        if card:
            drawn = await workers.run(DrawJob(picture=progress_picture(tracked)))
            await asyncio.to_thread(card.write_bytes, drawn.image)
    if run.as_json:
        print(json.dumps(progress_json(tracked)))
    else:
        print(*progress_lines(tracked), *([f"Card: {card}"] if card else []), sep="\n")


@contextmanager
def counting(title: str) -> Iterator[Callable[[int, int], None]]:
    """A progress bar, which is told how many games are done, and of how many."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title)
        yield lambda done, total: bar.update(task, completed=done, total=total)


async def sample_for(
    run: PlayerRun, finder: Finder, count: int, *, of_one_kind: bool = True
) -> profiles.Sample:
    if run.file is None:
        handle = accounts.named(run.player, run.site)
        return await profiles.fetch(finder.sites, handle, run.speed, count)
    skipped: list[InputError] = []
    games = (
        each for each in games_in(run.file, skipped, run.player) if run.site in (None, each.site)
    )
    sample = profiles.from_games(games, run.player, run.speed, count, of_one_kind=of_one_kind)
    if skipped:
        aside(f"Skipped {words.counted(len(skipped), 'game')}. The first: {skipped[0]}")
    return sample
