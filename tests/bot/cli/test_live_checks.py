"""`doctor --live`, against stand-ins that keep or break each assumption."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from bot.cli import app, doctor, live_checks
from games.errors import ServiceError
from games.game import Eval, Player, TimeControl
from tests.support.samples import lichess_json, rated_game, real_file

KNOWN = rated_game(
    plies=live_checks.PLIES,
    lichess_id=live_checks.LICHESS_GAME,
    white=Player("AmberHeron", live_checks.RATINGS[0]),
    black=Player("SlateOtter", live_checks.RATINGS[1]),
    time_control=TimeControl(300, 3),
)
KNOWN = replace(KNOWN, evals=(Eval(cp=200),) * live_checks.PLIES)


@pytest.fixture
def examine(sites, settings, monkeypatch):
    """Gives what is wrong, by check."""
    monkeypatch.setattr(doctor, "CHECKS", {})
    sites.add(KNOWN, status="draw", winner=None)
    user = live_checks.LICHESS_USER
    sites.users[user] = {"username": user, "perfs": {"blitz": {"rating": 1800, "games": 9}}}
    for seed in (2, 3):
        sites.add(rated_game(seed, 10, white=Player(user, 1800)), lastMoveAt=1793700600000 + seed)
        sites.add_chesscom(rated_game(seed, 10, white=Player("Hikaru", 3300)), 1000 + seed)
    sites.arenas["arena001"] = [lichess_json(rated_game(4, 10))]
    monkeypatch.setenv("LICHESS_URL", sites.url)
    monkeypatch.setenv("CHESSCOM_URL", sites.url)

    def run(*options):
        done = CliRunner().invoke(app, ["doctor", *options])
        lines = done.stdout.splitlines()
        failed = dict(line[6:].split(": ", 1) for line in lines if line.startswith("FAIL"))
        assert isinstance(done.exception, ServiceError) if failed else done.exit_code == 0
        assert len(lines) == (6 if options else 0)
        return failed

    return run


def test_the_sites_are_asked_only_with_live(examine, sites):
    assert examine() == {} and not sites.requests
    assert examine("--live") == {}


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"moves": "e4 e5"}, "it has 125 plies"),
        ({"winner": "white"}, "is a draw"),
        ({"clock": {"initial": 5, "increment": 3}}, "in seconds"),
        ({"clocks": [300_000] * 125}, "hundredths of a second"),
        ({"clocks": [300] * 125}, "hundredths of a second"),
        ({"analysis": [{"cp": 200}] * 125}, "an eval for each ply"),
        ({"analysis": [{"eval": 200}, {"eval": -200}] * 63}, "from White's side"),
        ({"players": {"white": {}, "black": {}}}, "come with ratings"),
        ({"players": {"first": {}}}, "changed shape, at players.white"),
    ],
)
def test_a_change_in_lichess_export_is_named(examine, sites, change, broken):
    sites.faults = [sites.games[KNOWN.lichess_id] | change]
    failed = examine("--live")
    assert list(failed) == ["Lichess game"] and broken in failed["Lichess game"]


def test_changes_in_users_arenas_and_archives_are_named(examine, sites):
    sites.users[live_checks.LICHESS_USER]["perfs"] = {}
    sites.games["Qx7m0002"]["lastMoveAt"] += 9000
    sites.arenas.clear()
    for entry in sites.archives["hikaru"]:
        entry["pgn"] = entry["pgn"].partition("\n")[2].replace("%clk", "%left")
    failed = examine("--live")
    assert "rating for each speed, nor that games come newest first" in failed["Lichess user"]
    assert "arena" in failed["Lichess arenas"] and "clocks" in failed["Chess.com user"]
    assert "links to its game" in failed["Chess.com game"]


@pytest.mark.parametrize(
    ("reply", "broken"), [({"players": []}, "a country has players"), ({}, "changed shape")]
)
def test_a_change_in_chesscoms_lists_of_players_is_named(
    examine, sites, monkeypatch, reply, broken
):
    usual = sites.answer
    monkeypatch.setattr(
        sites, "answer", lambda path, *rest: reply if "/country/" in path else usual(path, *rest)
    )
    failed = examine("--live")
    assert list(failed) == ["Chess.com players"] and broken in failed["Chess.com players"]


def test_after_a_429_lichess_is_left_alone(examine, sites):
    sites.faults = [429]
    failed = examine("--live")
    assert len(failed) == 3 and all("slow down" in each for each in failed.values())
    assert sum(not path.startswith("/pub/") for path in sites.requests) == 1


def test_a_real_export_of_the_known_game_passes(examine, sites):
    real = real_file("lichess-api/analysed-berserk-clocks.json")
    sites.faults = [json.loads(real.read_text())]
    assert examine("--live") == {}
