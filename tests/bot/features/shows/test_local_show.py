"""`guesselo show`: where its games come from, and what outlasts a run."""

import asyncio
import io
import re
import socket
from contextlib import asynccontextmanager, closing
from dataclasses import replace

import pytest

from bot.core.storage.database import Database
from bot.features import load_features
from bot.features.rounds.rules.guesses import Guess
from bot.features.shows.service import local_shows, shows
from bot.features.shows.terminal.local_show import Request, _show_to_open, run_show
from bot.features.shows.terminal.sources import Source, choose_games, identity, sources_from
from games.errors import InputError
from games.game import Player
from games.pgn.writing import write_pgn
from tests.support.processes import GUESSELO, free_port, until
from tests.support.samples import lichess_json, rated_game
from tests.support.studio import Remote, has_guesses, is_joined
from workers.jobs import ScoreJob

GAME = rated_game(7, rating=1737)


def remote_from(output):
    return Remote(*re.findall(r"http://127\S+", output))


async def test_a_show_outlasts_a_crash_and_a_restart_that_fails(processes, twitch):
    (processes.folder / "games.pgn").write_text(write_pgn(GAME))
    command = (GUESSELO, "show", "games.pgn", "--twitch", "Streamer", "--port", str(free_port()))
    first = await processes.start(*command, TWITCH_URL=twitch.url).says("/host/")
    remote = remote_from(first.output)
    await remote.scene(is_joined)
    await twitch.chat((1, "Ann", "1500"))
    await remote.scene(has_guesses(1))
    for action, value in (("step", 9), ("flip", 0), ("guess", 1600)):
        await remote.act(action, value)

    rival = processes.start(*command, "--restart")
    assert await rival.ended() == 2 and "already running" in rival.output
    first.kill()
    again = await processes.start(*command, "--restart", TWITCH_URL=twitch.url).says("/host/")
    scene = await remote.scene(has_guesses(1))
    assert "Resuming" in again.output
    assert (len(scene["moves"]), scene["flipped"], scene["hostGuess"]) == (9, True, 1600)


async def test_results_links_and_viewers_totals_outlast_a_show(
    settings, scorer, sites, twitch, tmp_path, capsys
):
    (tmp_path / "games.pgn").write_text(write_pgn(GAME))
    sites.arenas["Arena123"] = [lichess_json(rated_game(8, rating=1111))]
    settings = settings.model_copy(update={"twitch_url": twitch.url, "guesselo_cores": 1})
    file = Request([Source("file", "games.pgn")], twitch="streamer", port=free_port())
    arena = replace(file, sources=[Source("arena", "Arena123")])

    @asynccontextmanager
    async def on_air(request):
        running, said = asyncio.create_task(run_show(settings, request)), []

        def has_links():
            said.append(capsys.readouterr().out)
            return "/host/" in said[-1] or (running.done() and running.result())

        await until(has_links, 180)
        try:
            yield remote_from(said[-1]), "".join(said)
        finally:
            running.cancel()
            await asyncio.wait([running])

    async def play(remote, guess):
        await remote.scene(is_joined)
        await twitch.chat((1, "Ann", guess))
        await remote.scene(has_guesses(1))
        return [row["points"] for row in (await remote.reveal(1537))["standings"]["regulars"]]

    async with on_air(file) as (first, _):
        assert await play(first, 1737) == [1000]
        await first.act("review", 5)
    async with on_air(arena) as (second, said):
        assert (second.overlay, second.host) == (first.overlay, first.host)
        assert not re.search("1111|1087|1135", re.sub(r"http\S+", "", said))
        assert await play(second, 1311) == [1500]

    with pytest.raises(InputError, match="1 because it was in an earlier show"):
        await run_show(settings, replace(arena, restart=True))
    with socket.create_server(("127.0.0.1", file.port)), pytest.raises(InputError, match="port"):
        await run_show(settings, replace(file, restart=True))
    async with on_air(file) as (_, said):
        assert re.search("This show has finished: Twitch chat 1000.*Host 500", said)
        ending = await first.scene()
        assert ending["view"] == "standings"
        assert not ending["live"] and ending["standings"]["regulars"][0]["points"] == 1500

    async with on_air(replace(file, restart=True)) as (restarted, _):
        assert (restarted.overlay, restarted.host) == (first.overlay, first.host)
        assert (await restarted.scene())["score"] == []
        assert await play(restarted, 2137) == [1700]


@pytest.mark.parametrize("is_edited", [False, True])
def test_an_unfinished_show_is_discarded_only_when_confirmed(
    settings, scorer, tmp_path, monkeypatch, is_edited
):
    (tmp_path / "games.pgn").write_text(write_pgn(GAME))
    request = Request([Source("file", "games.pgn")], restart=not is_edited)
    bookmark = tmp_path / "show.last"
    first, _ = _show_to_open(request, bookmark)
    bookmark.write_text(first.name)
    if is_edited:
        (tmp_path / "games.pgn").write_text(write_pgn(GAME) + write_pgn(rated_game(8)))

    def resumes(typed, is_terminal=True):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setattr("sys.stdin.isatty", lambda: is_terminal)
        return _show_to_open(request, bookmark) == (first, False)

    report = scorer.score(ScoreJob(game=GAME, engine=False, card=False))
    with closing(Database(first, load_features())) as database:
        database.run_now(local_shows.start, [GAME], report, 0)
        database.run_now(local_shows.go_on_air, "streamer", 0)
        assert not resumes("")
        database.run_now(
            shows.guess_from_chat, "streamer", 1, [(1, Guess("twitch", 1, "Ann", 1500))]
        )
    assert resumes("\n") and resumes("y\n", is_terminal=False) and not resumes("y\n")


def test_several_accounts_take_turns_with_games_that_are_fit(settings, sites):
    sites.users["ann"] = {"username": "Ann"}
    for seed in range(1, 5):
        sites.add(rated_game(seed, white=Player("Ann", 1200)))
        sites.add_chesscom(rated_game(10 + seed, black=Player("Bob", 900)), seed)
    sites.add(rated_game(5, plies=12, white=Player("Ann", 1200)))
    sources = sources_from(["https://www.chess.com/member/Bob"], [], ["@Ann", "ann"], [])
    played = {rated_game(1).fingerprint}
    games, tally = choose_games(settings, sources, None, played)
    assert [game.site for game in games] == ["chesscom", "lichess"] * 2 + ["chesscom"]
    assert tally.skipped == {"it is shorter than 15 moves": 1, "it was in an earlier show": 1}
    assert identity(sources) == identity(sources[::-1]) != identity(sources[:1])


def test_a_files_games_keep_their_order(settings, tmp_path):
    games = [rated_game(seed, rating=2500 - 400 * seed) for seed in (1, 2, 1, 3, 4)]
    (tmp_path / "games.pgn").write_text("".join(map(write_pgn, games)))
    chosen, tally = choose_games(settings, sources_from(["games.pgn"], [], [], []), 3, set())
    assert [game.white.name[-1] for game in chosen] == ["1", "2", "3"]
    assert str(tally) == "Added 3 games. Skipped 1 because it is there twice."


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ([], "Say where the games come from"),
        (["DrNykterstein"], "use --lichess or --chesscom"),
        (["https://lichess.org/Qx7m0001"], "a Lichess arena or to a player's profile"),
        (["lichess.org/tournament/Arena404"], "Lichess has no arena Arena404"),
        (["lichess.org/@/nobody"], "Lichess has no user called nobody"),
    ],
)
def test_a_source_that_gives_no_games_says_why(settings, given, reason):
    with pytest.raises(InputError, match=reason):
        choose_games(settings, sources_from(given, [], [], []), None, set())
