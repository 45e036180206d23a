import gzip
import json
from contextlib import closing

import pytest

from bot.core.storage.database import Database
from bot.features import load_features
from bot.features.pool.store import reports
from tests.support.samples import FIXTURES
from workers.wording.review import move_text, story_text


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_releases_reports_open_with_their_figures_and_a_review(release, tmp_path):
    packed = (FIXTURES / "releases" / f"release-{release}.sqlite3.gz").read_bytes()
    (path := tmp_path / "released.sqlite3").write_bytes(gzip.decompress(packed))
    query = "SELECT id, report FROM pool WHERE report NOT NULL LIMIT 3"
    with closing(Database(path, load_features())) as database:
        rows = database.run_now(lambda db: db.execute(query).fetchall())
        opened = [(json.loads(text), database.run_now(reports.load, entry)) for entry, text in rows]
    assert opened
    for stored, report in opened:
        assert report.ratings.average.guess == stored["ratings"]["average"]["guess"]
        assert report.accuracy.white.accuracy == stored["accuracy"]["white"]["accuracy"]
        assert story_text(report) and report.commentary.moments
        assert all(move_text(report, each.ply) for each in report.commentary.moments)
        if old := stored.get("commentary"):
            assert [each.chance for each in report.commentary.moves] == [
                each["chance"] for each in old["moves"]
            ]
