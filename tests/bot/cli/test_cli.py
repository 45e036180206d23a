import json
import subprocess
import sys

import pytest
import zstandard
from PIL import Image

from games.game import Player
from games.pgn import read_games
from games.pgn.writing import write_pgn
from tests.support.samples import EXAMPLE, IMMORTAL_FILE, rated_game

GAME = rated_game()


def test_the_json_of_a_link_from_a_folder_with_its_own_models_package(processes, sites):
    for name in ("models", "bot"):
        (processes.folder / name).mkdir()
        (processes.folder / name / "__init__.py").write_text("raise SystemExit('the wrong one')")
    done = processes.run("guess", sites.add(GAME), "--json", "--card", "card.png")
    found = json.loads(done.stdout)
    assert (found["scale"], found["speed"], found["result"]) == ("lichess", "blitz", "1-0")
    assert found["moves"] == list(GAME.moves) and found["evals"][0] == {"cp": GAME.evals[0].cp}
    assert found["average"]["low"] < found["average"]["guess"] < found["average"]["high"]
    assert (found["white"]["name"], found["black"]["actual"]) == ("AmberHeron1", 1661)
    assert set(found["white"]) >= {
        "name",
        "actual",
        "rating",
        "accuracy",
        "acpl",
        "inaccuracies",
        "mistakes",
        "blunders",
        "master_percentile",
        "peer_percentile",
    }
    white = found["white"]
    assert (
        white["master_percentile"] == white["master_percentiles"]["1"] <= white["peer_percentile"]
    )
    assert white["peers"] == {"speed": "blitz", "rating": 1613}
    assert list(white["by_phase"]) == ["opening", "middlegame", "endgame"]
    assert Image.open(processes.folder / "card.png").format == "PNG"


def test_the_worst_moves_and_another_power(processes):
    found = json.loads(processes.run("guess", IMMORTAL_FILE, "--json", "--power", 2).stdout)[
        "black"
    ]
    assert found["worst_moves"][0] == {
        "ply": 35,
        "move": "18... Bxg1",
        "loss": 71,
        "better": "Qxa1+",
    }
    assert list(found["master_percentiles"]) == ["0.8", "1", "1.2", "2"]


def test_all_streams_in_order_past_a_bad_game(processes):
    texts = [write_pgn(rated_game(seed, evals=False)) for seed in range(12)]
    texts[3] = texts[3].replace("2. ", "2. Kd9 ")
    (processes.folder / "a.pgn.zst").write_bytes(zstandard.compress("".join(texts).encode()))
    done = processes.run("guess", "a.pgn.zst", "--all", "--json", "--no-engine")
    found = list(map(json.loads, done.stdout.splitlines()))
    assert done.returncode == 0 and "Kd9" in found.pop(3)["error"]
    assert [each["white"]["name"] for each in found] == [
        f"AmberHeron{n}" for n in range(12) if n != 3
    ]
    assert found[0]["evals"] is None and found[0]["white"]["accuracy"] is None


def test_a_second_game_is_announced_and_the_engine_is_quit(processes, engine):
    processes.env["STOCKFISH_PATH"] = engine.path
    engine.cue("stubborn")
    done = processes.run(
        "guess", "-", "--game", 2, stdin=write_pgn(GAME) + write_pgn(rated_game(2, 12, evals=False))
    )
    assert (
        "AmberHeron2" in done.stdout
        and "accuracy" in done.stdout
        and "more than one" in done.stderr
    )
    assert engine.pids and not engine.is_running()


@pytest.mark.parametrize(
    ("arguments", "env", "status", "cause"),
    [
        (["guess", "Zz9zZz9z"], {}, 2, "no game Zz9zZz9z"),
        (["guess", "lost.pgn"], {}, 2, "no such file"),
        (
            ["guess", "Zz9zZz9z"],
            {"LICHESS_URL": "http://127.0.0.1:9"},
            3,
            "Lichess is not answering",
        ),
        (["guess", "example"], {"GUESSELO_MODEL": "lost.onnx"}, 2, "no model file"),
        (
            ["guess", "example"],
            {"REDIS_URL": "redis://127.0.0.1:9", "GUESSELO_TIMEOUT": "0.5"},
            3,
            "Redis",
        ),
        (["profile", "nobody"], {}, 2, "no user called nobody"),
        (["bot"], {}, 2, "DISCORD_TOKEN is not set"),
        (["worker"], {"REDIS_URL": "localhost"}, 2, "REDIS_URL is wrong"),
        (["worker"], {"REDIS_URL": "redis://127.0.0.1:9/0?foo=1"}, 2, "REDIS_URL is wrong"),
        (["guess", "example", "--user", "bob smith"], {}, 2, "Kasparov"),
    ],
    ids=range(10),
)
def test_failures_are_a_sentence_and_a_status(processes, arguments, env, status, cause):
    done = processes.run(*arguments, **env)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_a_profile_from_a_file(processes):
    games = [
        rated_game(seed, 20, moves=EXAMPLE.moves[:20], black=Player("Heron", 1500 + seed))
        for seed in range(25)
    ]
    (processes.folder / "a.pgn").write_text("".join(map(write_pgn, games)))
    found = json.loads(processes.run("profile", "heron", "--games", "a.pgn", "--json").stdout)
    assert (found["games"], found["scale"], found["actual"]) == (20, "lichess", 1524)
    assert found["rating"]["low"] < found["rating"]["guess"] < found["rating"]["high"]


def test_pool_import_annotate_and_backup(processes):
    (processes.folder / "a.pgn").write_text(write_pgn(GAME) * 2 + write_pgn(rated_game(2, 12)))
    said = processes.run("pool", "import", "a.pgn").stdout
    assert "Added 1 game." in said and "already" in said and "shorter than 15 moves" in said
    assert processes.run("backup", "copy.db").returncode == 0
    assert GAME.fingerprint.encode() in (processes.folder / "copy.db").read_bytes()
    processes.run("annotate", "a.pgn", "b.pgn", "--limit", 1, "--nodes", 200)
    (annotated,) = read_games((processes.folder / "b.pgn").read_text())
    assert annotated.moves == GAME.moves and all(annotated.evals) and annotated.evals != GAME.evals


def test_serving_never_imports_torch(processes):
    script = (
        "import sys, bot.discord.running, workers.celery_worker\n"
        "from bot.cli import app; app(['guess', 'example'], standalone_mode=False)\n"
        "sys.exit('torch' in sys.modules or 'sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], env=processes.env).returncode == 0
