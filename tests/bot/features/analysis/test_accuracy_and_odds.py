import json
import re
from dataclasses import replace

import pytest

from games.game import Player
from games.pgn.writing import write_pgn
from tests.support.samples import EXAMPLE, rated_game


@pytest.fixture
def players(sites):
    def perfs(**ratings):
        return {speed: {"rating": each, "games": each // 10} for speed, each in ratings.items()}

    sites.users |= {
        "ann_": {"username": "Ann_", "perfs": perfs(blitz=1800, bullet=2000)},
        "bob": {"username": "Bob", "perfs": perfs(blitz=1500, rapid=1400)},
        "new": {"username": "New", "perfs": {"blitz": {"rating": 1500, "games": 0, "prov": True}}},
        "gone": {"username": "Gone", "disabled": True},
    }
    ann = Player("Ann_", 1800)
    for seed, winner in enumerate(("white", "white", "black", None)):
        sites.add(rated_game(seed, white=ann), winner=winner)
    sites.add(rated_game(9, black=ann))


async def test_accuracy_is_a_picture_with_every_method_behind_it_and_keeps_the_ratings_in_spoilers(
    club,
):
    long_names = {side: Player("_" * 60, 1820) for side in ("white", "black")}
    pgn = write_pgn(replace(EXAMPLE, **long_names)).encode()
    typed = await club.ask(club.ann, "!accuracy", attachments=[("a.pgn", pgn)])
    slashed = await club.ask(club.ann, "!accuracy", attachments=[("a.pgn", pgn)])
    assert slashed.content == typed.content and "average for a" in typed.content
    assert typed.content.count("||1800||") == typed.content.count("1800") == 2
    assert "Accuracy by phase" in typed.attachments[0].description
    text = (await club.bob.click(typed, label="All figures")).response.content
    assert text.endswith("Evals from the PGN.")
    for row in ("Peers", "Lichess", "Masters p=0.8", "Masters p=1", "Masters p=1.2", "By stake"):
        assert len(re.findall(rf"^{row} +\d+( +[\d-]+){{3}}$", text, re.M)) == 2
    assert text.count("||1800||-rated") == text.count("1800") == 2
    assert re.search(r"Worst moves: \d+\.+ \w+ \(−\d+% expected score, better \w+", text)


async def test_predict_for_two_users(club, players):
    reply = await club.ask(club.ann, "!predict ann_ vs Bob")
    white, draw, black = map(int, re.findall(r"(\d+)%", reply.content)[:3])
    assert white > 65 and white + draw + black == 100 and "Lichess blitz" in reply.content
    assert r"Ann\_: rated 1800; won 50% and drew 25% of 4 recent games as White" in reply.content
    assert "no recent games as Black" in reply.content
    assert f"{white}%" in reply.attachments[0].description
    slashed = await club.ann.slash(club.channel, "predict", white="@Ann_", black="bob")
    assert slashed.response.content == reply.content


async def test_predict_names_what_is_wrong(club, players):
    for words, cause in {
        "nobody 1500": "no user called nobody",
        "1500 gone": "is closed",
        "new 1500": "has not played any rated games",
        "ann_ bob rapid": "no rated rapid games",
        "bob BOB": "two different players",
        "1500 9000": "between 100 and 3500",
        "1500 -5": "between 100 and 3500",
        "1500": "Name White, then Black",
        "1500 ../x": "Lichess or Chess.com username",
    }.items():
        assert cause in (await club.ask(club.ann, f"!predict {words}")).content


def test_predict_from_the_command_line(processes, sites, players):
    plain = json.loads(processes.run("predict", "1,400", 1700, "--json").stdout)
    assert list(plain) == ["white", "draw", "black"] and sum(plain.values()) == pytest.approx(1)
    assert plain["black"] > 2 * plain["white"] and not sites.requests
    assert "won 50%" in processes.run("predict", "ann_", 1700, "--speed", "blitz").stdout
    assert processes.run("predict", "gone", 1700).returncode == 2
