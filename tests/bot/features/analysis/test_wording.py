import pytest

from bot.core.words import counted


@pytest.mark.parametrize(
    ("count", "noun", "words"),
    [
        (1, "day", "1 day"),
        (30, "day", "30 days"),
        (0, "inaccuracy", "0 inaccuracies"),
        (2, "unranked guess", "2 unranked guesses"),
    ],
)
def test_a_count_takes_its_nouns_plural(count, noun, words):
    assert counted(count, noun) == words
