import numpy as np
import pytest
from PySide6.QtCore import Qt

from clusterlab_gui.panels.results import row_list


@pytest.fixture
def wide(app, tmp_path):
    """Two groups of 15 rows. They differ a little in every column, and most in the last."""
    values = np.random.default_rng(0).normal(size=(30, 300)).round(2)
    values[15:] += 2
    values[15:, -1] += 50
    values[7, 250] = 1.2345
    header = ",".join(f"gene {column}" for column in range(300))
    np.savetxt(tmp_path / "genes.csv", values, "%g", ",", header=header, comments="")
    app.open(tmp_path / "genes.csv")
    return app


def test_the_last_of_many_columns_leads_the_profiles_and_can_be_an_axis(wide):
    wide.set("k", 2)
    page = wide.page("Profiles")
    assert page.view.model().headerData(0, Qt.Orientation.Vertical) == "gene 299"
    assert page.cards.toPlainText().count("; gene 299 ") == 2
    wide.page("Plot")
    bar = wide.window.views.view_bar
    wide.pick(bar.kind, "Columns")
    wide.pick(bar.y_column, "gene 299")
    assert [axis.column for axis in wide.shown.layout.axes] == ["gene 0", "gene 299"]
    wide.tick_column("gene 299")
    assert "299 of 300 columns" in wide.window.method.data.summary.text().replace("\xa0", " ")


def test_a_search_reaches_every_block_of_columns(wide, monkeypatch):
    monkeypatch.setattr(row_list, "_CELLS_A_SEARCH", 1000)
    wide.page("Rows")
    table = wide.window.views.table
    wide.type_in(table.search, "1.2345")
    assert table.order.tolist() == [7]


def test_profiles_follow_another_file_and_keep_their_hint_in_sight(wide, data):
    page = wide.page("Profiles")
    wide.window.workspace.clear_run()
    wide.settle()
    assert "Press Play or Run" in page.view.placeholder
    wide.tab(page.tabs, "Distributions")
    assert "Press Play or Run" in page.view.message
    assert page.view.visibleRegion().contains(page.view.rect().center())
    wide.open(data / "customers.csv")
    assert "Age" in wide.page("Profiles").cards.toPlainText()
