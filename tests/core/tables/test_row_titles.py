import numpy as np

from clusterlab.tables.reading import read_table, read_text
from clusterlab.tables.row_titles import name_column, row_title
from clusterlab.tables.table import Table


def test_a_name_beats_an_id(data):
    table = read_table(data / "customers.csv")
    assert (name_column(table), row_title(table, 7)) == ("Name", "Account 7")


def test_an_id_keeps_its_zeros():
    table = read_text("ID,x\n" + "".join(f"{row:04},{row**2 % 7}.5\n" for row in range(1, 30)))
    assert row_title(table, 6) == "0007"


def test_a_short_text_beats_a_comment_and_a_gap_gives_the_row_number():
    lines = [f"{'so many words ' * 9}{row},Town {row},{row}.5\n" for row in range(30)]
    table = read_text("Comment,Place,x\n" + "".join(lines) + "none,,1.5\n")
    assert [row_title(table, row) for row in (0, 30)] == ["Town 0", "Row 31"]


def test_plain_numbers_have_no_names():
    table = Table.of_numbers({"x": np.zeros(2000)})
    assert (name_column(table), row_title(table, 1999)) == (None, "Row 2,000")
