"""The work behind `profile` and `progress`."""

import asyncio
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from bot.core import words
from bot.core.finding import Finder
from bot.features.accounts import service as accounts
from bot.features.players.messages import profile_wording
from bot.features.players.messages.progress_wording import progress_lines, progress_picture
from bot.features.players.service import profiles, progress
from bot.features.players.service.progress import Tracked
from bot.terminal.running import aside, services
from bot.terminal.sources import games_in
from games.errors import InputError
from games.game import Site, Speed
from models.rating.scales import Scale
from workers.jobs import DrawJob, ProfileJob, Scored, ScoreJob


@dataclass(frozen=True)
class PlayerRun:
    player: str
    file: Path | None
    site: Site | None
    speed: Speed | None
    scale: Scale | None
    as_json: bool

    def scale_for(self, sample: profiles.Sample) -> Scale:
        is_fide = sample.games[0][0].over_the_board and not self.as_json
        return self.scale or ("fide" if is_fide else sample.site or "lichess")


async def show_profile(run: PlayerRun) -> None:
    async with services() as (finder, workers):
        sample = await _sample(run, finder, profiles.PROFILE_GAMES)
        result = await workers.run(ProfileJob(games=sample.games, scale=run.scale_for(sample)))
    if run.as_json:
        figures = {"scale": result.scale, "rating": asdict(result.rating), "actual": result.actual}
        about = {"speed": sample.speed, "site": sample.site}
        print(json.dumps({"games": len(sample.games), **figures, **about}))
    else:
        print(*profile_wording.profile(sample, result), sep="\n")


async def show_progress(run: PlayerRun, count: int, card: Path | None, *, engine: bool) -> None:
    progress.check_count(count)
    console = Console(stderr=True)
    async with services() as (finder, workers):
        sample = await _sample(run, finder, count)

        async def score(job: ScoreJob) -> Scored:
            return await workers.run(job.model_copy(update={"engine": engine}))

        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Reviewing")
            tracked = await progress.track(
                sample,
                run.scale_for(sample),
                score,
                lambda done, total: bar.update(task, completed=done, total=total),
            )
        if card:
            drawn = await workers.run(DrawJob(picture=progress_picture(tracked)))
            await asyncio.to_thread(card.write_bytes, drawn.image)
    if run.as_json:
        print(json.dumps(progress_json(tracked)))
    else:
        print(*progress_lines(tracked), *([f"Card: {card}"] if card else []), sep="\n")


async def _sample(run: PlayerRun, finder: Finder, count: int) -> profiles.Sample:
    if run.file is None:
        handle = accounts.named(run.player, run.site)
        return await profiles.fetch(finder.sites, handle, run.speed, count)
    skipped: list[InputError] = []
    games = (
        each for each in games_in(run.file, skipped, run.player) if run.site in (None, each.site)
    )
    sample = profiles.from_games(games, run.player, run.speed, count)
    if skipped:
        aside(f"Skipped {words.counted(len(skipped), 'game')}. The first: {skipped[0]}")
    return sample


def progress_json(tracked: Tracked) -> dict[str, Any]:
    progress, best = tracked.progress, tracked.progress.highlight
    return {
        "games": len(progress.games),
        "site": tracked.sample.site,
        "speed": tracked.sample.speed,
        "scale": tracked.scale,
        "played_like": progress.played_like,
        "actual": progress.games[-1].listed,
        "by_game": [
            {"played_like": each.played_like, "actual": each.listed} for each in progress.games
        ],
        "trend": progress.trend,
        "phases": {part: round(figure, 1) for part, figure in progress.phases.items()},
        "strongest": progress.strongest,
        "weakest": progress.weakest,
        "faults": progress.faults,
        "commonest": [{"kind": kind, "count": count} for kind, count in progress.commonest],
        "best_move": best and {"text": best.text, "label": best.label, "opponent": best.opponent},
    }
