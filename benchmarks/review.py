"""The card with its review beside an earlier release's card, and a step through the review."""

import statistics
import subprocess
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.measuring import baseline, cpu_seconds, python_of, stand_ins
from bot.cli.studies import spread_sample
from games.pgn.writing import write_pgn
from tests.support.gateway import FakeDiscord
from tests.support.processes import Processes, until
from tests.support.samples import REAL_GAMES, ROOT

_GAMES, _WARM_UP, _STEPS = 30, 3, 30
_MAIN = "from bot.cli import main; main()"
# It uses only what every release has.
_DRAWING = """
import statistics, sys, time
from games.pgn import read_games
from workers.config import ScorerConfig
from workers.drawing.card import draw_card
from workers.jobs import ScoreJob
from workers.scoring import Scorer
scorer, spans = Scorer(ScorerConfig()), []
for game in read_games(sys.stdin.read()):
    report = scorer.score(ScoreJob(game=game, engine=False))
    began = time.process_time()
    draw_card(report)
    spans.append(1000 * (time.process_time() - began))
print(statistics.median(spans))
"""


@dataclass(frozen=True)
class _Bot:
    discord: FakeDiscord
    process: psutil.Process

    def cpu_ms(self) -> float:
        return 1000 * cpu_seconds(self.process)

    async def card(self, pgn: str) -> tuple[int, float, float]:
        """The command's id, and its milliseconds on the clock and on the CPU."""
        cpu, began = self.cpu_ms(), time.monotonic()
        asked = await self.discord.say(f"!guess {pgn}")
        (card,) = await until(lambda: [m for m in self.discord.answers_to(asked) if m["files"]])
        return asked, 1000 * (card["at"] - began), self.cpu_ms() - cpu

    async def press(self, button: str) -> float:
        began = time.monotonic()
        pressed = await self.discord.click(button)
        shown = await until(lambda: self.discord.originals.get(pressed))
        assert shown["files"], shown["content"]
        return 1000 * float(shown["at"] - began)


async def card_and_review(processes: Processes) -> str:
    """On analysed games pasted as PGN, which name no better moves, so the engine must."""
    file = REAL_GAMES / "games" / "lichess-dump" / "test.pgn.zst"
    if not file.exists():
        return f"skipped: it needs {file}"
    games = [each for each in spread_sample(file, 200) if 60 <= len(each.moves) <= 100]
    pgns = [write_pgn(each) for each in games[: _WARM_UP + _GAMES]]
    folders = {"now": ROOT} | ({"baseline": old} if (old := baseline()) else {})
    bots, cards = {}, defaultdict(list)
    drawing = {name: _drawing_ms(processes, folder, pgns) for name, folder in folders.items()}
    async with AsyncExitStack() as stack:
        for name, folder in folders.items():
            discord, _ = await stack.enter_async_context(stand_ins(processes))
            env = {"PYTHONPATH": str(folder), "GUESSELO_DATA": str(processes.folder / name)}
            started = processes.start(python_of(folder), "-c", _MAIN, "bot", **discord.env | env)
            bots[name] = _Bot(discord, psutil.Process((await started.says("Logged in")).popen.pid))
        for pgn in pgns:
            for name, bot in bots.items():
                cards[name].append(await bot.card(pgn))
        now, asked = bots["now"], cards["now"][-1][0]
        opening, cpu = await now.press(f"review:{asked}"), now.cpu_ms()
        steps = [await now.press(f"review-step:{asked}:{2 * n}:0:0") for n in range(_STEPS)]
        cpu = (now.cpu_ms() - cpu) / _STEPS
    lines = [
        f"{name}: command to card {statistics.median(each[1] for each in own[_WARM_UP:]):.0f} ms "
        f"(mean CPU {statistics.fmean(each[2] for each in own[_WARM_UP:]):.0f}), "
        f"drawing {drawing[name]:.0f} ms of CPU"
        for name, own in cards.items()
    ]
    stepping = f"a step {statistics.median(steps):.0f} ms (CPU {cpu:.0f})"
    return "; ".join([*lines, f"opening the review {opening:.0f} ms, {stepping}"])


def _drawing_ms(processes: Processes, checkout: Path, pgns: list[str]) -> float:
    said = subprocess.check_output(
        [python_of(checkout), "-c", _DRAWING],
        input="".join(pgns),
        env=processes.env | {"PYTHONPATH": str(checkout)},
        cwd=processes.folder,
        text=True,
    )
    return float(said)
