"""Fits how often each level goes wrong, and checks the findings that rest on that."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import chess
import numpy as np
from sklearn.linear_model import LogisticRegression

from games.game import Game
from models.moves.forecast import Forecast
from models.practice.findings import MOST_FINDINGS, Comparison, compare
from models.practice.habits import HABITS, MISSED, Count, Habit
from models.practice.levels import choices_at, listed_level
from models.practice.occasions import Occasion, PlayedSide
from models.practice.yardstick import Rate, Yardstick, counted
from models.review.analysed_game import AnalysedGame
from models.tactics.facts import Fault

GAMES = 20
_FEWEST_EVENTS = 5
_MIXES, _BAND, _FOLDS = 2000, 200, 4


@dataclass(frozen=True)
class Side:
    """One player's occasions in one game. Only an account's owner has a `player`."""

    occasions: Sequence[Occasion]
    level: int
    speed: str | None
    player: str | None = None


def sides_of(
    game: Game, faults: Mapping[int, Fault], forecast: Forecast, owners: Mapping[chess.Color, str]
) -> Iterator[Side]:
    analysed = AnalysedGame(game)
    for color in chess.COLORS:
        if level := listed_level(game, color):
            played = PlayedSide(analysed, color, faults, choices_at(level, game, forecast), level)
            yield Side(played.occasions(), level, game.speed, owners.get(color))


def fit_yardstick(sides: Sequence[Side]) -> Yardstick:
    """An account's owner would outweigh everyone else of their level, so is left out."""
    by_habit: dict[Habit, list[list[Occasion]]] = defaultdict(list)
    for side in sides:
        own: dict[Habit, list[Occasion]] = defaultdict(list)
        for each in side.occasions if side.player is None else ():
            own[each.habit].append(each)
        for habit, occasions in own.items():
            by_habit[habit].append(occasions)
    # Chances of each kind are few, and are missed for the same reasons, so they share slopes.
    shared = _fit([game for habit in MISSED.values() for game in by_habit[habit]])
    rates = {
        habit: _shifted(shared, by_habit[habit])
        if shared and habit in MISSED.values()
        else _fit(by_habit[habit])
        for habit in HABITS
    }
    return {habit: rate for habit, rate in rates.items() if rate}


def check_findings(sides: Sequence[Side]) -> str:
    """No side is judged by a yardstick that was fitted on it."""
    dice = random.Random(22)
    folds = [dice.randrange(_FOLDS) for _ in sides]
    yardsticks = [
        fit_yardstick([side for side, own in zip(sides, folds, strict=True) if own != fold])
        for fold in range(_FOLDS)
    ]
    yardstick = {h: r for h, r in fit_yardstick(sides).items() if all(h in y for y in yardsticks)}
    players: dict[str, list[dict[Habit, Count]]] = defaultdict(list)
    bands: dict[tuple[str | None, int], list[dict[Habit, Count]]] = defaultdict(list)
    for side, fold in zip(sides, folds, strict=True):
        if side.player:
            players[side.player].append(counted(side.occasions, yardstick))
        else:
            held_out = {habit: yardsticks[fold][habit] for habit in yardstick}
            bands[side.speed, side.level // _BAND].append(counted(side.occasions, held_out))
    accounts = [games for games in players.values() if len(games) >= 2 * GAMES - 2]
    agree = [same for games in accounts for same in _halves(games, yardstick)]
    mixes = [games for games in bands.values() if len(games) >= 3 * GAMES]
    drawn = [dice.sample(dice.choice(mixes), GAMES) for _ in range(_MIXES if mixes else 0)]
    told = [bool(_claims(games, yardstick)) for games in drawn]
    some = [bool(_claims(games[:GAMES], yardstick)) for games in accounts]
    return "\n".join(
        [
            "| check | share | of |\n| --- | --- | --- |",
            _row("a finding points the same way in the other half", agree, "findings"),
            _row(f"a player's {GAMES} games give a finding", some, "players"),
            _row(f"{GAMES} games of different players give one", told, f"in {len(mixes)} bands"),
        ]
    )


def _claims(games: Sequence[Mapping[Habit, Count]], yardstick: Yardstick) -> list[Comparison]:
    """The weaknesses and the strength that a player would be told of."""
    clear = [each for each in compare(games, yardstick) if each.stands_out]
    weak, strong = [each for each in clear if each.z > 0], [each for each in clear if each.z < 0]
    return weak[:MOST_FINDINGS] + strong[-1:]


def _halves(games: Sequence[Mapping[Habit, Count]], yardstick: Yardstick) -> Iterator[bool]:
    middle = len(games) // 2
    for one, other in ((games[:middle], games[middle:]), (games[middle:], games[:middle])):
        again = {each.habit: each.z for each in compare(other, yardstick)}
        yield from (each.z * again.get(each.habit, 0) > 0 for each in _claims(one, yardstick))


def _row(name: str, results: Sequence[bool], unit: str) -> str:
    return f"| {name} | {sum(results) / max(len(results), 1):.0%} | {len(results)} {unit} |"


def _fit(games: Sequence[Sequence[Occasion]]) -> Rate | None:
    occasions = [each for game in games for each in game]
    wrong = np.array([each.went_wrong for each in occasions])
    if min(wrong.sum(), (~wrong).sum()) < _FEWEST_EVENTS:
        return None
    model = LogisticRegression(max_iter=500).fit([each.traits for each in occasions], wrong)
    return _with_spread(float(model.intercept_[0]), model.coef_[0].tolist(), games)


def _shifted(rate: Rate, games: Sequence[Sequence[Occasion]]) -> Rate:
    """With an intercept of its own, which few occasions move only a little."""
    occasions, shift = [each for game in games for each in game], 0.0
    for _ in range(8):
        moved = Rate(rate.intercept + shift, rate.weights)
        chances = [moved.chance(each.traits) for each in occasions]
        surplus = sum(each.went_wrong for each in occasions) - sum(chances) - 2 * shift
        shift += surplus / (sum(each * (1 - each) for each in chances) + 2)
    return _with_spread(rate.intercept + shift, rate.weights, games)


def _with_spread(
    intercept: float, weights: Iterable[float], games: Sequence[Sequence[Occasion]]
) -> Rate:
    rate = Rate(round(intercept, 4), tuple(round(each, 4) for each in weights))
    squares = variance = 0.0
    for game in games:
        chances = [rate.chance(each.traits) for each in game]
        squares += (sum(each.went_wrong for each in game) - sum(chances)) ** 2
        variance += sum(each * (1 - each) for each in chances)
    return Rate(rate.intercept, rate.weights, round(max(1, squares / (variance or 1)), 2))
