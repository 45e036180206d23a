from dataclasses import replace

import pytest

from games.chesscom import Chesscom
from games.errors import InputError, ServiceError
from games.game import Player
from games.http import SiteSession
from games.links import ChesscomGame
from games.pgn.writing import write_pgn
from tests.support.samples import rated_game
from tests.support.sites import INTERNAL_ERROR, Reply

MONTH = 31 * 86400


def otters(seed, **changes):
    return rated_game(seed, 12, white=Player("Otter", 1000 + seed), **changes)


@pytest.fixture
def chesscom(sites):
    return Chesscom(SiteSession("Chess.com", "tests", 2), sites.url)


def test_live_and_daily_numbers_are_kept_apart(chesscom, sites):
    sites.add_chesscom(otters(1), 77)
    sites.add_chesscom(otters(2), 78, url="https://www.chess.com/game/daily/77")
    assert chesscom.game(ChesscomGame("77", "live"), "Otter").moves == otters(1).moves
    assert chesscom.game(ChesscomGame("77", "daily"), "Otter").moves == otters(2).moves


def test_a_game_missing_from_the_archive_may_have_just_ended(chesscom, sites):
    sites.add_chesscom(otters(1), 77)
    with pytest.raises(InputError, match=r"just ended.*try again shortly"):
        chesscom.game(ChesscomGame("7", None), "Otter")


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([403], "is blocking"),
        ([Reply(404, INTERNAL_ERROR)], "error"),
        ([None, 404], "error"),
        ([{"archives": 3}], "could not read"),
    ],
)
def test_its_failures_are_not_a_missing_user(chesscom, sites, faults, cause):
    sites.add_chesscom(otters(1), 77)
    sites.faults = list(faults)
    with pytest.raises(ServiceError, match=cause):
        chesscom.latest_game("Otter")
    with pytest.raises(InputError, match="no user called Nobody"):
        chesscom.latest_game("Nobody")


def test_an_entry_without_moves(chesscom, sites):
    sites.add_chesscom(otters(1), 77)
    sites.add_chesscom(otters(2), 78, pgn=None)
    assert chesscom.latest_game("Otter").moves == otters(1).moves
    with pytest.raises(InputError, match="without its moves"):
        chesscom.game(ChesscomGame("78", "live"), "Otter")


def test_the_coach_is_a_computer(chesscom, sites):
    game = replace(otters(1), black=Player("Coach-Mae", 400), site="chesscom")
    pgn = write_pgn(game).replace('[Event "?"]', '[Event "Play vs Coach"]')
    sites.add_chesscom(game, 77, pgn=pgn, rated=False)
    latest = chesscom.latest_game("Otter")
    assert (latest.white.title, latest.black.title) == (None, "BOT")


def test_ratings_games_and_form_follow_its_own_speeds(chesscom, sites):
    for seed, result in enumerate(["1-0", "0-1", "1/2-1/2", "1-0"]):
        sites.add_chesscom(otters(seed, result=result), seed, end_time=1780000000 + seed * MONTH)
    sites.add_chesscom(otters(7), 7, time_class="daily")
    sites.add_chesscom(otters(8), 8, rated=False)
    sites.add_chesscom(otters(9), 9, rules="bughouse", rated=False)
    account = chesscom.account("otter")
    standings = {speed: (each.rating, each.games) for speed, each in account.standings.items()}
    assert (account.name, standings) == ("Otter", {"blitz": (1003, 4), "correspondence": (1007, 1)})

    def ratings(*arguments):
        return [game.white.rating for game in chesscom.recent_games("Otter", *arguments)]

    assert ratings(3, "blitz") == [1003, 1002, 1001]
    sites.requests.clear()
    assert ratings(2) == [1008, 1007]
    assert len(sites.requests) == 2
    assert chesscom.recent_form("Otter", 9, "blitz", "white") == ["white", None, "black", "white"]
    assert chesscom.recent_form("Otter", 9, "blitz", "black") == []


def test_a_closed_account_is_called_closed_and_nothing_more(chesscom, sites):
    sites.add_chesscom(otters(1), 77)
    sites.closed_members.add("otter")
    with pytest.raises(InputError, match=r"^The Chess\.com account Otter is closed\.$"):
        chesscom.account("Otter")


def test_a_renamed_account_is_followed(chesscom, sites):
    sites.add_chesscom(otters(1), 77)
    sites.renamed["stoat"] = "otter"
    assert chesscom.account("Stoat").name == "Otter"
    assert chesscom.latest_game("Stoat").moves == otters(1).moves


@pytest.mark.parametrize("target", ["http://127.0.0.1:9/pub/player/otter", "/login", "/pub/loop"])
def test_a_redirect_out_of_the_api_or_in_a_circle_is_an_error(chesscom, sites, target):
    sites.faults = [Reply(301, {}, target)] * 9
    with pytest.raises(ServiceError, match="301"):
        chesscom.account("Otter")
    assert len(sites.requests) == (4 if "loop" in target else 1)
