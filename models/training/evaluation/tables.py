"""Measures rating models on held-out games, as Markdown tables and a picture."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from games.errors import InputError
from games.game import TimeControl
from models.rating.model import RatingModel
from models.rating.studied import StudiedEncoder
from models.training.corpus import Example, read_examples
from models.training.evaluation import breakdowns, figures
from models.training.evaluation.guesses import Array, Baselines, Condition, GameSet, model_guesses
from models.training.evaluation.markdown import label, table
from models.training.evaluation.move_figures import MoveTally, move_tables
from models.training.evaluation.plots import draw_plots
from models.training.running import Progress

_MAIN, _RAPID, _DUMP, _CHESSCOM = "lichess-2026", "lichess-rapid", "lichess-dump", "chesscom"
_OVER_THE_BOARD, _RECENT = "over-the-board", "over-the-board, recent"
_CLUB = "chesscom-club"
_ANALYSED = f"{_MAIN}, engine pass"
_LEAST_GROUP = 1000
_MAE, _RMSE, _GAP = "MAE per player", "RMSE of the mean", "gap correlation"
_CORRELATION = "correlation"
_MEASURES = {
    _MAE: figures.player_mae,
    _RMSE: figures.mean_rmse,
    _GAP: figures.gap_correlation,
    _CORRELATION: figures.correlation,
}
_CONDITIONS: tuple[Condition, ...] = ("as given", "no clocks", "no evals")
Guesses = dict[str, dict[Condition, Array]]


@dataclass(frozen=True)
class _Row:
    games: str
    measure: str = _MAE
    label: str = ""
    condition: Condition = "as given"
    holds: Callable[[Example], bool] = lambda _: True


def _is_ten_minutes(example: Example) -> bool:
    return example.game.time_control == TimeControl(600, 0)


_ROWS = (
    _Row(_MAIN),
    _Row(_MAIN, condition="no clocks"),
    _Row(_MAIN, _GAP),
    _Row(_MAIN, _RMSE, "600+0", holds=_is_ten_minutes),
    _Row(_ANALYSED),
    _Row(_ANALYSED, condition="no evals"),
    _Row(_ANALYSED, _RMSE, "600+0", holds=_is_ten_minutes),
    _Row(_RAPID, _RMSE, "600+0", holds=_is_ten_minutes),
    _Row(_RAPID, _RMSE, "600+0", "no evals", _is_ten_minutes),
    _Row(_DUMP),
    _Row(_DUMP, condition="no evals"),
    _Row(_CHESSCOM, label="under 2000", holds=lambda each: sum(each.ratings) < 4000),
    _Row(_CHESSCOM, label="2000 and over", holds=lambda each: sum(each.ratings) >= 4000),
    *(
        _Row(games, measure, condition=condition)
        for games in (_OVER_THE_BOARD, _RECENT)
        for measure in (_CORRELATION, _MAE)
        for condition in _CONDITIONS
    ),
)


def evaluate_models(
    paths: Sequence[Path],
    source: Path,
    split: str,
    analysed: Path | None,
    plots: Path,
    limit: int | None,
    progress: Progress,
) -> str:
    stems = [path.stem for path in paths]
    models = {
        path.stem if stems.count(path.stem) == 1 else str(path): RatingModel(path) for path in paths
    }
    first_name, first_model = next(iter(models.items()))
    plots.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        names = (_MAIN, _RAPID, _DUMP, _CHESSCOM, _OVER_THE_BOARD)
        files = {name: source / name / f"{split}.pgn.zst" for name in names}
        # It has no test split.
        files[_CLUB] = source / _CLUB / "valid.pgn.zst"
        if split == "test":
            files[_RECENT] = source / _OVER_THE_BOARD / "recent.pgn.zst"
        files = {name: file for name, file in files.items() if file.exists()}
        rows = list(_ROWS)
    else:
        files, rows = {source.name: source}, [_Row(source.name, each) for each in _MEASURES]
    files |= {_ANALYSED: analysed} if analysed else {}
    sets = {
        name: GameSet(name, list(islice(read_examples(file), limit)))
        for name, file in files.items()
    }
    sets = {name: games for name, games in sets.items() if games.examples}
    if not sets:
        raise InputError(
            f"{source} holds no rated games, nor sets such as {_MAIN}/{split}.pgn.zst."
        )
    guesses = _baseline_guesses(source, sets)
    # Any other model would only borrow the default's move model.
    tallied = (_MAIN, _DUMP, source.name) if isinstance(first_model.encoder, StudiedEncoder) else ()
    tallies = {name: MoveTally() for name in sets if name in tallied}
    for name, model in models.items():
        guesses[name], is_first = {}, name == first_name
        for games in sets.values():
            conditions: list[Condition] = ["as given"]
            if games.where(lambda each: each.game.has_evals).any():
                conditions.append("no evals")
            if games.where(lambda each: each.game.has_clocks).any() and is_first:
                conditions.append("no clocks")
            tick = partial(progress, f"{name} on {games.name}")
            tally = tallies[games.name].add if is_first and games.name in tallies else None
            guesses[name][games.name] = model_guesses(model, games, conditions, tick, tally)
    first, main = guesses[first_name], next(iter(sets.values()))
    coverages = dict(_coverages(sets, first))
    as_given = first[main.name]["as given"]
    shares = {group: figures_[1] for group, figures_ in coverages.items()}
    draw_plots(f"{first_name} on {main.name}", as_given, main.truth, shares, plots)
    errors = [*_errors(rows, sets, guesses), *_profile_errors(main, guesses, models)]
    tables = (
        table(["games", "count", "figure", *guesses], errors),
        table(
            ["80% range", "games", "players inside", "means inside"],
            ([group, f"{n:,}", f"{a:.1f}%", f"{b:.1f}%"] for group, (n, a, b) in coverages.items()),
        ),
        *(
            breakdowns.by_rating(games, own, condition)
            for name, games in sets.items()
            if name in (main.name, _CHESSCOM, _CLUB, _OVER_THE_BOARD, _RECENT)
            for condition, own in first[name].items()
            if condition == "as given" or (condition == "no clocks" and games.scale == "fide")
        ),
        *(
            breakdowns.by_year(games, first[name]["as given"])
            for name, games in sets.items()
            if name in (_CHESSCOM, _DUMP)
        ),
        *(
            breakdowns.bare_against_tagged(first_model, games)
            for name, games in sets.items()
            if name == _CHESSCOM
        ),
        breakdowns.by_length(main, as_given),
        *(move_tables(tallies) if tallies else ()),
    )
    return "\n\n".join(tables)


def _baseline_guesses(source: Path, sets: dict[str, GameSet]) -> dict[str, Guesses]:
    """The mean is of the set's first training games; the line is fitted on lichess-rapid's."""
    trained = {
        name: Baselines(file)
        for name in (_MAIN, _RAPID, _CHESSCOM, _OVER_THE_BOARD)
        for file in sorted(source.glob(f"{name}/train*"))[:1]
    }
    guesses: dict[str, Guesses] = {"the mean": {}, "centipawn line": {}}
    for name, games in sets.items():
        if own := trained.get(name.partition(",")[0]) or trained.get(_MAIN):
            guesses["the mean"][name] = dict.fromkeys(_CONDITIONS, own.by_mean(games))
        fitted = trained.get(_RAPID) if games.scale == "lichess" else None
        if fitted and (line := fitted.by_centipawns(games)) is not None:
            guesses["centipawn line"][name] = {"as given": line}
    return {name: each for name, each in guesses.items() if each}


def _errors(
    rows: list[_Row], sets: dict[str, GameSet], guesses: dict[str, Guesses]
) -> Iterator[list[str]]:
    for row in rows:
        if row.games not in sets or not (chosen := sets[row.games].where(row.holds)).any():
            continue
        truth, cells = sets[row.games].truth[chosen], []
        for column in guesses.values():
            own = column.get(row.games, {}).get(row.condition)
            value = np.nan if own is None else _MEASURES[row.measure](own[chosen], truth)
            cells.append(
                "–" if np.isnan(value) else f"{value:.{1 if row.measure in (_MAE, _RMSE) else 3}f}"
            )
        yield [label(row.games, row.label, row.condition), f"{chosen.sum():,}", row.measure, *cells]


def _profile_errors(
    games: GameSet, guesses: dict[str, Guesses], models: dict[str, RatingModel]
) -> Iterator[list[str]]:
    errors, inside, players = [], [], 0
    for name, column in guesses.items():
        own = column.get(games.name, {}).get("as given")
        rows = np.zeros((0, 4))
        # A model has no profiles on a scale that it has not learnt.
        with suppress(InputError):
            rows = rows if own is None else figures.profiles(models.get(name), games, own)
        guess, low, high, truth = rows.T
        players = max(players, len(rows))
        errors.append(f"{np.abs(guess - truth).mean():.1f}" if len(rows) else "–")
        has_range = len(rows) and name in models
        inside.append(f"{((low <= truth) & (truth <= high)).mean():.1%}" if has_range else "–")
    if players:
        title = label(games.name, "ten games of one player")
        yield [title, f"{players} players", "MAE", *errors]
        yield [title, f"{players} players", "inside the 80% range", *inside]


def _coverages(
    sets: dict[str, GameSet], guesses: Guesses
) -> Iterator[tuple[str, tuple[int, float, float]]]:
    """Each speed with enough games to judge; a set with none such is judged whole."""
    for name, games in sets.items():
        if not games.scored.all():
            continue
        speeds, truth = games.speeds, games.truth
        groups = {str(each): speeds == each for each in np.unique(speeds)}
        groups = {each: rows for each, rows in groups.items() if rows.sum() >= _LEAST_GROUP}
        for condition, own in guesses[name].items():
            for speed, rows in (groups or {"": speeds == speeds}).items():
                yield (
                    label(name, speed, condition),
                    (rows.sum(), *figures.coverage(own[rows], truth[rows])),
                )
