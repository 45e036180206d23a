"""Fits the yardstick of "what to work on", and checks its findings on players' own games."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import chess
from pydantic import TypeAdapter

from benchmarks.coaching.samples import readable, shuffled
from bot.terminal.sources import sheets_in
from games.game import Game, TimeControl
from games.pgn.movetext import Scoresheet
from models.eval_scale import rescaled_evals
from models.practice.yardstick import YARDSTICKS
from models.review.analysed_game import AnalysedGame
from models.tactics.facts import Fault
from models.training.yardstick_fit import GAMES, Side, check_findings, fit_yardstick, sides_of
from workers import pipeline
from workers.scoring import Scorer
from workers.search.engine_pass import analyse
from workers.search.mistakes import explain_mistakes

# Stronger accounts are plentiful, and are not who asks.
_STRONGEST = 2650
# The accounts play strong bullet, so for each, so many games of other players come too.
_RAPID, _UNANALYSED, _FIRST_READ = 12, 6, 6000
Explained = tuple[Game, dict[int, Fault]]
EXPLAINED: TypeAdapter[dict[str, Explained]] = TypeAdapter(dict[str, Explained])


def fit_and_check(
    scorer: Scorer, folder: Path, accounts: int, kept: Path | None, output: Path | None
) -> str:
    known = EXPLAINED.validate_json(kept.read_bytes()) if kept and kept.exists() else {}
    sides: list[Side] = []
    for given, owners in _games(folder, accounts):
        if given.fingerprint not in known:
            known[given.fingerprint] = _explained(scorer, given)
        game, faults = known[given.fingerprint]
        forecast = pipeline.forecast_of(game, scorer.model)
        assert forecast
        sides += sides_of(game, faults, forecast, owners)
    if kept:
        kept.write_bytes(EXPLAINED.dump_json(known))
    if output:
        output.write_bytes(YARDSTICKS.dump_json(fit_yardstick(sides)) + b"\n")
    return f"{len(sides) // 2} games\n\n{check_findings(sides)}"


def _explained(scorer: Scorer, game: Game) -> Explained:
    searcher = scorer.searcher(game)
    assert searcher
    game = replace(game, evals=rescaled_evals(game)) if game.evals else analyse(game, searcher)
    return game, explain_mistakes(AnalysedGame(game), searcher)


def _games(folder: Path, accounts: int) -> Iterator[tuple[Game, dict[chess.Color, str]]]:
    rapid = iter(shuffled(sheets_in(folder / "lichess-rapid/valid.pgn.zst")))
    plain = iter(shuffled(islice(sheets_in(folder / "lichess-2026/valid.pgn.zst"), _FIRST_READ)))
    for (name, speed), sheets in _accounts(folder / "lichess-accounts/train.pgn.zst")[:accounts]:
        for game in readable(sheets[: 2 * GAMES]):
            yield game, {game.white.name == name: f"{name} {speed}"}
        for game in readable([*islice(rapid, _RAPID), *islice(plain, _UNANALYSED)]):
            yield game, {}


def _accounts(file: Path) -> list[tuple[tuple[str, str], list[Scoresheet]]]:
    """Those with enough games at one speed."""
    played: dict[tuple[str, str], list[Scoresheet]] = defaultdict(list)
    ratings: dict[tuple[str, str], str] = {}
    for sheet in sheets_in(file):
        initial, _, increment = sheet.tags["timecontrol"].partition("+")
        speed = TimeControl(int(initial), int(increment)).speed if increment else "ultrabullet"
        for side in ("white", "black") if speed != "ultrabullet" else ():
            key = sheet.tags[side], "rapid" if speed == "classical" else speed
            played[key].append(sheet)
            ratings.setdefault(key, sheet.tags.get(f"{side}elo", ""))
    enough = [key for key in played if len(played[key]) >= 2 * GAMES]
    enough.sort(key=lambda key: int(ratings[key]))
    return shuffled((key, played[key]) for key in enough if int(ratings[key]) < _STRONGEST)
