import pytest

from tests.support.studio import Studio


@pytest.fixture
async def studio(settings, database, scorer, twitch):
    studio = Studio(settings, database, scorer, twitch)
    await studio.serve()
    yield studio
    await studio.close()
