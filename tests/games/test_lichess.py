import json

import pytest
from berserk.exceptions import ApiError

from games.errors import InputError, ServiceError
from games.http import SiteSession
from games.lichess import Lichess
from games.lichess_json import game_from_json
from games.links import LichessStudy
from tests.support.samples import lichess_json, rated_game, samples

GAME = rated_game()


@pytest.fixture
def lichess(sites):
    sites.now = 0
    sites.add(GAME)
    return Lichess(SiteSession("Lichess", "tests", 2, lambda: sites.now), sites.url)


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


def test_sample_responses():
    refused = set()
    for file in samples("lichess-api/*.json"):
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


@pytest.mark.parametrize(
    "fault", [500, 302, "html", "half", "silence", "drop", 403, {}, {"players": 1}]
)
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


def test_our_own_bug_is_not_blamed_on_the_site(lichess, monkeypatch):
    monkeypatch.setattr("games.lichess_json.play", lambda *_: {}["slip"])
    with pytest.raises(KeyError, match="slip"):
        lichess.game(GAME.lichess_id)


def test_a_faulted_move_keeps_the_line_that_lichess_gives():
    analysis = [{"eval": 20}, {"eval": 300, "best": "e7e5", "variation": "e5 Nf3 Nc6"}]
    game = game_from_json(lichess_json(GAME, moves="e4 f5", analysis=analysis))
    assert game.lines == (None, ("e7e5", "g1f3", "b8c6"))


def _chapter(tag, result):
    return f'[Event "x"]\n[White "Zoë"]\n{tag}\n[Result "{result}"]\n\n1. e4 e5 {result}\n\n\n'


def _game_url(chapter):
    return f'[GameURL "https://lichess.org/broadcast/open/round-1/Round001/{chapter}"]'


def _with_token(sites, token):
    sites.tokens = {"reader": {"study:read"}, "plain": set()}
    return Lichess(SiteSession("Lichess", "tests", 2), sites.url, token)


def test_study_chapters_and_broadcast_games(sites):
    lichess = _with_token(sites, "reader")
    sites.pgns = {
        "/api/study/Study001/Chapter1.pgn": _chapter(
            '[ChapterURL "https://lichess.org/study/Study001/Chapter1"]', "*"
        ),
        "/api/broadcast/round/Round001.pgn": _chapter(_game_url("Playing1"), "*")
        + _chapter(_game_url("Finished"), "0-1"),
    }
    assert lichess.study(LichessStudy("Study001", "Chapter1"))[0].white.name == "Zoë"
    (finished,) = lichess.study(LichessStudy("Round001", "Finished", True))
    assert finished.result == "0-1" and finished.over_the_board
    assert "in progress" in str(lichess.study(LichessStudy("Round001", "Playing1", True))[0])
    with pytest.raises(InputError, match="no public study"):
        lichess.study(LichessStudy("Missing1", None))


@pytest.mark.parametrize("token", [None, "plain", "reader"])
def test_a_private_study_is_called_private(sites, token):
    sites.private_studies.add("Private1")
    with pytest.raises(InputError, match="is private"):
        _with_token(sites, token).study(LichessStudy("Private1", None))


def test_a_rejected_token_is_not_taken_for_a_private_study(sites):
    with pytest.raises(ServiceError, match="renew"):
        _with_token(sites, "expired").study(LichessStudy("Study001", None))


@pytest.mark.parametrize("token", [None, "plain"])
def test_a_broadcast_without_the_scope_is_read_as_a_study_or_logs_the_token(sites, token, caplog):
    lichess, link = _with_token(sites, token), LichessStudy("Round001", "Finished", True)
    with pytest.raises(ServiceError, match="Copy the game's PGN") as refusal:
        lichess.study(link)
    assert "LICHESS_TOKEN" in caplog.text and "TOKEN" not in str(refusal.value)
    sites.pgns["/api/study/Round001/Finished.pgn"] = _chapter(_game_url("Finished"), "0-1")
    assert lichess.study(link)[0].result == "0-1"


def test_a_429_on_a_broadcast_is_not_followed_by_a_second_request(lichess, sites):
    sites.faults = [429]
    with pytest.raises(ServiceError, match="slow down"):
        lichess.study(LichessStudy("Round001", None, True))
    assert len(sites.requests) == 1


def test_a_request_that_we_built_wrongly_is_not_blamed_on_the_site(lichess):
    lichess.session.headers["Broken"] = "two\nlines"
    with pytest.raises(ApiError, match="header"):
        lichess.game(GAME.lichess_id)


def test_the_contact_may_be_in_any_script(sites):
    sites.add(GAME)
    session = SiteSession("Lichess", "Łukasz <l@example.org>", 2)
    assert Lichess(session, sites.url).game(GAME.lichess_id).moves == GAME.moves


def test_the_latest_game_is_a_finished_one_of_chess(lichess, sites):
    name = GAME.white.name
    sites.users[name.lower()] = {"username": name}
    for seed in range(2, 9):
        sites.add(rated_game(seed, 4, white=GAME.white), variant="atomic", perf="atomic")
    sites.add(rated_game(9, 4, white=GAME.white), status="aborted", moves="")
    assert lichess.latest_game(name).lichess_id == GAME.lichess_id


@pytest.mark.parametrize("fault", ["drip", "drip body"])
def test_a_reply_that_comes_a_byte_at_a_time_is_given_up(sites, fault):
    sites.add(GAME)
    sites.users["ann"], sites.faults = {"username": "Ann"}, [fault, fault]
    lichess = Lichess(SiteSession("Lichess", "tests", 0.25), sites.url)
    for request in (lambda: lichess.game(GAME.lichess_id), lambda: lichess.latest_game("ann")):
        with pytest.raises(ServiceError, match="not answering"):
            request()
    assert lichess.account("ann").name == "Ann"


def test_the_daily_quota_of_accounts_holds_up_nothing_else(lichess, sites):
    sites.look_ups_left = 0
    for sites.now in (0, 120):
        with pytest.raises(ServiceError, match="no more look-ups of accounts"):
            lichess.account("anyone")
        assert lichess.game(GAME.lichess_id)
    assert sites.requests.count("/api/user/anyone") == 1
    sites.now, sites.look_ups_left, sites.users["ann"] = 600, 1, {"username": "Ann"}
    assert lichess.account("ann").name == "Ann"


@pytest.mark.parametrize(
    "contact", ["@me on Bluesky", "WhatsApp 0123", "curly@x.org", "Discordbot"]
)
def test_no_contact_makes_the_bot_look_like_a_crawler(sites, contact):
    sites.add(GAME)
    session = SiteSession("Lichess", contact, 2)
    assert Lichess(session, sites.url).game(GAME.lichess_id).moves == GAME.moves
    assert session.headers["From"] == contact


def test_a_players_games_do_not_wait_for_the_search_index(lichess, sites):
    name, newest = GAME.white.name, rated_game(2, 4, white=GAME.white)
    sites.users[name.lower()] = {"username": name}
    sites.add(newest, winner="black")
    sites.unindexed.add(newest.lichess_id)
    assert lichess.latest_game(name).lichess_id == newest.lichess_id
    games = lichess.recent_games(name, 5, "blitz")
    assert [each.lichess_id for each in games] == [newest.lichess_id, GAME.lichess_id]
    assert lichess.recent_form(name, 5, "blitz", "white") == ["black", "white"]


def test_a_speed_that_the_player_has_since_left_is_found_once(lichess, sites):
    name, bullet = GAME.white.name, lichess_json(GAME, perf="bullet", createdAt=1793800000000)
    sites.users[name.lower()] = {"username": name}
    sites.games |= {f"Fast{n:04}": bullet | {"id": f"Fast{n:04}"} for n in range(99)}
    assert [each.lichess_id for each in lichess.recent_games(name, 5, "blitz")] == [GAME.lichess_id]


def test_an_arena_gives_only_its_finished_games(lichess, sites):
    sites.arenas["Arena001"] = [
        lichess_json(GAME, id="Playing1", status="started"),
        lichess_json(GAME),
    ]
    assert [game.lichess_id for game in lichess.arena_games("Arena001", 9)] == [GAME.lichess_id]
    with pytest.raises(InputError, match="no arena Missing1"):
        lichess.arena_games("Missing1", 9)
