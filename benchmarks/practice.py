"""How long a member waits for a first drill, and for what to work on."""

import time
from dataclasses import replace

from benchmarks.measuring import stand_ins
from bot.cli.studies import spread_sample
from games.game import Game, Player
from tests.support.gateway import FakeDiscord, nth_member
from tests.support.processes import Processes, until
from tests.support.samples import REAL_GAMES, rated_game

_GAMES, _LONGEST_WAIT = 20, 300


async def drills_and_progress(processes: Processes) -> str:
    """Each for an account of real games without evals, which the bot has never seen."""
    file = REAL_GAMES / "games" / "lichess-2026" / "valid.pgn.zst"
    if not file.exists():
        return f"skipped: it needs {file}"
    games = [each for each in spread_sample(file, 80) if len(each.moves) >= 30]
    async with stand_ins(processes) as (discord, sites):
        for number, game in enumerate(games[: 2 * _GAMES]):
            name = "Otter" if number < _GAMES else "Heron"
            standing = {"blitz": {"games": _GAMES, "rating": game.white.rating}}
            sites.users[name.lower()] = {"username": name, "perfs": standing}
            sites.add(_played_by(name, game, number))
        await processes.bot(discord)
        something, whole = await _progress(discord)
        _, again = await _progress(discord)
        drill = await _first_drill(discord)
    return (
        f"first drill {drill:.1f} s; progress shows something in {something:.1f} s, "
        f"all in {whole:.1f} s, and again in {again:.1f} s"
    )


def _played_by(name: str, game: Game, number: int) -> Game:
    on_lichess: Game = rated_game(number, len(game.moves), moves=game.moves, evals=False)
    return replace(on_lichess, white=Player(name, game.white.rating))


async def _progress(discord: FakeDiscord) -> tuple[float, float]:
    """The seconds to the first words, and to the picture."""
    began = time.monotonic()
    asked = await discord.say("!progress otter")
    await until(lambda: discord.answers_to(asked))
    something = time.monotonic() - began
    await until(lambda: any(each["files"] for each in discord.answers_to(asked)), _LONGEST_WAIT)
    return something, time.monotonic() - began


async def _first_drill(discord: FakeDiscord) -> float:
    posted = len(discord.messages)
    await discord.say("!link lichess heron", nth_member(2))
    await until(lambda: len(discord.messages) > posted)
    began = time.monotonic()
    asked = await discord.slash("practice", nth_member(2))
    await until(lambda: discord.originals.get(asked, {}).get("files"), _LONGEST_WAIT)
    return time.monotonic() - began
