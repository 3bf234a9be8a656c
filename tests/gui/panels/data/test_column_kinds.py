"""The column list says why a column is left out, and a click takes it back."""

import numpy as np
import polars as pl


def test_bookkeeping_is_unticked_and_can_be_ticked(app, tmp_path):
    random = np.random.default_rng(0)
    columns = {
        "Time taken": random.integers(60, 900, 40),
        "Commute": [f"{minutes}:30" for minutes in random.integers(5, 90, 40)],
        **{name: random.integers(1, 6, 40) for name in ("Price", "Brand", "Service")},
    }
    pl.DataFrame(columns).write_csv(path := tmp_path / "survey.csv")
    app.open(path)
    assert app.document.preparation.columns == ("Commute", "Price", "Brand", "Service")
    assert "minutes" in app.notice
    app.tick_column("Time taken")
    assert app.document.preparation.columns == tuple(columns)
    app.column_menu("Price", "Tick the default columns")
    assert "Time taken" not in app.document.preparation.columns
