"""`guesselo show FILE` in headless Chromium, with a loopback Twitch."""

import json
import os
import re
import shutil
from pathlib import Path

import aiohttp
import pytest
from playwright.async_api import async_playwright, expect

from bot.show.twitch import guess_in
from games.pgn.writing import write_pgn
from tests.support.processes import GUESSELO, free_port, until
from tests.support.samples import rated_game

_CANDIDATES = (
    "chromium",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
BROWSER = next(filter(None, map(shutil.which, _CANDIDATES)), None)
GAMES = [rated_game(7, rating=1737), rated_game(8, rating=1111)]
expect.set_options(timeout=30_000)


@pytest.fixture
def start_show(processes, twitch):
    (processes.folder / "games.pgn").write_text("".join(map(write_pgn, GAMES)))
    command = (
        "show",
        "games.pgn",
        "--twitch",
        "Streamer",
        "--delay",
        "3",
        "--port",
        str(free_port()),
    )

    async def start():
        show = await processes.start(GUESSELO, *command, TWITCH_URL=twitch.url).says("/host/")
        return show, *re.findall(r"http://127\S+", show.output)

    return start


async def photograph(page, name):
    """Set SCREENSHOTS to a folder to keep them."""
    if folder := os.environ.get("SCREENSHOTS"):
        await page.screenshot(
            path=Path(folder) / f"{name}.png", omit_background=True, animations="disabled"
        )


@pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is installed")
async def test_a_whole_show(start_show, twitch):
    show, overlay_url, host_url = await start_show()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=BROWSER)
        context = await browser.new_context(viewport={"width": 1920, "height": 1080})
        requested, errors = [], []
        context.on("request", lambda request: requested.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        overlay, host = await context.new_page(), await context.new_page()
        await overlay.goto(overlay_url)
        await host.goto(host_url)
        await expect(host.locator("#lock")).to_be_enabled()
        for key in ["ArrowRight"] * 22 + ["ArrowLeft"]:
            await host.keyboard.press(key)
        await expect(overlay.locator(".moves span").last).to_contain_text("11. ")

        await until(lambda: twitch.joins)
        markup = "<img/src=x/onerror=alert(1)>" + "W" * 30
        await twitch.chat(
            (1, "Early", "900"), (2, markup, "!guess 1738"), (3, "Talker", "1500 is too high lol")
        )
        await twitch.chat(
            *((n, f"viewer{n}", 1100 + n * n % 61 * 7 + n * 13 % 500) for n in range(10, 70))
        )
        await twitch.send("PING :tmi.twitch.tv", ":tmi.twitch.tv RECONNECT")
        await until(lambda: twitch.joins == 2 and "PONG :tmi.twitch.tv" in twitch.heard)
        await twitch.chat((1, "Early", "1737"), (4, "Fourth", "2100"))
        await expect(overlay.locator(".total")).to_have_text("63")
        await photograph(overlay, "playing")

        show.kill()
        await expect(host.locator("#message")).to_contain_text("Not connected")
        show, *same_links = await start_show()
        assert same_links == [overlay_url, host_url]
        await until(lambda: twitch.joins == 3)
        await twitch.chat((5, "AfterRestart", "1300"))
        await expect(overlay.locator(".total")).to_have_text("64")
        await expect(host.locator(".total")).to_have_text("64")

        await host.click("#lock")
        await expect(host.locator("#message")).to_have_text("Make your own guess first.")
        await host.fill("#guess", "1600")
        await host.keyboard.press("Enter")
        await host.click("#lock")
        await expect(host.locator(".prompt")).to_contain_text("Locking in")
        await expect(overlay.locator(".prompt")).to_have_text("Guesses are locked")
        await twitch.chat((6, "Delayed", "1200"))
        await expect(overlay.locator(".total")).to_have_text("65")
        await expect(host.locator(".prompt")).to_have_text("Guesses are locked")
        await twitch.chat((7, "TooLate", "1737"))
        await photograph(host, "host")
        await host.click("#reveal")
        await expect(overlay.locator(".answer b")).to_have_text("1737")
        await overlay.reload()
        await expect(overlay.locator(".row .name").nth(0)).to_have_text("Early")
        await expect(overlay.locator(".row .name").nth(1)).to_have_text(markup[:40])
        await expect(overlay.locator(".side")).to_contain_text(
            ["Host1600", "Twitch chat", "The model"]
        )
        await expect(overlay.locator("#stage")).not_to_contain_text("TooLate")
        assert await overlay.locator("#stage img").count() == 0
        assert (await overlay.locator(".score").bounding_box())["y"] < 1020
        await photograph(overlay, "reveal")

        await host.click("#next")
        await expect(overlay.locator(".heading")).to_contain_text("Game 2 of 2")
        await expect(overlay.locator(".score")).to_contain_text("Host 681")
        await browser.close()
    assert not errors and all(url.startswith("http://127.0.0.1:") for url in requested)


async def test_no_answer_before_the_reveal_and_the_overlays_key_controls_nothing(
    start_show, twitch
):
    await twitch.close()  # The show goes on without Twitch.
    _, overlay, host = await start_show()
    async with aiohttp.ClientSession() as http:

        async def scene(url):
            async with http.get(f"{url}/events") as events:
                return json.loads((await events.content.readline()).removeprefix(b"data: "))

        async def act(url, action, value=0):
            return (await http.post(f"{url}/{action}", json={"round": 1, "value": value})).status

        as_host = overlay.replace("/overlay/", "/host/")
        assert [await act(url, "step", 5) for url in (overlay, as_host)] == [404, 404]
        assert (
            (await http.get(as_host)).status == (await http.get(f"{overlay}x/events")).status == 404
        )
        assert [await act(host, action) for action in ("reveal", "next", "lock")] == [409] * 3
        for action, value in (("step", 999), ("guess", 1600), ("lock", 0)):
            assert await act(host, action, value) == 204
            for url in (overlay, host):
                sent = json.dumps(await scene(url) | {"now": 0, "deadline": 0})
                assert not re.search("1737|1713|1761|Heron|Otter|Qx7m", sent)
                assert "1600" not in sent or url == host
        assert await act(host, "guess", 1700) == 409


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("1450", 1450),
        ("!GUESS 1,450", 1450),
        ("1450 \U000e0000", 1450),
        ("gg", None),
        ("he is 1450", None),
        ("69", None),
    ],
)
def test_what_counts_as_a_guess_in_chat(text, guess):
    found = guess_in("user-id=1", "viewer", text)
    assert (found and found.guess) == guess
