"""NumPy and Arrow files, and dates that Python cannot hold."""

import io

import numpy as np
import polars as pl
import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables.reading import from_frame, read_table
from clusterlab.tables.table import Kind
from clusterlab.tables.write.labeled_rows import LabeledRows
from clusterlab.tables.write.table_writer import write_frame

FRAME = pl.DataFrame({"x": [1.5, None, 4], "y": [2, 9, 3]})


def written(write, *args, **settings):
    write(content := io.BytesIO(), *args, **settings)
    return content.getvalue()


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "f2"])
@pytest.mark.parametrize("order", "CF")
def test_a_matrix(read_file, numbers, dtype, order):
    array = np.array([[1.5, 2], [np.nan, 9], [4, 3]], dtype, order=order)
    for save in (np.save, np.savez_compressed):
        table = read_file(written(save, array))
        assert numbers(table) == {"Column 1": [1.5, None, 4], "Column 2": [2, 9, 3]}


def test_an_array_of_records(read_file):
    array = np.array([("é", (1, 2)), ("bc", (5, 3))], [("name", "U3"), ("at", ">i2", 2)])
    table = read_file(written(np.save, array))
    assert [(column.name, *column.cells) for column in table.columns] == [
        ("name", "é", "bc"),
        ("at 1", 1, 5),
        ("at 2", 2, 3),
    ]


@pytest.mark.parametrize("write", [FRAME.write_ipc, FRAME.write_ipc_stream])
def test_arrow(read_file, numbers, write):
    table = read_file(written(write, compression="lz4"))
    assert numbers(table) == {"x": [1.5, None, 4], "y": [2, 9, 3]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (written(np.save, np.array([{}, 1])), "Python objects"),
        (written(np.save, np.ones((4, 3, 2))), "4 × 3 × 2"),
        (written(np.save, np.ones(4, complex)), "complex128"),
        (written(np.save, np.ones((0, 3))), "no rows"),
        (written(np.save, np.ones((40, 3)))[:-9], "NumPy file is damaged"),
        (written(FRAME.write_ipc)[:-30], "Arrow file is damaged"),
    ],
    ids=range(6),
)
def test_bad_arrays_are_refused_with_the_cause(read_file, content, cause):
    with pytest.raises(Refusal, match=cause):
        read_file(content)


def far_dates():
    frame = pl.DataFrame(
        {
            "day": pl.Series([1, 2, 4_000_000, None]).cast(pl.Date),
            "end": pl.Series([0, 2**63 - 1, 1 - 2**63, None]).cast(pl.Datetime("us", "UTC")),
            "wait": pl.Series([0, 2**62, 5, None]).cast(pl.Duration("ms")),
            "last": pl.Series([1, 2, 2_932_896, None]).cast(pl.Date),
            "x": [1.5, 2, 7, 3],
        }
    )
    entry = pl.struct(key=pl.lit("a"), value="day")
    return frame.with_columns(
        nested=pl.struct("x", days=pl.concat_list("day", "last")),
        fixed=pl.concat_arr("day", "last"),
        map=pl.concat_list(entry).cast(pl.Map(pl.String, pl.Date)),
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_far_dates_can_be_shown_and_exported(read_file, tmp_path, suffix):
    for table in (read_file(written(far_dates().write_parquet)), from_frame(far_dates())):
        shown = {column.name: [column.cells[row] for row in range(4)] for column in table.columns}
        assert shown["day"] == ["1970-01-02", "1970-01-03", "12921-08-18", None]
        assert shown["nested"][2] == {"x": 7, "days": ["12921-08-18", "9999-12-31"]}
        assert (table["day"].kind, table["last"].cells.dtype) == (Kind.DATE, pl.Date)
        assert table.measurements == ("wait", "x")
        write_frame(LabeledRows(table, {}).frame(), out := tmp_path / f"out{suffix}")
        assert read_table(out)["day"].cells[2] == "12921-08-18"
