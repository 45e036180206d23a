"""A show through its routes: what counts, and what each page is told."""

import json
import re
from dataclasses import replace

import aiohttp
import pytest

from bot.features.rounds.service import rounds
from bot.features.shows.pages.tallies import histogram
from bot.features.shows.service.local_shows import GUILD
from tests.support.samples import EXAMPLE, rated_game
from tests.support.studio import has_guesses, has_heard, is_joined
from workers.config import ScorerConfig
from workers.embedded import EmbeddedWorkers

GAMES = [rated_game(7, rating=1737), rated_game(8, rating=1111), rated_game(9, rating=2100)]


def points(rows):
    return [(row["name"], row["points"]) for row in rows]


async def test_no_answer_before_the_reveal_and_the_overlays_key_controls_nothing(studio, twitch):
    await twitch.close()  # The show goes on without Twitch.
    await studio.start(GAMES[0])
    overlay, host = studio.overlay, studio.host
    async with aiohttp.ClientSession() as http:

        async def act(url, action, value=0):
            return (await http.post(f"{url}/{action}", json={"round": 1, "value": value})).status

        as_host = overlay.replace("/overlay/", "/host/")
        assert [await act(url, "step", 5) for url in (overlay, as_host)] == [404, 404]
        for url in (as_host, f"{overlay}x/events"):
            assert (await http.get(url)).status == 404
        for action in ("reveal", "next", "lock", "review", "result", "standings", "dance"):
            assert await act(host, action) == 409
        for action, value in (("step", 999), ("guess", 1600), ("lock", 0)):
            assert await act(host, action, value) == 204
            for url in (overlay, host):
                sent = json.dumps(
                    await studio.scene(url=url) | {"now": 0, "deadline": 0, "chatFrom": 0}
                )
                assert not re.search("1737|1713|1761|Heron|Otter|Qx7m|moments", sent)
                assert "1600" not in sent or url == host
        assert await act(host, "guess", 1700) == 409


async def test_reactions_to_a_reveal_do_not_count_for_the_next_game(studio, twitch):
    await studio.start(*GAMES[:2])
    await studio.scene(is_joined)
    await twitch.chat((1, "Prompt", "1600 Kappa"))
    await studio.scene(has_guesses(1))
    await studio.reveal(1500)
    await twitch.chat((2, "Amazed", "1737!"))
    await studio.scene(has_heard("1737!"))
    await studio.act("next")
    await twitch.chat((3, "Behind", "1737 LUL"))
    await studio.scene(has_heard("1737 LUL"))
    studio.skip()
    await twitch.chat((4, "Guesser", "!guess 1200 easy"))
    await studio.scene(has_heard("!guess 1200 easy"))
    closest = (await studio.reveal(1500))["reveal"]["top"]["twitch"]
    assert [row["name"] for row in closest] == ["Guesser"]


async def test_viewers_keep_a_score_over_one_channels_shows(studio, twitch):
    async def show(game, channel, *guesses):
        joins = twitch.joins
        await studio.start(game, channel=channel)
        await studio.scene(lambda scene: is_joined(scene) and twitch.joins > joins)
        await twitch.chat(*guesses)
        await studio.scene(has_guesses(len(guesses)))
        return (await studio.reveal(1500))["standings"]

    await show(GAMES[0], "streamer", (1, "Ann", 1737), (2, "Bob", 1937))
    elsewhere = await show(GAMES[1], "other", (2, "Bob", 1111))
    assert points(elsewhere["regulars"]) == [("Bob", 1000)]
    second = await show(GAMES[2], "streamer", (1, "Anna", 2500), (2, "Bob", 1900))
    assert points(second["twitch"]) == [("Bob", 500), ("Anna", 200)]
    assert points(second["regulars"]) == [("Anna", 1200), ("Bob", 1000)]

    await studio.app.run(rounds.void, GUILD, 1, studio.app.clock())
    assert points((await studio.scene())["standings"]["regulars"]) == points(second["twitch"])


async def test_a_wrong_channels_guesses_go_when_it_is_corrected(studio, twitch):
    await studio.start(*GAMES[:2], channel="other")
    await studio.scene(is_joined)
    await twitch.chat((1, "Stranger", "1737"))
    await studio.scene(has_guesses(1))
    await studio.reveal(1500)
    await studio.act("next")
    studio.skip()
    await twitch.chat((1, "Stranger", "1111"))
    await studio.scene(has_guesses(1))
    await studio.tune_to("streamer")
    assert "Twitch chat" not in str((await studio.scene(has_guesses(0)))["score"])
    await studio.tune_to("other")  # It was right after all.
    assert ("Twitch chat", 1000) in points((await studio.scene())["score"])
    await studio.tune_to("streamer")
    assert "Stranger" not in str(await studio.reveal(1500))


async def test_the_host_plays_a_moments_lines_on_the_board(studio):
    game = replace(GAMES[0], moves=EXAMPLE.moves[:38], clocks=None, evals=None)
    await studio.start(game, channel=None, engine=True)
    assert await studio.act("why", 0) == "Reveal this round first."
    moments = (await studio.reveal(1500))["reveal"]["moments"]
    moment = next(each for each in moments if len(each["lines"]) == 2)
    for kind, labels in moment["lines"].items():
        board = game.board(moment["ply"])
        for label in labels:
            board.push_san(label.split()[-1])
            await studio.act(kind, moment["ply"])
            assert (await studio.scene(url=studio.overlay))["board"] == board.board_fen()
        assert (board.move_stack[moment["ply"]].uci() == moment["played"]) == (kind == "why")
    await studio.act(kind, moment["ply"])
    assert (await studio.scene())["board"] == game.board(moment["ply"]).board_fen()


async def test_what_only_the_host_is_told(studio):
    await studio.stop_serving()
    studio.app.jobs.workers = EmbeddedWorkers(ScorerConfig(stockfish="missing"), 1)
    await studio.serve()
    await studio.start(GAMES[0], channel=None)
    assert (await studio.scene())["lacksEngine"]
    assert "lacksEngine" not in await studio.scene(url=studio.overlay)
    assert "the limit is 1,024 bytes" in await studio.act("guess", "1" * 2000)


async def test_a_skipped_game_scores_nothing_and_a_show_that_ends_early_has_an_ending(studio):
    await studio.start(*GAMES, channel=None)
    for action, value in (("guess", 1737), ("step", 9), ("flip", 0), ("skip", 0)):
        assert not await studio.act(action, value)
    second = await studio.scene()
    assert (second["position"], second["moves"], second["flipped"]) == (2, [], False)
    assert second["hostGuess"] is None and second["score"] == []
    await studio.reveal(1111)
    assert await studio.act("skip") == "That round is over."
    for action in ("next", "skip"):
        assert not await studio.act(action)
    ending = await studio.scene(url=studio.overlay)
    assert (ending["state"], ending["view"]) == ("ended", "standings")
    assert points(ending["score"])[0] == ("Host", 1000) and "board" not in ending


@pytest.mark.parametrize(
    ("guesses", "answer", "span", "outliers"),
    [
        ([1450, 1500, 1620, 3500], 1550, (1400, 1600), (0, 1)),
        ([100, *range(1300, 1800, 10), 3400], 1550, (1300, 1700), (1, 1)),
        ([1200, 1200, 1250, 2450], 2400, (1200, 2400), (0, 0)),  # No joker: the only one right.
        ([600, 1000, 1500, 2000, 2600], 1550, (600, 2600), (0, 0)),
    ],
)
def test_a_joker_does_not_stretch_the_histogram(guesses, answer, span, outliers):
    bins, *beyond = histogram(guesses, answer)
    assert ((bins[0][0], bins[-1][0]), tuple(beyond)) == (span, outliers)
    assert sum(count for _, count in bins) + sum(beyond) == len(guesses)
