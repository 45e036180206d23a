import pytest

from bot.core.back_off import BackOff


@pytest.mark.parametrize(("failures", "most"), [(1, 1), (2, 2), (5, 16), (8, 120), (5000, 120)])
def test_pauses_double_up_to_the_longest_and_are_spread(failures, most):
    pauses = {BackOff(1, 120).pause(failures) for _ in range(20)}
    assert len(pauses) > 1
    assert all(most / 2 <= pause <= most for pause in pauses)
