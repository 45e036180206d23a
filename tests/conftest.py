from contextlib import closing

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from bot.core.settings import Settings
from bot.core.storage.database import Database
from bot.features import load_features
from tests.support.engines import CuedEngine
from tests.support.gateway import FakeDiscord
from tests.support.processes import NOWHERE, Processes
from tests.support.sites import FakeSites
from tests.support.twitch import FakeTwitch
from workers.config import ScorerConfig
from workers.scoring import Scorer

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_hosts(monkeypatch, tmp_path):
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
    for name, value in (NOWHERE | {"GUESSELO_DATA": str(tmp_path / "data")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def scorer():
    with closing(Scorer(ScorerConfig())) as scorer:
        scorer.warm_up()
        yield scorer


@pytest.fixture
def sites():
    with closing(FakeSites()) as sites:
        yield sites


@pytest.fixture
def settings(sites):
    return Settings(lichess_url=sites.url, chesscom_url=sites.url, guesselo_fill_pool=False)


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "data" / "guesselo.sqlite3", load_features())) as database:
        yield database


@pytest.fixture
def processes(tmp_path, sites, scorer):
    """`scorer` comes first so that the encoder is compiled once, not in every process."""
    with closing(Processes(tmp_path)) as processes:
        processes.env |= {"LICHESS_URL": sites.url, "CHESSCOM_URL": sites.url}
        yield processes


@pytest.fixture
def engine(tmp_path):
    return CuedEngine(tmp_path)


@pytest.fixture
async def gateway():
    discord = await FakeDiscord().start()
    yield discord
    await discord.close()


@pytest.fixture
async def twitch():
    chat = await FakeTwitch().start()
    yield chat
    await chat.close()
