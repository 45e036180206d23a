import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.features.hosting.messages.export import as_text


@pytest.mark.parametrize("separator", ",;\t")
@given(st.text("a1;,\t\n\" =+-@'", min_size=1, max_size=8))
@example("a;=1+1;")
def test_no_cell_is_a_formula_whatever_the_list_separator(separator, name):
    text = io.StringIO()
    csv.writer(text).writerow([1, as_text(name), 2])
    for row in csv.reader(io.StringIO(text.getvalue()), delimiter=separator):
        assert not [cell for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_an_ordinary_name_is_left_alone():
    assert [as_text(each) for each in ("Ann-Marie", "1-2")] == ["Ann-Marie", "'1-2"]
