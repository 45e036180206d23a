from hypothesis import given
from hypothesis import strategies as st

from bot.features.rounds.rules.points import points


def test_points():
    assert [points(each) for each in (0, -100, 200, 400)] == [1000, 800, 500, 200]


@given(st.integers(0, 3400))
def test_points_fall_smoothly(error):
    assert 0 <= points(error) - points(error + 1) <= 4
