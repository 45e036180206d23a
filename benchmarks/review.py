"""A card, the review that is made behind it, and the presses that follow."""

import asyncio
import statistics
import time
from collections import defaultdict
from dataclasses import replace

from benchmarks.measuring import stand_ins
from bot.cli.studies import spread_sample
from games.game import Game, Player
from games.pgn.writing import write_pgn
from tests.support.gateway import FakeDiscord, nth_member
from tests.support.processes import Processes, until
from tests.support.samples import REAL_GAMES

_GAMES, _STEPS = 3, 4
_READING_SECONDS = 5
# By then the review behind a card is under way.
_MEANWHILE_SECONDS = 0.4


async def card_and_review(processes: Processes) -> str:
    """On games without evals. The other member's card is for a game that has them."""
    file = REAL_GAMES / "games" / "lichess-dump" / "test.pgn.zst"
    if not file.exists():
        return f"skipped: it needs {file}"
    games = [each for each in spread_sample(file, 60) if 60 <= len(each.moves) <= 100]
    analysed, spans = games[-1], defaultdict(list)
    async with stand_ins(processes) as (discord, _):
        await processes.bot(discord)

        async def other_members_card(name: str) -> float:
            renamed = replace(analysed, white=Player(name, analysed.white.rating))
            return (await _card(discord, renamed, member=2))[1]

        for number, game in enumerate(games[:_GAMES]):
            asked, span = await _card(discord, replace(game, evals=None, best_moves=None))
            spans["card"].append(span)
            await asyncio.sleep(_READING_SECONDS)
            spans["first press, 5 s later"].append(await _press(discord, f"review:{asked}"))
            for ply in range(20, 20 + _STEPS):
                spans["a step"].append(await _press(discord, f"review-step:{asked}:{ply}:0:0"))
            spans["another member's card, alone"].append(await other_members_card(f"a{number}"))
            await asyncio.sleep(_MEANWHILE_SECONDS)
            spans["and beside a review"].append(await other_members_card(f"b{number}"))
            await asyncio.sleep(_READING_SECONDS / 2)
    return ", ".join(f"{name} {statistics.median(each):.0f} ms" for name, each in spans.items())


async def _card(discord: FakeDiscord, game: Game, member: int = 1) -> tuple[int, float]:
    """The command's id, and its milliseconds."""
    began = time.monotonic()
    asked = await discord.say(f"!guess {write_pgn(game)}", nth_member(member))
    (card,) = await until(lambda: [each for each in discord.answers_to(asked) if each["files"]])
    return asked, 1000 * (card["at"] - began)


async def _press(discord: FakeDiscord, button: str) -> float:
    began = time.monotonic()
    pressed = await discord.click(button)
    shown = await until(lambda: discord.originals.get(pressed))
    assert shown["files"], shown["content"]
    return 1000 * float(shown["at"] - began)
