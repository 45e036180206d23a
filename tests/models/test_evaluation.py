import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import zstandard

from games.game import Player
from games.pgn.writing import write_pgn
from models.rating.guess import guess_ratings
from models.rating.model import RatingModel
from models.shipped import DEFAULT_MODEL, REFERENCE_MODEL
from models.training.corpus import read_examples
from models.training.evaluation import tables
from models.training.evaluation.guesses import GameSet, model_guesses
from tests.support.samples import RELEASED_MODEL, rated_game

ONLINE = [rated_game(seed, 12, rating=1200 + 100 * seed) for seed in range(4)]
AT_THE_CLUB = [
    rated_game(
        seed,
        12,
        white=Player("Heron, Amber", 1500),
        black=Player("Otter, Slate", 1900),
        clocks=tuple(5400.0 - 47 * ply for ply in range(12)),
        site=None,
        lichess_id=None,
        time_control=None,
        over_the_board=True,
    )
    for seed in range(10)
]


def written(path, games):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zstandard.compress("".join(map(write_pgn, games)).encode()))
    return path


def evaluated(source, *paths):
    plots = Path("pictures/errors.png")
    return tables.evaluate_models(paths, source, "test", None, plots, None, lambda *_: None)


def row(text, *start):
    rows = (line.strip("| ").split(" | ") for line in text.splitlines())
    return next(cells[len(start) :] for cells in rows if tuple(cells[: len(start)]) == start)


@pytest.mark.parametrize("path", [DEFAULT_MODEL, RELEASED_MODEL], ids=["default", "released"])
def test_what_is_measured_is_what_a_user_is_shown(tmp_path, path):
    model = RatingModel(path)
    examples = list(read_examples(written(tmp_path / "club.pgn.zst", AT_THE_CLUB[:3])))
    found = model_guesses(model, GameSet("", examples), ["as given", "no clocks"], lambda _: None)
    for index, example in enumerate(examples):
        games = {"as given": example.game, "no clocks": example.game.without_clocks()}
        for condition, game in games.items():
            shown = guess_ratings(model, game).on("fide").white
            assert found[condition][index, 0].tolist() == [shown.guess, shown.low, shown.high]


def test_models_whose_files_have_one_name_keep_their_own_figures(tmp_path):
    games = written(tmp_path / "games.pgn.zst", ONLINE)
    namesake = Path(shutil.copy(RELEASED_MODEL, tmp_path / DEFAULT_MODEL.name))
    apart, together = (evaluated(games, DEFAULT_MODEL, each) for each in (RELEASED_MODEL, namesake))
    assert row(together, "games", "count", "figure") == [str(DEFAULT_MODEL), str(namesake)]
    assert together.splitlines()[1:] == apart.splitlines()[1:]


def test_a_model_is_given_no_figures_for_what_it_cannot_do(tmp_path):
    text = evaluated(written(tmp_path / "club.pgn.zst", AT_THE_CLUB), REFERENCE_MODEL)
    assert "likeliest is played" not in text and "ten games" not in text


def test_a_folder_of_sets_gets_every_breakdown(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_LEAST_GROUP", 4)
    on_chesscom = [replace(each, site="chesscom", lichess_id=None) for each in ONLINE]
    sets = {"lichess-rapid": ONLINE, "chesscom": on_chesscom, "over-the-board": AT_THE_CLUB}
    for name, games in sets.items():
        for split in ("train", "test"):
            written(tmp_path / name / f"{split}.pgn.zst", games)
    written(tmp_path / "over-the-board" / "recent.pgn.zst", AT_THE_CLUB[:5])
    written(tmp_path / "lichess-dump" / "test.pgn.zst", ONLINE)
    text = evaluated(tmp_path, DEFAULT_MODEL)
    # The centipawn line is on Lichess's scale, so it says nothing of FIDE's.
    assert row(text, "over-the-board", "10", "MAE per player")[:2] == ["200.0", "–"]
    assert row(text, "over-the-board, classical, no clocks")[0] == "10"
    for name, players in (("over-the-board", "10"), ("over-the-board, recent", "5")):
        for title in (f"true rating, {name}", f"true rating, {name}, no clocks"):
            bands = text.partition(f"| {title} |")[2].partition("\n\n")[0]
            assert row(bands, "under 1800")[0] == row(bands, "1800 to 2199")[0] == players
    assert row(text.partition("year, chesscom")[2], "2026")[0] == "8"
    assert row(text, "lichess-dump", "48") and "lichess-dump: given → played" in text
