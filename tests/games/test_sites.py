import json

import pytest

from games.chesscom import Chesscom
from games.errors import InputError, ServiceError
from games.http import SiteSession
from games.lichess import Lichess
from games.lichess_json import game_from_json
from games.links import ChesscomGame, LichessGame, LichessStudy, NotAGame, find_links
from games.pgn.writing import write_pgn
from tests.support.samples import SHARED, lichess_json, needs_shared, rated_game

GAME = rated_game()


@pytest.fixture
def lichess(sites):
    sites.now = 0
    sites.add(GAME)
    return Lichess(SiteSession("Lichess", "tests", 2, lambda: sites.now), sites.url)


@needs_shared
def test_sample_links():
    for sample in json.loads((SHARED / "inputs" / "links.json").read_text()):
        study, _, chapter = (sample["id"] or "").partition("/")
        expected = {
            "lichess_game": [LichessGame(sample["id"])],
            "lichess_study": [LichessStudy(study, chapter or None, "broadcast" in sample["text"])],
            "chesscom_game": [ChesscomGame(sample["id"], sample.get("game_type"))],
            "not_a_game": [],
        }[sample["kind"]]
        found = [link for link in find_links(sample["text"]) if not isinstance(link, NotAGame)]
        assert found == expected, sample["text"]


@pytest.mark.parametrize(
    "path",
    [
        "Qx7mT2aB/black/analysis",
        "Qx7mT2aBk9Lw",
        "game/export/gif/white/Qx7mT2aB.gif",
        "game/export/Qx7mT2aB.pgn",
        "embed/Qx7mT2aB/black",
    ],
)
def test_game_links(path):
    assert find_links(f"see **https://en.lichess.org/{path}**!") == [LichessGame("Qx7mT2aB")]


@pytest.mark.parametrize(
    "text",
    ["https://lichess.org@e.example/Qx7mT2aB", "https://notlichess.org/Qx7mT2aB", "Whatever"],
)
def test_look_alikes_are_not_games(text):
    assert all(isinstance(link, NotAGame) for link in find_links(text))


def test_a_game_arrives_with_its_clocks_cut_to_its_moves(lichess):
    game = lichess.game(GAME.lichess_id)
    assert (game.moves, game.evals, game.white) == (GAME.moves, GAME.evals, GAME.white)
    assert game.clocks == pytest.approx([each + 0.03 for each in GAME.clocks])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"status": "started"}, "in progress"),
        ({"variant": "atomic"}, "variant atomic"),
        ({"moves": ""}, "no moves"),
    ],
)
def test_refused_games(changes, cause):
    with pytest.raises(InputError, match=cause):
        game_from_json(lichess_json(GAME, **changes))


@needs_shared
def test_real_responses():
    refused = set()
    for file in (SHARED / "lichess-api").glob("*.json"):
        data = json.loads(file.read_text())
        try:
            game = game_from_json(data)
        except InputError:
            refused.add(file.stem)
            continue
        assert {len(part) for part in (game.moves, game.clocks, game.evals) if part} == {
            len(data["moves"].split())
        }
    assert refused == {"ongoing", "variant-threecheck", "from-position-nostart"}


@pytest.mark.parametrize("fault", [500, 302, "html", "half", "silence", "drop"])
def test_a_failure_names_lichess_and_the_next_request_works(lichess, sites, fault):
    sites.faults = [fault]
    with pytest.raises(ServiceError, match="Lichess"):
        lichess.game(GAME.lichess_id)
    assert lichess.game(GAME.lichess_id).moves == GAME.moves
    assert "/elsewhere" not in sites.requests


def test_a_429_pauses_every_request_for_a_minute(lichess, sites):
    sites.faults = [429]
    with pytest.raises(ServiceError, match="60 seconds"):
        lichess.game(GAME.lichess_id)
    sites.now = 59
    with pytest.raises(ServiceError, match="slow down"):
        lichess.account("anyone")
    assert len(sites.requests) == 1
    sites.now = 60
    assert lichess.game(GAME.lichess_id)


def test_study_chapters_and_broadcast_games(lichess, sites):
    def chapter(tag, result):
        return f'[Event "x"]\n[White "Zoë"]\n{tag}\n[Result "{result}"]\n\n1. e4 e5 {result}\n\n\n'

    url = "https://lichess.org/broadcast/open/round-1/Round001"
    sites.pgns = {
        "/api/study/Study001/Chapter1.pgn": chapter(
            '[ChapterURL "https://lichess.org/study/Study001/Chapter1"]', "*"
        ),
        "/api/broadcast/round/Round001.pgn": chapter(f'[GameURL "{url}/Playing1"]', "*")
        + chapter(f'[GameURL "{url}/Finished"]', "0-1"),
    }
    assert lichess.study(LichessStudy("Study001", "Chapter1"))[0].white.name == "Zoë"
    (finished,) = lichess.study(LichessStudy("Round001", "Finished", True))
    assert finished.result == "0-1" and finished.over_the_board
    assert "in progress" in str(lichess.study(LichessStudy("Round001", "Playing1", True))[0])
    with pytest.raises(InputError, match="no public study"):
        lichess.study(LichessStudy("Private1", None))


def test_chesscom_keeps_live_and_daily_numbers_apart_and_asks_only_its_own_host(sites):
    live, daily = rated_game(1), rated_game(2)
    sites.archives["otter"] = [
        {"url": f"https://www.chess.com/game/{kind}/77", "pgn": write_pgn(game)}
        for kind, game in (("live", live), ("daily", daily))
    ]
    chesscom = Chesscom(SiteSession("Chess.com", "tests", 2), sites.url)
    assert chesscom.game(ChesscomGame("77", "live"), "Otter").moves == live.moves
    assert chesscom.game(ChesscomGame("77", "daily"), "Otter").moves == daily.moves
    with pytest.raises(InputError, match="not among"):
        chesscom.game(ChesscomGame("7", None), "Otter")
