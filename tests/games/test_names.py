import pytest

from games.errors import InputError
from games.names import NameSearch, same_name


@pytest.mark.parametrize("typed", ["Müller, Anna", "MÜLLER,ANNA", "anna muller", "“Anna Müller”"])
def test_one_name_in_any_form(typed):
    assert same_name("Müller, Anna", typed)


@pytest.mark.parametrize(("one", "other"), [("ann_b", "b_ann"), ("Pupil, A", "Pupil, B"), ("", "")])
def test_other_people(one, other):
    assert not same_name(one, other)


def test_a_near_miss_lists_the_likeliest_names_first():
    search = NameSearch("Pupl, Anna")
    for number in range(20):
        assert not search.is_among([f"Rival {number}", "Pupil, Anna" if number == 19 else "?"])
    with pytest.raises(InputError, match=r'It has "Pupil, Anna", "Rival 0", .* and others'):
        search.check_found()
