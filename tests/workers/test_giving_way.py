import threading
from types import SimpleNamespace

from tests.support.samples import rated_game
from workers.engine import Search
from workers.giving_way import SpareEngines, Traffic
from workers.jobs import ScoreJob


def test_it_leaves_an_engine_free_and_waits_for_urgent_jobs():
    asked, traffic = [], Traffic()
    engines = SimpleNamespace(search=lambda _game, chunks, _by: asked.append(chunks) or Search())
    job = threading.Thread(target=SpareEngines(engines, 3, traffic).search, args=(None, "abc", 0))
    with traffic.urgent_job():
        job.start()
        job.join(0.1)
        assert not asked
    job.join()
    assert asked == ["ab", "c"]


def test_a_review_made_behind_its_card_is_the_one_that_a_press_would_get(scorer):
    game = rated_game(3, 6, evals=False)
    pressed = ScoreJob(game=game, card=False, review=True)
    card = scorer.score(ScoreJob(game=game, card=False, moments=False))
    ahead = pressed.model_copy(update={"gives_way": True, "analysed": card.game})
    assert card.game.evals and scorer.run(ahead) == scorer.run(pressed)
    assert ahead.identity() == pressed.identity()
