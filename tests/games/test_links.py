import json

import pytest

from games.errors import InputError
from games.links import (
    ChesscomGame,
    LichessGame,
    LichessStudy,
    NotAGame,
    arena_id,
    find_links,
    profile_site,
    username,
)
from tests.support.samples import samples


@pytest.mark.parametrize("listing", samples("*inputs/links.json"))
def test_sample_links(listing):
    for sample in json.loads(listing.read_text()):
        study, _, chapter = (sample["id"] or "").partition("/")
        expected = {
            "lichess_game": [LichessGame(sample["id"])],
            "lichess_study": [LichessStudy(study, chapter or None, "broadcast" in sample["text"])],
            "chesscom_game": [ChesscomGame(sample["id"], sample.get("game_type"))],
            "not_a_game": [],
        }[sample["kind"]]
        links = find_links(sample["text"])
        assert [link for link in links if not isinstance(link, NotAGame)] == expected, sample
        if "names" in sample:
            assert list(links[0].names) == sample["names"]
        for word in sample.get("mention", ()):
            assert word in links[0].refusal.lower()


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


@pytest.mark.parametrize(
    "text",
    [
        "https://lichess1.org/game/export/gif/black/Qx7mT2aB.gif?theme=blue",
        "https://lichess.org/Qx7mT2aB/black😭😭",
        "https://lichess.org/Qx7mT2aB，你看",
        "gg...https://lichess.org/Qx7mT2aB...ouch",
        "gg…lichess.org/Qx7mT2aB",
        "gg...lichess.org/Qx7mT2aB",
        "lookhttps://lichess.org/Qx7mT2aB,thanks",
        "__https://lichess.org/Qx7mT2aB__",
        "https://lichess.org/Qx7mT2aB:skull:",
        "https://lichess.org/Qx7mT2aBhttps://lichess.org/Qx7mT2aB",
    ],
)
def test_a_link_with_something_against_it(text):
    assert find_links(text) == [LichessGame("Qx7mT2aB")]


@pytest.mark.parametrize(
    ("text", "kind", "names"),
    [
        ("My #chess game: Ann_1 vs bob-2 - chess.com/live/game/77", "live", ("Ann_1", "bob-2")),
        ("Ann (812) gegen Bob (790) – https://www.chess.com/de/game/77", None, ("Ann", "Bob")),
        ("chess.com/analysis/game/daily/77/review?tab=x&username=ann_", "daily", ("ann_",)),
        ("chess.com/game/live/77?username=../x", "live", ()),
        ("https://www.chess.com/game/coach/77?move=0", "computer", ()),
        ("https://www.chess.com/livechess/game.html?id=77", "live", ()),
        ("https://www.chess.com/echess/game?id=77", "daily", ()),
    ],
)
def test_chesscom_links_and_the_players_they_name(text, kind, names):
    (link,) = find_links(text)
    assert (link, link.names) == (ChesscomGame("77", kind), names)


@pytest.mark.parametrize(
    "path", ["analysis/game/pgn/3kQ", "analysis/library/3kQ", "events/open/03/A-B", "games/view/15"]
)
def test_a_game_that_cannot_be_fetched_is_still_called_a_game(path):
    assert "press Share" in find_links(f"https://www.chess.com/{path}")[0].refusal
    assert "not a game" in find_links("https://www.chess.com/puzzles")[0].refusal


@pytest.mark.parametrize(
    ("text", "site"),
    [
        ("@Ann_1", None),
        ("https://lichess.org/@/Ann_1/perf/blitz", "lichess"),
        ("<https://www.chess.com/member/Ann_1>", "chesscom"),
        ("https://www.chess.com/de/member/Ann_1?ref_id=1", "chesscom"),
        ("chess.com/stats/live/rapid/Ann_1/90", "chesscom"),
        ("chess.com/games/archive/Ann_1", "chesscom"),
    ],
)
def test_a_profile_link_gives_the_name_and_the_site(text, site):
    assert (username(text), profile_site(text)) == ("Ann_1", site)


def test_an_arena_is_named_by_its_link_or_its_id():
    assert arena_id("https://lichess.org/tournament/Arena001#top") == arena_id("Arena001")
    with pytest.raises(InputError, match="not a Lichess arena"):
        arena_id("https://lichess.org/swiss/Arena001")
