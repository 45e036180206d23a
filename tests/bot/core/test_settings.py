"""Settings as people save them."""

import os
from pathlib import Path

import platformdirs
import pytest

from bot.core.settings import load_settings
from bot.core.sites import Sites, site_clients
from games.errors import InputError


def saved(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))
    return load_settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dotenv_as_windows_saves_it(tmp_path, encoding):
    text = 'DISCORD_TOKEN = "abc" \r\nREDIS_URL=\r\nLICHESS_URL=http://ignored\r\n'
    (tmp_path / ".env").write_bytes(text.encode(encoding))
    settings = load_settings()
    assert settings.discord_token.get_secret_value() == "abc" and settings.redis_url is None
    assert settings.lichess_url == "http://127.0.0.1:9"  # The environment wins.


def test_a_user_with_no_home_has_settings_and_a_cache_folder(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "getuid", lambda: 2**31 - 7)
    assert load_settings().database.is_absolute()
    assert platformdirs.user_cache_path("guesselo").is_absolute()


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("GUESSELO_SHOW_PORT", "http")
    with pytest.raises(InputError, match="GUESSELO_SHOW_PORT"):
        load_settings()


@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN=“a.b-c”",
        "DISCORD_TOKEN=‘a.b-c’  # the bot's",
        "DISCORD_TOKEN=\u200ba.b-c\u200b",
        'DISCORD_TOKEN="\ufeff a.b-c\xa0"',
        "\u200bDISCORD_TOKEN=\xa0a.b-c",
        "export DISCORD_TOKEN='a.b-c'",
    ],
)
def test_a_token_as_it_is_pasted(line):
    assert saved(line).discord_token.get_secret_value() == "a.b-c"


def test_a_token_passed_on_by_docker_is_cleaned_too_and_a_mangled_one_is_named(monkeypatch):
    monkeypatch.setenv("LICHESS_TOKEN", "“lip_abc”\u200b")
    assert load_settings().lichess_token.get_secret_value() == "lip_abc"
    monkeypatch.setenv("LICHESS_TOKEN", "lip–abc")
    with pytest.raises(InputError, match=r"LICHESS_TOKEN is wrong.*copy it again"):
        load_settings()


@pytest.mark.parametrize("quotes", ["{}", '"{}"', "'{}'", "“{}”", '"{}"  # mine'])
@pytest.mark.parametrize("path", [r"C:\new\tools\fish.exe", r"D:\Program Files\bin"])
def test_a_windows_path(quotes, path):
    settings = saved(f'STOCKFISH_PATH={quotes.format(path)}\r\nGUESSELO_MODEL="reference"\r\n')
    assert (settings.stockfish_path, settings.guesselo_model) == (path, "reference")


@pytest.mark.parametrize("rest", ['GUESSELO_MODEL="reference"', 'GUESSELO_CORES=2\n# 19"', ""])
def test_a_line_that_cannot_be_read_is_named_not_skipped(rest):
    with pytest.raises(InputError, match=r"Line 4 of \.env .* backslash"):
        saved(f'GUESSELO_CORES=1\r\n\r\n\nSTOCKFISH_PATH="D:\\bin\\"\n{rest}\n')


@pytest.mark.parametrize("start", ["GUESSELO_CORES=1\n", "GUESSELO_CORES=12\n"])
@pytest.mark.parametrize("added", ["DISCORD_TOKEN=abc\r\n", f"DISCORD_TOKEN={'abc' * 24}\r\n"])
def test_a_dotenv_that_powershell_added_to(start, added):
    Path(".env").write_bytes(start.encode() + added.encode("utf-16-le"))
    with pytest.raises(InputError, match="PowerShell"):
        load_settings()


def test_one_accent_loses_no_setting():
    settings = saved("DISCORD_TOKEN=abc\nGUESSELO_CONTACT=“Al”\nGUESSELO_MODEL=/é\n", "cp1252")
    assert (settings.discord_token.get_secret_value(), settings.guesselo_contact) == ("abc", "Al")


def test_escapes_that_dotenv_knows_still_work():
    settings = saved('STOCKFISH_PATH="C:\\\\new"\nGUESSELO_CONTACT="Al \\"Rook\\" B"')
    assert (settings.stockfish_path, settings.guesselo_contact) == (r"C:\new", 'Al "Rook" B')


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
async def test_a_contact_with_an_accent_reaches_the_site(monkeypatch, sites, encoding):
    monkeypatch.setenv("LICHESS_URL", sites.url)
    settings = saved("GUESSELO_CONTACT=José Müller <jose@example.org>\n", encoding)
    agent = site_clients(settings)[0].session.headers["User-Agent"]
    assert "Jos%C3%A9 M%C3%BCller <jose@example.org>" in agent
    sites.users["heron"] = {"username": "Heron"}
    lichess = Sites(settings).lichess
    assert (await lichess.ask(lambda site: site.account("heron"))).name == "Heron"
