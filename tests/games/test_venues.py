from datetime import date

import pytest

from games.errors import InputError
from games.lichess_json import game_from_json
from games.pgn import read_game
from games.pgn.writing import write_pgn
from tests.support.samples import lichess_json, rated_game

STUDY = "https://lichess.org/study/Rk4nW8cD/Hp5vZ1eF"
LICHESS_GAME = "https://lichess.org/Qx7mT2aB"
LIBRARY = "https://www.chess.com/analysis/library/4hJk6LmN8p"
RELAY = "https://www.chess.com/events/2026-riverton-masters/06/Heron_Amber-Otter_Slate"
SCORESHEET = {"White": "Heron, Amber", "Black": "Otter, Slate"}


def game(tags, result="1-0"):
    tags = {"White": "AmberHeron", "Black": "SlateOtter"} | tags
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return read_game(f"{header}\n1. e4 e5 {result}")


@pytest.mark.parametrize(
    "tags",
    [
        *({"Site": site} for site in ("Riverton ENG", "Riverton Chess Club", "Fritzlar GER")),
        *({"Site": site} for site in ("Engineering Hall", "St. Louis, MO", "OTB", "Москва")),
        *(
            {"Event": event, "Site": "?"}
            for event in ("Riverton Open 2026", "Club Championship", "Vereinsmeisterschaft", "4NCL")
        ),
        {"Event": "County League", "Site": "Riverton", "Link": LIBRARY},
        {"Event": "County League", "Site": "Chess.com", "Link": LIBRARY} | SCORESHEET,
        {"Event": "My OTB games: Chapter 1", "Site": STUDY},
        {"Event": "My games: Round 3", "Site": STUDY} | SCORESHEET,
        {"Event": "Riverton Congress", "Site": LICHESS_GAME} | SCORESHEET,
        {"Event": "Rated classical game", "Site": "Riverton"},
        {"Site": "https://lichess.org/broadcast/open/round-1/Round001/Chapter1"},
        {"Event": "Live Chess", "Site": "https://view.livechesscloud.com/#1"},
        {"Event": "Riverton Open", "Site": "https://chess-results.com/tnr1.aspx"},
        {"White": "Amber Heron", "Black": "Slate Otter", "Round": "3"},
        {"Site": STUDY, "White": "Amber Heron", "Black": "Slate Otter", "WhiteElo": "1612"},
        {"Site": "Chess.com", "Link": RELAY, "TimeControl": "40/7200:1800+30"} | SCORESHEET,
        {"Event": "Chess.com Open", "Site": "Chess.com", "TimeControl": "5400+30"} | SCORESHEET,
        {"Event": "FIDE Chess.com Grand Swiss", "Site": "Riga LAT"} | SCORESHEET,
        {"Site": "Gaborone BOT"} | SCORESHEET,
        {"Site": "Riverton Int. Congress"},
        {"WhiteFideId": "400041"},
        {"TimeControl": "G/45;d5"},
        {"TimeControl": "90+30"},
        SCORESHEET,
    ],
    ids=str,
)
def test_over_the_board(tags):
    found = game(tags)
    assert (found.over_the_board, found.site) == (True, None)
    assert read_game(write_pgn(found)).over_the_board


@pytest.mark.parametrize(
    ("tags", "site"),
    [
        ({}, None),
        *(
            ({"Site": site}, None)
            for site in (
                *("ChessKid.com", "Internet Chess Club", "FICS freechess.org", "Playchess.com"),
                *("Chess Titans", "SparkChess", "DESKTOP-4F2", "Ambers-iMac.local", "Tornelo INT"),
            )
        ),
        ({"Event": "Open Sicilian: Chapter 1", "Site": STUDY}, None),
        ({"Event": "Online Olympiad", "Site": "Riverton"} | SCORESHEET, None),
        ({"Event": "Club night", "Site": "Riverton", "Black": "Stockfish 17"}, None),
        ({"Site": "Riverton", "TimeControl": "3 days"}, None),
        ({"Event": "Rated Blitz tournament"}, None),
        ({"Event": "U1700 Blitz Arena", "WhiteRatingDiff": "+5"}, None),
        ({"Event": "Rated game, 3m + 0s", "Site": "Main Playing Hall"}, None),
        ({"Event": "Blitz 5m", "White": "Heron, Amber", "Black": "Fritz 17"}, None),
        ({"Event": "Riverton Masters", "Site": "Tornelo INT"} | SCORESHEET, None),
        ({"Event": "Chess.com Club League", "Site": "?"} | SCORESHEET, None),
        ({"Site": "Chess.com", "Link": RELAY, "TimeControl": "600+2"} | SCORESHEET, "chesscom"),
        ({"Site": "Chess.com", "TimeControl": "5400+30"}, "chesscom"),
        ({"Event": "Rated blitz game", "Site": "?", "UTCTime": "10:00:00"}, "lichess"),
        ({"Event": "Riverton Club Open Arena", "Site": LICHESS_GAME}, "lichess"),
        ({"Event": "Live Chess", "Site": "?"}, "chesscom"),
        ({"Event": "Live Chess", "Site": "Chess.com", "Link": LIBRARY}, "chesscom"),
        ({"Event": "Club Championship", "Site": "Chess.com", "Round": "3"}, "chesscom"),
        ({"Event": "Titled Tuesday", "Site": "chess.com INT"} | SCORESHEET, "chesscom"),
    ],
    ids=str,
)
def test_not_over_the_board(tags, site):
    found = game(tags)
    assert (found.over_the_board, found.site) == (False, site)


def test_a_tournament_game_is_dated_by_its_play_and_not_by_its_entry_in_a_study():
    dates = {"Date": "2019.03.02", "UTCDate": "2025.04.01"}
    assert game({"Site": STUDY} | dates | SCORESHEET).played_on == date(2019, 3, 2)
    assert game({"Site": LICHESS_GAME} | dates).played_on == date(2025, 4, 1)


@pytest.mark.parametrize(("name", "at_a_board"), [("Heron, Amber", True), ("AmberHeron", False)])
def test_a_game_imported_to_lichess(name, at_a_board):
    players = {"white": {"name": name}, "black": {"name": name}}
    found = game_from_json(lichess_json(rated_game(plies=4), source="import", players=players))
    assert found.over_the_board == at_a_board


@pytest.mark.parametrize(
    "tags",
    [
        {"Site": STUDY},
        {"Site": "?", "Link": "https://www.chess.com/analysis/game/pgn/3kQv8WmZt2/analysis"},
        {"Site": "Chess.com", "Link": LIBRARY},
        {"Site": "https://lichess.org/analysis"},
    ],
    ids=str,
)
def test_moves_entered_on_a_board_need_no_result(tags):
    assert game(tags, "*").result == "*"


@pytest.mark.parametrize(
    "tags",
    [
        {"Site": LICHESS_GAME, "ChapterURL": STUDY},
        {"Site": "Chess.com", "Link": "https://www.chess.com/analysis/game/live/77"},
        {"Event": "Live Chess", "Site": "Chess.com", "Link": LIBRARY},
        {"Event": "Let's Play!", "Site": "?"},
        {"Event": "Rated correspondence game", "UTCTime": "10:00:00"},
    ],
    ids=str,
)
def test_a_sites_game_without_a_result_is_in_progress(tags):
    with pytest.raises(InputError, match="in progress"):
        game(tags, "*")


@pytest.mark.parametrize(
    ("termination", "ending"),
    [
        ("Time forfeit", "time"),
        *(
            (f"AmberHeron {words}", "time")
            for words in (
                *("won on time", "ha ganado por tiempo", "a gagné au temps", "won op tijd"),
                *("gewann durch Zeitüberschreitung", "venceu por tempo", "выиграл по времени"),
                *("wygrał na czas", "süre ile kazandı", "超时获胜", "ha vinto per tempo"),
            )
        ),
        ("AmberHeron won - game abandoned", "abandoned"),
        ("AmberHeron ha ganado - partida abandonada", "abandoned"),
        ("AmberHeron a gagné par abandon", "normal"),
        ("AmberHeron ha ganado por abandono", "normal"),
        ("Tempo won by resignation", "normal"),
    ],
)
def test_endings_in_any_language(termination, ending):
    assert game({"Termination": termination}).ending == ending
