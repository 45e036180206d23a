"""Retakes the docs' pictures: `python -m scripts.pictures`, where `scripts/test` has run.

The product draws each one. The card and the review are of the bundled example. In the rounds and
the show, the ratings and all who guess them are made up.
"""

import asyncio
import io
import random
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PIL import Image
from playwright.async_api import Page, async_playwright, expect

from bot.core.pictures import Pictures
from bot.core.settings import Settings
from bot.core.storage.database import Database
from bot.features import load_features
from bot.features.rounds.messages import reveal
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import results, rounds
from bot.features.seasons.messages import leaderboards
from bot.features.seasons.service import boards
from games.example import EXAMPLE_PGN
from games.game import Player, TimeControl
from games.pgn import read_game
from tests.support import table
from tests.support.browser import BROWSER
from tests.support.gateway import GUILD
from tests.support.pool import stock
from tests.support.samples import EXAMPLE, ROOT, rated_game
from tests.support.studio import Studio, has_guesses, is_joined
from tests.support.twitch import FakeTwitch
from workers.config import ScorerConfig
from workers.drawing.draw import draw
from workers.jobs import ScoreJob
from workers.pictures import AccuracyPicture, CardPicture, StepPicture
from workers.scoring import Scorer

_ONLINE_EXAMPLE = replace(
    EXAMPLE,
    white=Player("White", 1871),
    black=Player("Black", 1803),
    site="lichess",
    over_the_board=False,
    time_control=TimeControl(300, 0),
    played_on=None,
)
_MEMBERS, _ROUNDS, _VIEWERS = 24, 12, 240
# Stands in for the stream behind the transparent overlay.
_BACKDROP = "#3e4a5b"


def keep(name: str, image: bytes) -> None:
    (ROOT / "docs" / "images" / f"{name}.png").write_bytes(image)
    print(f"docs/images/{name}.png", flush=True)


def card_and_review(scorer: Scorer) -> None:
    game = read_game(EXAMPLE_PGN)
    keep("card", draw(CardPicture(scorer.score(ScoreJob(game=game)))))
    report = scorer.score(ScoreJob(game=game, review=True))
    assert report.commentary
    notes = report.commentary.moves
    ply = next(each.ply for each in report.commentary.moments if notes[each.ply].better)
    keep("step", draw(StepPicture(report, ply)))
    keep("accuracy", draw(AccuracyPicture(report)))


async def reveal_and_leaderboard(database: Database, scorer: Scorer, drawer: Pictures) -> None:
    run, chance = database.run_now, random.Random(1)

    def play(guessers: int) -> Round:
        round_: Round = table.start(run)
        for member in chance.sample(range(1, _MEMBERS + 1), guessers):
            guess = max(400, round(chance.gauss(round_.answer - 60, 140 + 6 * member) / 10) * 10)
            run(rounds.guess, round_.id, member, f"Member {member}", guess, table.NOW)
        table.finish(run, round_)
        return round_

    stock(database, scorer, _ONLINE_EXAMPLE)
    result, report = run(results.result_of, play(_MEMBERS).id)
    keep("reveal", (await reveal.plot(drawer, result, report, None)).content)
    for seed in range(_ROUNDS):
        # The moves are random, so the ratings are set where the model misses by a usual amount.
        guessed = scorer.score(ScoreJob(game=rated_game(seed), engine=False)).ratings
        assert guessed
        rating = round(chance.gauss(guessed.average.guess, 190))
        stock(database, scorer, rated_game(seed, rating=rating))
        play(_MEMBERS * 2 // 3)
    board = run(boards.leaderboard, GUILD, "season", _MEMBERS, table.NOW)
    picture = leaderboards.leaderboard(board, "season", _MEMBERS).picture
    assert picture
    keep("leaderboard", draw(picture))


async def photograph(name: str, page: Page) -> None:
    shot = await page.screenshot(omit_background=True, animations="disabled")
    image, file = Image.open(io.BytesIO(shot)).convert("RGBA"), io.BytesIO()
    backdrop = Image.new("RGBA", image.size, _BACKDROP)
    Image.alpha_composite(backdrop, image).convert("RGB").save(file, "PNG")
    keep(name, file.getvalue())


async def show(studio: Studio, twitch: FakeTwitch) -> None:
    await studio.serve()
    await studio.start(_ONLINE_EXAMPLE, rated_game(1), rated_game(2), engine=True)
    await studio.scene(is_joined)
    chance = random.Random(3)
    await twitch.chat(
        *((n, f"viewer{n}", round(chance.gauss(1650, 190) / 10) * 10) for n in range(_VIEWERS))
    )
    await studio.scene(has_guesses(_VIEWERS))
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=BROWSER)
        overlay = await browser.new_page(viewport={"width": 1280, "height": 720})
        host = await browser.new_page(
            viewport={"width": 390, "height": 700}, device_scale_factor=1.5, is_mobile=True
        )
        for page, url in ((overlay, studio.overlay), (host, studio.host)):
            page.set_default_timeout(120_000)
            await page.goto(url)
        await studio.act("step", 35)
        await studio.act("guess", 1950)
        await expect(host.locator("#save")).to_have_text("Saved")
        await photograph("host", host)
        await studio.act("step", len(EXAMPLE.moves))
        moments = (await studio.reveal(1950))["reveal"]["moments"]
        await expect(overlay.locator(".answer")).to_be_attached()
        await photograph("overlay", overlay)
        moment = max(moments, key=lambda each: each["isTurn"])
        await studio.act("review", moment["ply"])
        await expect(overlay.locator(".sentence")).to_have_text(moment["text"])
        await photograph("overlay-review", overlay)
        await browser.close()


async def retake(folder: Path) -> None:
    expect.set_options(timeout=120_000)
    settings = Settings(guesselo_data=folder, guesselo_fill_pool=False, redis_url=None)
    with (
        closing(Scorer(ScorerConfig())) as scorer,
        closing(Database(settings.database, load_features())) as stage,
    ):
        card_and_review(scorer)
        twitch = await FakeTwitch().start()
        studio = Studio(settings, stage, scorer, twitch)
        try:
            with closing(Database(folder / "club.sqlite3", load_features())) as club:
                await reveal_and_leaderboard(club, scorer, studio.app.pictures)
            await show(studio, twitch)
        finally:
            await studio.close()
            await twitch.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(retake(Path(scratch)))
