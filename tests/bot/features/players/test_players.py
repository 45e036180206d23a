"""Linked accounts, and the commands about players on either site."""

import re
from dataclasses import replace
from unittest.mock import AsyncMock

import pytest

from bot.features.accounts.commands.linking import parse_link
from bot.features.players.commands.requests import (
    parse_predict_request,
    parse_profile_request,
    parse_progress_request,
)
from bot.features.players.service.files import games_of
from bot.features.players.service.profiles import Sample, from_games
from bot.features.players.service.progress import track
from bot.features.players.service.surveys import Surveys
from games.errors import InputError, ServiceError
from games.game import Player, TimeControl
from games.pgn.writing import write_pgn
from tests.support.pool import stock
from tests.support.samples import EXAMPLE, rated_game
from workers.jobs import ProfileJob, SurveyJob


@pytest.fixture
def otter(sites):
    """Two people called Otter: one on Chess.com, rated 900, and one on Lichess."""
    sites.users["otter"] = {"username": "Otter", "perfs": {"blitz": {"games": 9, "rating": 2100}}}
    sites.add(rated_game(1, 20, white=Player("Otter", 2100)))
    for seed in (5, 6, 7):
        game = rated_game(seed, moves=EXAMPLE.moves[:20], plies=20, black=Player("Otter", 900))
        link = sites.add_chesscom(game, seed, end_time=1893700000 + seed)
    return link


async def say(club, member, text):
    return (await club.ask(member, text)).content


async def test_looking_someone_up_links_nobody(club, otter):
    for text in ("last chesscom Otter", "last lichess Otter", "last Otter", f"{otter} Otter"):
        reply = await say(club, club.ann, f"!guess {text}")
        assert "Guessed rating" in reply and "/link" in reply
    assert await club.scalar("SELECT count(*) FROM accounts") == 0
    assert "link your own account" in await say(club, club.ann, "!guess last")


async def test_link_then_last_takes_the_newer_site_until_unlinked(club, sites, otter):
    assert "no user called nobody" in await say(club, club.ann, "!link lichess nobody")
    assert "which site" in await say(club, club.ann, "!link otter")
    assert "Otter on Lichess" in await say(club, club.ann, "!link lichess otter")
    linked = await club.ann.slash(club.channel, "link", name="chess.com/member/otter")
    assert "Otter on Chess.com" in linked.response.content
    assert "Otter on Lichess and Otter on Chess.com" in await say(club, club.ann, "!link")
    for text in ("last", "last game", otter, f"{otter} thanks"):
        assert "AmberHeron7" in await say(club, club.ann, f"!guess {text}")
    assert "SlateOtter1" in await say(club, club.ann, "!guess last lichess")
    assert "any speed" in await say(club, club.ann, "!guess last blitz")
    del sites.archives["otter"]
    assert "Only one of your accounts" in await say(club, club.ann, "!guess last")
    assert "Unlinked Otter on Chess.com." in await say(club, club.ann, "!unlink chess.com")
    assert "Unlinked Otter on Lichess." in await say(club, club.ann, "!unlink")
    assert "linked no account" in await say(club, club.ann, "!unlink")


async def test_a_mention_works_wherever_a_name_does(club, otter):
    ann = club.ann.mention
    assert "That member has linked no account" in await say(club, club.bob, f"!profile {ann}")
    await club.ask(club.ann, "!link chesscom otter")
    for text in (f"guess last {ann}", f"guess {otter} {ann}"):
        assert "AmberHeron7" in await say(club, club.bob, f"!{text}")
    assert "3 blitz games on Chess.com" in await say(club, club.bob, f"!profile {ann}")
    assert "Otter: rated 900" in await say(club, club.bob, f"!predict 1000 {ann}")
    assert "no Lichess account" in await say(club, club.bob, f"!profile lichess {ann}")


async def test_a_profile_says_whose_games_it_took(club, otter):
    released = await say(club, club.ann, "!profile otter chesscom")
    assert "Chess.com scale" in released and "last blitz game on Lichess" in released
    assert "site chesscom" in released and "Listed rating: about" in released
    own = await say(club, club.ann, "!profile otter site chesscom")
    assert "3 blitz games on Chess.com" in own and "Listed rating: 900" in own


async def test_odds_between_the_sites_allow_for_their_scales(club, otter):
    async def white_wins(text):
        return int(re.search(r"\d+", await say(club, club.ann, f"!predict {text}"))[0])

    assert await white_wins("chess.com/member/otter lichess.org/@/otter") < 15
    assert 35 < await white_wins("otter 900 site chesscom") < 60
    assert abs(await white_wins("800 900 chesscom") - await white_wins("1280 1380")) <= 1


async def test_progress_gives_the_profiles_level_and_pays_only_for_new_games(club, otter):
    await club.ask(club.ann, "!link chesscom otter")
    profile = await say(club, club.ann, "!profile")
    await club.ann.send(club.channel, "!progress")
    reply = await club.hears("What cost the most")
    assert profile in reply.content and "Listed rating: 900" in profile
    assert "You " in reply.content and "none" not in reply.content.lower()
    assert "For example" in reply.attachments[0].description
    run = club.app.jobs.run = AsyncMock(wraps=club.app.jobs.run)
    assert await say(club, club.ann, "!progress") == reply.content
    assert [call.args[0].kind for call in run.call_args_list] == ["profile"]
    assert "from 2 to 100" in await say(club, club.ann, "!progress 101")
    await club.ann.click(await club.ask(club.ann, "!forget-me"), label="Delete my data")
    assert "link your own" in await say(club, club.ann, "!progress")
    kept = "value LIKE '%otter%' OR key LIKE 'finding %'"
    assert await club.scalar(f"SELECT count(*) FROM cache WHERE {kept}") == 0
    assert await club.scalar("SELECT count(*) FROM surveys") == 0


async def test_kept_games_outlast_a_new_rating_and_a_busy_cache(club, sites, otter):
    await club.ann.send(club.channel, "!progress otter")
    await club.hears("Listed rating: 2100")
    sites.users["otter"]["perfs"]["blitz"]["rating"] = 2108
    await club.app.database.run(lambda db: db.execute("DELETE FROM cache"))
    run = club.app.jobs.run = AsyncMock(wraps=club.app.jobs.run)
    assert "Listed rating: 2108" in await say(club, club.ann, "!progress otter")
    assert [call.args[0].kind for call in run.call_args_list] == ["profile"]


async def test_progress_counts_a_secret_game_and_only_keeps_quiet_about_its_moves(scorer):
    sample = Sample("Otter", "lichess", "blitz", [(rated_game(1, 30), True)] * 2)
    showing = scorer.run(SurveyJob(game=sample.games[0][0], side=True, engine=False)).showing
    surveys = AsyncMock(of=AsyncMock(return_value=replace(showing, highlight=object())))
    profile = scorer.run(ProfileJob(games=sample.games))
    told, secret = [
        await track(sample, profile, surveys, lambda _: None, AsyncMock(return_value=is_secret))
        for is_secret in (False, True)
    ]
    assert told.advice.work_on[0].examples and told.games[0].highlight
    assert secret.advice.work_on == (replace(told.advice.work_on[0], examples=()),)
    assert not any(each.highlight for each in secret.games)


def test_a_file_says_what_it_left_out_and_spells_the_name_its_own_way():
    controls = (TimeControl(180), TimeControl(180), TimeControl(900, 10))
    games = [
        rated_game(seed, 12, white=Player("Pupil, Anna"), time_control=control)
        for seed, control in enumerate(controls)
    ]
    sample = from_games(games, "anna pupil", None, 20)
    assert (sample.name, len(sample.games), sample.left_out) == ("Pupil, Anna", 2, 1)
    assert len(from_games(games, "anna pupil", None, 20, of_one_kind=False).games) == 3


def test_a_pupils_games_are_found_in_a_file_and_count_together_with_or_without_a_time_control():
    def pgn(seed, **changes):
        at_the_club = {"site": None, "clocks": None, "over_the_board": True}
        return write_pgn(
            rated_game(seed, 12, white=Player("Pupil, Anna"), **at_the_club, **changes)
        )

    text = pgn(1, time_control=None) + pgn(2, time_control=TimeControl(5400, 30))
    for asked in (None, "anna pupil"):
        name, games, unread = games_of(text, asked, [], 20)
        assert (len(from_games(games, name, None, 20).games), unread) == (2, 0)
    with pytest.raises(InputError, match="Say whose games"):
        games_of(pgn(1), None, [], 20)
    assert games_of(pgn(1), None, ["slateotter1"], 20)[0] == "SlateOtter1"


async def test_progress_does_not_tell_whose_game_is_in_a_round(club, sites, database, scorer):
    sites.users["otter"] = {"username": "Otter", "perfs": {"blitz": {"games": 9, "rating": 2100}}}
    games = [rated_game(seed, 30, white=Player("Otter", 2100)) for seed in (1, 2)]
    for game in games:
        sites.add(game)
    stock(database, scorer, games[0])
    opening = await club.start_round()
    await club.bob.send(club.channel, "!progress otter")
    assert "their last 2 " in (await club.hears("80% range")).content
    assert "unranked" in (await club.guess(club.bob, opening, 1900)).content


@pytest.mark.parametrize(
    ("parse", "text", "wanted"),
    [
        (parse_profile_request, "otter chesscom", {"user": "otter", "scale": "chesscom"}),
        (parse_profile_request, "chess.com otter", {"user": "otter", "site": "chesscom"}),
        (
            parse_profile_request,
            "otter on chesscom fide",
            {"user": "otter", "site": "chesscom", "scale": "fide"},
        ),
        (parse_profile_request, "scale: lichess rapid", {"scale": "lichess", "speed": "rapid"}),
        (
            parse_progress_request,
            "otter chesscom 50",
            {"user": "otter", "site": "chesscom", "games": 50},
        ),
        (parse_progress_request, "last 30 games @1234", {"user": "@1234", "games": 30}),
        (
            parse_predict_request,
            "a1 vs b2 chesscom rapid",
            {"white": "a1", "black": "b2", "site": "chesscom", "speed": "rapid"},
        ),
        (parse_predict_request, "lichess vs b2", {"white": "lichess", "black": "b2"}),
    ],
)
def test_the_words_of_a_command(parse, text, wanted):
    assert parse(text).model_dump(exclude_defaults=True) == wanted


def test_the_site_of_a_link_may_stand_either_side():
    assert parse_link("otter Chess.com") == parse_link("chesscom otter") == ("chesscom", "otter")


async def test_progress_refuses_a_file_that_holds_a_rounds_game(club, database, scorer):
    game = rated_game(8, 30, white=Player("Otter", 1500))
    stock(database, scorer, game)
    await club.start_round()
    pgn = write_pgn(replace(game, white=Player("a"), black=Player("b"), lichess_id=None)).encode()
    await club.bob.send(club.channel, "!progress a", attachments=[("games.pgn", pgn)])
    assert "80% range" not in (await club.hears("in a round right now")).content


async def test_a_survey_that_the_engine_cut_short_gives_no_drills(scorer):
    outcome = scorer.run(SurveyJob(game=EXAMPLE, side=True, engine=False))
    run = AsyncMock(return_value=outcome.model_copy(update={"is_whole": False}))
    surveys = Surveys(AsyncMock(), AsyncMock(fingerprints=()), run)
    with pytest.raises(ServiceError, match="did not finish"):
        await surveys.for_drills(EXAMPLE, True)
