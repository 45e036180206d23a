"""Rounds from Chess.com and from over the board, beside Lichess's."""

from dataclasses import replace
from datetime import date

import pytest

from bot.core.sites import Sites
from bot.features.duels.service.duel_input import parse_duel_options
from bot.features.pool.rules.stock import TOP_BAND
from bot.features.pool.service import pool
from bot.features.pool.service.chesscom_stocker import ChesscomStocker
from bot.features.rounds.service.round_input import parse_options
from games.errors import InputError
from games.game import Player
from models.scales import convert
from tests.support.pool import stock
from tests.support.samples import rated_game
from tests.support.table import NOW, column, configure, finish, start

ON_CHESSCOM = rated_game(1, rating=812, site="chesscom", lichess_id=None)
AT_THE_CLUB = rated_game(2, rating=1900, site=None, lichess_id=None, over_the_board=True)


def test_a_chosen_site_gives_its_own_games_and_then_converted_ones(database, scorer):
    run = database.run_now
    stock(database, scorer, ON_CHESSCOM, AT_THE_CLUB, rated_game(3), rated_game(4))
    native = finish(run, start(run, site="chesscom"))
    assert (native.scale, native.answer) == ("chesscom", 812)
    configure(run, scale="chesscom")
    converted = finish(run, start(run))
    assert converted.scale == "chesscom"
    assert converted.answer == pytest.approx(convert(1637, "lichess", "chesscom", "blitz"), abs=1)
    assert finish(run, start(run, site="lichess")).answer == 1637
    with pytest.raises(InputError, match="no new game"):
        start(run)
    at_the_club = finish(run, start(run, site="fide"))
    assert (at_the_club.scale, at_the_club.answer) == ("fide", 1900)
    with pytest.raises(InputError, match="no new over-the-board game"):
        start(run, site="fide")


def test_with_no_site_chosen_fetched_chesscom_games_come_last(database, scorer):
    run = database.run_now
    fetched = (replace(rated_game(10 + each), site="chesscom") for each in range(6))
    stock(database, scorer, ON_CHESSCOM, *fetched, rated_game(3), rated_game(4))
    run(lambda db: db.execute("UPDATE pool SET source = 'import' WHERE rating = 812"))
    played = [finish(run, start(run)) for _ in range(4)]
    assert sorted((each.scale, each.answer) for each in played[:3]) == [
        ("chesscom", 812),
        *[("lichess", 1637)] * 2,
    ]
    assert played[3].scale == "chesscom"


def test_an_over_the_board_game_is_on_todays_fide_scale_in_any_server(database, submit):
    run = database.run_now
    configure(run, scale="chesscom")
    submit(1, replace(AT_THE_CLUB, played_on=date(2019, 5, 1)))
    with pytest.raises(InputError, match="no new game"):
        start(run, site="lichess")
    round_ = start(run)
    assert (round_.scale, round_.answer) == ("fide", 1940)


async def test_chesscom_is_stocked_player_by_player(settings, database, sites):
    sites.add_chesscom(ON_CHESSCOM, 1)
    sites.add_chesscom(replace(rated_game(5, rating=900), white=Player("AmberHeron1", 800)), 2)
    sites.add_chesscom(rated_game(6, rating=2500), 3)
    sites.add_chesscom(rated_game(7, 12), 4)
    sites.add_chesscom(rated_game(8), 5, rated=False)
    sites.add_chesscom(rated_game(9), 6)
    sites.closed_members.add("slateotter9")
    queues, added = Sites(settings), []
    stocker = ChesscomStocker(database, queues.chesscom, lambda: added.append(1), lambda: NOW)
    for _ in range(len(sites.archives)):
        await stocker.step()
    queues.close()
    run = database.run_now
    # One game of each player, and none that is short, casual, or by a closed account.
    assert column(run, "SELECT rating FROM pool ORDER BY rating") in ([812, 2500], [862, 2500])
    assert len(added) == 2 and set(column(run, "SELECT scale FROM pool")) == {"chesscom"}
    lacking = [
        run(pool.shortfall, NOW, site)["blitz", TOP_BAND] for site in ("chesscom", "lichess")
    ]
    assert lacking == [3, 4]


def test_a_site_as_people_type_it():
    typed = ("chess.com", "Chess com", "site: chesscom", "lichess.org", "OTB", "over the board")
    sites = [parse_options(f"blitz {each} 90s").site for each in typed]
    assert sites == ["chesscom"] * 3 + ["lichess"] + ["fide"] * 2


def test_a_duels_terms_as_people_type_them():
    typed = ("", "5", "5 games", "Best of 5 rapid", "bo7", "blitz, best-of 1")
    assert [parse_duel_options(each).rounds for each in typed] == [3, 5, 5, 5, 7, 1]
    for wrong, cause in (("90s", "takes a"), ("best of 16", "1 to 15"), ("now", "“now”")):
        with pytest.raises(InputError, match=cause):
            parse_duel_options(wrong)
