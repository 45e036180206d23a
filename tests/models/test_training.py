import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch
import zstandard

from games.errors import InputError
from games.game import Player
from games.pgn.writing import write_pgn
from models.moves.model import MoveModel, move_file_in
from models.moves.shortlist import MoveTables
from models.rating.model import RatingModel
from models.rating.studied import TACTICS
from models.shipped import DEFAULT_MODEL
from models.training import corpus, loop
from models.training.batches import Window
from models.training.earlier_model import read_earlier_model
from models.training.moves.bags import summed
from models.training.moves.export import read_move_file
from models.training.moves.loop import MoveRecipe
from models.training.moves.network import slot_marks
from models.training.moves.pipeline import train_move_model
from models.training.moves.positions import positions_of
from models.training.networks.evidence import _with_neighbours, _WithNeighbours
from models.training.pipeline import prepare, train_model, write_model
from models.training.recipe import RECIPES, continuing, random_variant
from tests.support.samples import RELEASED_MODEL, rated_game


def quiet(stage, share):
    pass


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Games in which the stronger players have a longer clock, so there is something to learn."""
    folder = tmp_path_factory.mktemp("games")
    for name, seeds in (("train", range(240)), ("valid", range(240, 300))):
        # The moves repeat at both ratings, so that learning them by heart is of no use.
        games = [
            rated_game(
                seed, 12, rating=1000 + 1200 * (seed % 2), moves=rated_game(seed % 5, 12).moves
            )
            for seed in seeds
        ]
        games = [
            replace(
                each,
                clocks=tuple(c + each.white.rating // 8 for c in each.clocks),
                result="0-1" if each.white.rating > 1500 else "1-0",
            )
            for each in games
        ]
        bad = [
            rated_game(1, 4),
            rated_game(2, white=Player("x")),
            rated_game(3, black=Player("y", 2000, "BOT")),
        ]
        text = "".join(map(write_pgn, games + bad)) + write_pgn(games[0]).replace("2. ", "2. Kd9 ")
        (folder / f"{name}.pgn.zst").write_bytes(zstandard.compress(text.encode()))
    return folder


def prepared(files, design, earlier=None):
    torch.set_num_threads(1)
    recipe = replace(RECIPES[design], epochs=8, batch_size=24)
    return recipe, prepare(
        recipe, [files / "train.pgn.zst"], [files / "valid.pgn.zst"], files, 1, quiet, earlier
    )


def trained(recipe, data, checkpoint, progress=quiet):
    return loop.train_network(
        recipe, data.train_shards, data.train.games, data.valid_shards, checkpoint, progress
    )


@pytest.mark.parametrize("design", RECIPES)
def test_each_design_learns_and_onnx_agrees_with_torch(files, tmp_path, design):
    recipe, data = prepared(files, design)
    assert data.train.skipped == {
        "too short": 1,
        "unrated": 1,
        "played by a bot": 1,
        "unreadable": 1,
    }
    recipe = replace(recipe, epochs=20, pieces=1) if design == "evidence" else recipe
    network, place = trained(recipe, data, tmp_path / "run.pt")
    assert loop.mean_error(network, data.valid_shards) < 400  # Guessing the mean gives 600.
    write_model(recipe, network, place, data, tmp_path / "model.onnx")
    model = RatingModel(tmp_path / "model.onnx")
    for example in data.valid.shard(0)[:9]:
        game = model.encoder.encode(example.game)
        facts = np.hstack([game.game, model.crowds.of(example.game)]) if model.crowds else game.game
        with torch.no_grad():
            ratings, *story = network.serve(*map(torch.from_numpy, (game.plies, game.ids, facts)))
        served = model.predict(example.game)
        assert served.ratings[:, 0] == pytest.approx(ratings[:, 0].numpy(), abs=0.1)
        for ours, theirs in zip((served.line, served.influence), story, strict=False):
            assert ours == pytest.approx(theirs.numpy(), abs=0.1)


def test_an_interrupted_run_resumes_to_the_same_weights(files, tmp_path):
    recipe, data = prepared(files, "evidence")
    recipe = replace(recipe, epochs=3)

    def interrupt(stage, share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(recipe, data, tmp_path / "a.pt", interrupt)
    shares = []
    resumed = trained(recipe, data, tmp_path / "a.pt", lambda _, share: shares.append(share))[0]
    straight = trained(recipe, data, tmp_path / "b.pt")[0]
    assert min(shares) > 0.3
    torch.testing.assert_close(resumed.state_dict(), straight.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("path", [DEFAULT_MODEL, RELEASED_MODEL.with_name("release-0.2.0.onnx")])
def test_training_goes_on_from_a_trained_model(files, tmp_path, path):
    earlier = read_earlier_model(path, "evidence")
    recipe, data = prepared(files, "evidence", earlier)
    recipe = replace(
        continuing(recipe, earlier.about["recipe"]["shape"]), epochs=1, learning_rate=0
    )
    train_model(recipe, data, 0, tmp_path / "on.onnx", quiet)
    later = read_earlier_model(tmp_path / "on.onnx", "evidence")
    torch.testing.assert_close(
        {name: later.weights[name] for name in earlier.weights}, earlier.weights
    )
    assert later.about["lichess_days"] == earlier.about["lichess_days"] != []
    with pytest.raises(InputError, match="Add --design evidence"):
        read_earlier_model(path, "bennett")
    with pytest.raises(InputError, match="too old to train further"):
        read_earlier_model(RELEASED_MODEL, "evidence")


def test_a_move_model_learns_is_served_as_trained_and_goes_on(files, tmp_path):
    """The games repeat five sequences of moves, which the shipped model finds unlikely."""

    def log_loss(content):
        model = MoveModel(content)
        forecasts = [model.forecast(each.game) for each in examples]
        return -np.mean([np.log(f.chances(1500)[np.arange(12), f.played]) for f in forecasts])

    examples = list(islice(corpus.read_examples(files / "valid.pgn.zst"), 5))
    shipped, output = move_file_in(DEFAULT_MODEL), tmp_path / "moves.onnx"
    recipe = MoveRecipe(epochs=1, piece=128, pieces=1)
    seen = train_move_model(recipe, [files / "train.pgn.zst"], output, files, 1, quiet, shipped)
    assert seen == MoveModel(shipped).about["positions_seen"] + 240 * 12 // 128 * 128
    assert log_loss(output.read_bytes()) < log_loss(shipped) - 1

    network, known, _ = read_move_file(output.read_bytes())
    batch = positions_of(examples[:1], MoveTables.from_tables(known), in_book=False)
    shut, played = slot_marks(batch.totals, batch.played_slot)
    with torch.no_grad():
        board, moves = (
            summed(network.board_table, batch.board_bags),
            summed(network.move_table, batch.move_bags),
        )
        reading = network.read(board, moves, batch.priors, shut, played)
        slots, _ = network.foresee(
            reading, shut, played, batch.situations[:, None], torch.full((12, 1), 600.0)
        )
    served = MoveModel(output.read_bytes()).forecast(examples[0].game)
    assert np.exp(served.slot_logs[:, 0]) == pytest.approx(slots[:, 0].exp().numpy(), abs=1e-4)
    with pytest.raises(InputError, match="is a move model"):
        RatingModel(output)


def test_the_handwritten_sum_of_bags_has_autograds_gradient():
    table = torch.randn(9, 4, requires_grad=True)
    bags, weights = torch.tensor([[3, 3, 8], [1, 0, 0]], dtype=torch.int16), torch.randn(2, 4)
    theirs = torch.nn.functional.embedding_bag(bags.long(), table, mode="sum", padding_idx=0)
    (summed(table, bags) * weights).sum().backward()
    torch.testing.assert_close(table.grad, torch.autograd.grad((theirs * weights).sum(), table)[0])


def test_the_handwritten_gradient_equals_autograd():
    states = torch.randn(2, 9, 6, requires_grad=True)
    weights = torch.randn(2, 9, 12)
    ours, theirs = (
        torch.autograd.grad((join(states, (3, -1, 4)) * weights).square().sum(), states)
        for join in (_WithNeighbours.apply, _with_neighbours)
    )
    torch.testing.assert_close(ours, theirs)


def test_oversampling_repeats_only_the_tails(files):
    window = Window(prepared(files, "bennett")[1].train_shards)
    window.ratings[:100] = 1600
    counts = np.bincount(np.concatenate(window.groups(16, 3, np.random.default_rng(0))))
    assert set(counts[:100]) == {1} and set(counts[100:]) == {3}


@pytest.mark.parametrize("design", RECIPES)
def test_every_searched_variant_can_be_built(design):
    variants = [random_variant(RECIPES[design], random.Random(seed)) for seed in range(5)]
    sizes = {
        sum(
            each.numel()
            for each in loop.NETWORKS[design](
                torch.randn(9, TACTICS.stop), **variant.shape
            ).parameters()
        )
        for variant in variants
    }
    assert len(sizes) > 2


def test_a_single_dump_holds_out_its_own_validation_games(files, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_GAMES", 40)
    data = prepare(RECIPES["bennett"], [files / "train.pgn.zst"], [], tmp_path, 1, quiet)
    train, valid = ({each.players for each in part.examples()} for part in (data.train, data.valid))
    assert len(train | valid) == 240 and valid and not train & valid


def test_train_evaluate_and_serve_from_the_command_line(files, processes):
    common = ["--jobs", 1, "--work", files, "--epochs", 1]
    moves = processes.run("train-moves", files / "train.pgn.zst", *common)
    assert "Wrote moves.onnx" in moves.stdout, moves.stderr
    done = processes.run(
        "train",
        files / "train.pgn.zst",
        "--valid",
        files / "valid.pgn.zst",
        *("--moves", "moves.onnx", "--search", 1, *common),
        "-o",
        "own.onnx",
    )
    assert done.returncode == 0 and "1 too short" in " ".join(done.stderr.split()), done.stderr
    table = processes.run(
        "evaluate", files / "valid.pgn.zst", "--model", "own.onnx", "--model", "reference"
    )
    assert "| own | bennett |" in table.stdout and "likeliest is played" in table.stdout, (
        table.stderr
    )
    assert (processes.folder / "evaluation.png").stat().st_size > 10_000
    own = processes.run("guess", "example", "--scale", "chesscom", GUESSELO_MODEL="own.onnx")
    assert "Chess.com" in own.stdout
    assert (
        move_file_in(processes.folder / "own.onnx")
        == (processes.folder / "moves.onnx").read_bytes()
    )
