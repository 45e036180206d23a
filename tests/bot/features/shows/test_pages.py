"""The overlay and the host's page, in headless Chromium."""

import asyncio
import os
import re
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from bot.features.shows.pages.director import Director
from bot.features.shows.service import shows
from bot.features.shows.service.local_shows import GUILD
from tests.support.browser import BROWSER
from tests.support.samples import rated_game
from tests.support.studio import is_joined

GAMES = [rated_game(7, rating=1737), rated_game(8, rating=1111)]
# What a browser leaves of each screen, and the least board that will do there.
WINDOWS = {"phone": (390, 664, 320), "sideways": (844, 340, 270), "laptop": (1280, 620, 540)}
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)
pytestmark = pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is installed")


@pytest.fixture
async def pages(studio):
    """The overlay and the host's page of a show of two games."""
    await studio.start(*GAMES)
    await studio.scene(is_joined)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=BROWSER)
        context = await browser.new_context(viewport={"width": 1280, "height": 720})
        context.set_default_timeout(PATIENCE)
        requested, errors = [], []
        context.on("request", lambda request: requested.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        overlay, host = await context.new_page(), await context.new_page()
        await overlay.goto(studio.overlay)
        await host.goto(studio.host)
        await expect(host.locator("#lock")).to_be_enabled()
        yield overlay, host
        await browser.close()
    assert not errors and all(url.startswith("http://127.0.0.1:") for url in requested)


async def photograph(page, name):
    """Set SCREENSHOTS to a folder to keep them."""
    if folder := os.environ.get("SCREENSHOTS"):
        await page.screenshot(
            path=Path(folder) / f"{name}.png", omit_background=True, animations="disabled"
        )


async def outside_the_window(page, selector):
    return await page.locator(selector).evaluate_all(
        """parts => parts.filter((part) => {
            const box = part.getBoundingClientRect();
            return box.x < 0 || box.y < 0 || box.right > innerWidth || box.bottom > innerHeight;
        }).map((part) => part.id || part.className)"""
    )


async def check_it_fits(overlay, host, name):
    assert await outside_the_window(overlay, ".panel") == []
    cut = "names => names.filter((name) => name.scrollWidth > name.clientWidth).length"
    assert await overlay.locator(".name").evaluate_all(cut) == 0
    await photograph(overlay, name)
    for window, (width, height, least_board) in WINDOWS.items():
        await host.set_viewport_size({"width": width, "height": height})
        await photograph(host, f"{name}-{window}")
        assert await outside_the_window(host, "button, input, .board, #status") == []
        assert (await host.locator(".board").bounding_box())["width"] >= least_board


async def test_a_whole_show(studio, pages, twitch):
    overlay, host = pages
    for page in pages:
        await expect(page.locator(".ask")).to_contain_text(
            "Guess the players' average ratingon the Lichess blitz scale"
        )
    for key in ["ArrowRight"] * 6 + ["ArrowLeft"]:
        await host.keyboard.press(key)
    await expect(overlay.locator(".moves span")).to_have_count(5)
    await expect(overlay.locator(".file")).to_have_text(list("abcdefgh"))
    markup = "<img/src=x/onerror=alert(1)>" + "W" * 30
    await twitch.chat(
        *((n, f"viewer{n}", 1100 + n * n % 61 * 4 + n * 13 % 380) for n in range(10, 70)),
        (1, "Early", "900"),
        (1, "Early", "1740 Kappa"),
        (2, markup, "!guess 1734 easy"),
        (3, "Joker", "3500"),
        (4, "Talker", "1500 is too high lol"),
    )
    await expect(overlay.locator(".total")).to_have_text("63")
    await expect(host.locator("#status")).to_contain_text("Talker: 1500 is too high lol")
    await check_it_fits(overlay, host, "playing")

    # The number on screen is the one that counts.
    await host.fill("#guess", "1200")
    await host.keyboard.press("Enter")
    await expect(host.locator("#save")).to_have_text("Saved")
    await host.fill("#guess", "1600")
    await host.click("#lock")
    await expect(host.locator(".prompt")).to_contain_text("Locking in")
    await expect(overlay.locator(".prompt")).to_have_text("Guesses are locked")
    await twitch.chat((6, "Delayed", "1200"))
    await expect(overlay.locator(".total")).to_have_text("64")
    await studio.wait_out_the_delay()
    await twitch.chat((7, "TooLate", "1737"))
    await host.click("#reveal")
    for page in pages:
        await expect(page.locator(".answer")).to_have_text(
            "The players' averageLichess blitz scale1737"
        )
    await expect(overlay.locator(".side")).to_contain_text(["Host1600", "Twitch chat", "The model"])
    await expect(overlay.locator(".tops .place")).to_have_text(["=1", "=1", *[re.compile(".")] * 3])
    names = await overlay.locator(".tops .name").all_text_contents()
    assert set(names[:2]) == {"Early", markup[:40]} and "TooLate" not in names
    assert await overlay.locator("#stage img").count() == 0
    await expect(overlay.locator(".outliers")).to_have_text("1 far higher")
    await check_it_fits(overlay, host, "result")

    reveal = (await studio.scene())["reveal"]
    for moment in reveal["moments"][:2]:
        await host.click("#moment")
        await expect(overlay.locator(".sentence")).to_have_text(moment["text"])
    await expect(overlay.locator(".arrow")).to_have_count(2 if moment["instead"] else 1)
    await expect(overlay.locator(".model-guess b")).to_have_text(
        str(reveal["line"][moment["ply"] - 1])
    )
    await check_it_fits(overlay, host, "review")

    refusals = []
    host.on("response", lambda reply: reply.ok or refusals.append(reply.url))
    await expect(host.locator("#next")).to_be_enabled()
    await host.locator("#next").evaluate("button => { button.click(); button.click(); }")
    await expect(overlay.locator(".heading")).to_contain_text("Game 2 of 2")
    await expect(overlay.locator(".score")).to_contain_text("Host 681")
    await expect(host.locator("#guess")).to_have_value("")
    studio.skip()
    await twitch.chat((1, "Early", "2900"))
    await expect(overlay.locator(".total")).to_have_text("1")
    score = (await studio.reveal(1111))["score"]
    winner = {"Host": "The host", "The model": "The model"}[score[0]["name"]]
    await expect(overlay.locator(".standings")).to_contain_text(f"Final standings{winner} wins")
    await expect(overlay.locator(".podium .name")).to_have_text([side["name"] for side in score])
    await expect(overlay.locator(".viewers .table")).to_contain_text("Best on Twitch1Early1012")
    await check_it_fits(overlay, host, "ending")
    assert not refusals
    assert await overlay.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]


async def test_when_things_go_wrong(studio, pages, twitch, monkeypatch):
    overlay, host = pages
    message, status, stage = host.locator("#message"), host.locator("#status"), "#stage"

    # A mistake stays up through chat and steps, until it is dealt with.
    await host.fill("#guess", "16000")
    await host.click("#lock")
    await expect(message).to_contain_text("A guess is one rating")
    await twitch.chat((1, "Ann", "1500"))
    await host.locator("body").dispatch_event("keydown", {"key": "F"})  # With Caps Lock.
    await host.click("#play")
    await expect(host.locator(".total")).to_have_text("1")
    await expect(overlay.locator(".moves span").nth(1)).to_be_attached()
    await host.click("#play")
    await expect(overlay.locator(".file")).to_have_text(list("hgfedcba"))
    await expect(message).to_contain_text("A guess is one rating")
    await host.set_viewport_size({"width": 390, "height": 664})
    await photograph(host, "mistake")
    await host.fill("#guess", "1600")
    await host.click("#save")
    await expect(message).to_be_hidden()

    await expect(status).to_have_text(re.compile("#streamer joined.*Ann: 1500"))
    await twitch.close()
    await expect(status).to_have_text(re.compile("#streamer not joined: Twitch cannot.*Ann: 1500"))
    await expect(overlay.locator(".ask")).not_to_contain_text("in chat")
    await twitch.start()
    await expect(overlay.locator(".ask")).to_contain_text("in chat")
    await studio.tune_to("streemer")
    await expect(status).to_have_text("#streemer not joined. If this lasts, check its spelling.")
    await studio.tune_to("streamer")

    await studio.stop_serving()
    await expect(overlay.locator(stage)).to_have_css("opacity", "0")
    await expect(status).to_contain_text("Not connected")
    await host.click("#flip")
    await expect(message).to_contain_text("did not reach")
    studio.app.part(Director).is_getting_ready = True
    await studio.serve()
    await expect(overlay.locator(stage)).to_have_text("Guess the EloStarting soon")
    await expect(status).to_contain_text("Getting the first game ready")
    await expect(message).to_be_hidden()
    studio.app.part(Director).be_ready()
    with monkeypatch.context() as frozen:  # The connection stays open, and nothing comes.
        frozen.setattr(studio.app.part(Director), "scene", lambda *_, **__: asyncio.Event().wait())
        await expect(overlay.locator(stage)).to_have_css("opacity", "0")
    await expect(overlay.locator(stage)).to_have_css("opacity", "1")
    await expect(status).to_contain_text("#streamer joined")

    host.on("dialog", lambda dialog: dialog.accept())
    await host.click("#skip")
    await expect(overlay.locator(".heading")).to_contain_text("Game 2 of 2")
    studio.skip()
    await twitch.chat((1, "Ann", "1111"))
    await expect(overlay.locator(".total")).to_have_text("1")
    await studio.reveal(1111)
    await expect(overlay.locator(".side .points").first).to_have_text("Tie +1000")
    await expect(overlay.locator(".verdict")).to_have_text(re.compile("host.* tie$"))

    # A second show, ended by its host before any game is revealed, leaves the stream clear.
    await studio.start(rated_game(9))
    await expect(overlay.locator(".heading")).to_contain_text("Game 1 of 1")
    await host.click("#end")
    await expect(overlay.locator(stage)).to_have_css("opacity", "0")
    await studio.start(rated_game(10))
    await studio.reveal(1500)
    await expect(overlay.locator(".viewers")).to_have_text("Over all shows1Ann1000")
    await expect(overlay.locator(stage)).to_have_css("opacity", "1")

    await studio.app.run(shows.replace_keys, GUILD)
    await expect(overlay.locator(stage)).to_have_css("opacity", "0")
    await expect(status).to_have_text("This link has been replaced. Open the new one.")
    assert (await overlay.reload()).status == 404
    await expect(overlay.locator("body")).to_have_text("")
