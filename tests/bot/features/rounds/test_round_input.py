import pytest

from bot.features.rounds.service.round_input import parse_guess, parse_options
from bot.features.servers.rules.options import Options
from games.errors import InputError


@pytest.mark.parametrize(
    "text", ["1450", " 1,450 ", "1.450", "1 450", "~1450", "1450 Elo", "1.45k", "１４５０"]
)
def test_guesses_as_people_type_them(text):
    assert parse_guess(text) == 1450


@pytest.mark.parametrize("text", ["", "14", "99999", "-1450", "1450.5", "1400-1500", "0k", "9k"])
def test_what_is_no_guess(text):
    with pytest.raises(InputError):
        parse_guess(text)


def test_options_in_any_order():
    assert parse_options("Best of 3, 2 min 1200–1600 BLITZ") == Options(
        "blitz", (1200, 1600), 120, 3
    )
    assert parse_options("speed:rapid 2000+ bo5") == Options("rapid", (2000, 3500), None, 5)
    for wrong in ("blizt", "1500-1510", "bo0", "5s", "blitz rapid"):
        with pytest.raises(InputError):
            parse_options(wrong)
