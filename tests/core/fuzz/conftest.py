import io
import json

import numpy as np
import polars as pl
import pytest
from everyday_files import write_everyday_files
from fuzzing import ODD_VALUES
from zip_files import members_of, zipped

from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.labels import labeled_rows


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return write_everyday_files(tmp_path_factory.mktemp("everyday"))


@pytest.fixture
def use_table(tmp_path):
    """Whatever was read must hang together; some are also clustered, exported and saved."""

    def use(example, table):
        assert table.rows > 0
        assert len(set(table.names)) == len(table.names)
        for column in table.columns:
            assert column.name.strip()
            assert len(column.cells) == len(column.gaps) == table.rows
            if column.values is not None:
                assert np.array_equal(~np.isfinite(column.values), column.gaps)
        if example.chance(0.7):
            return
        document = Document.of_table(table).with_settings(k=2)
        save_project(tmp_path / "table.clusterlab", Project(document))
        kept = open_project(tmp_path / "table.clusterlab").document.dataset.source
        assert [own.cells.to_list() for own in kept.columns if own.cells.dtype == pl.String] == [
            own.cells.to_list() for own in table.columns if own.cells.dtype == pl.String
        ]
        with example.may_be_refused():
            rows = labeled_rows(document, document.run())
            assert rows.frame().height == table.rows
            rows.write(tmp_path / example.choice(["out.csv", "out.xlsx", "out.parquet"]))

    return use


@pytest.fixture(scope="session")
def mutated_archive():
    """A project or a student's state, with its record or one of its arrays changed."""

    def mutate(example, content):
        members = members_of(content)
        arrays = [name for name in members if name.endswith(".npy")]
        if arrays and example.chance(0.2):
            name = example.note(example.choice(arrays))
            members[name] = _mutated_array(example, members[name])
        else:
            record = example.mutated(json.loads(members["project.json"]), [*ODD_VALUES, "\ud800"])
            members["project.json"] = json.dumps(record)
        return zipped(members)

    return mutate


def _mutated_array(example, content):
    values = np.load(io.BytesIO(content))
    if values.size and example.chance(0.7):
        odd = [np.nan, np.inf, 1e308, 0, -1] if values.dtype.kind == "f" else [0, 1, -1, -3, 99]
        place = example.choice([example.randrange(values.size), slice(None)])
        values.flat[place] = np.array(example.note(example.choice(odd))).astype(values.dtype)
    else:
        values = example.choice([values[1:], values[:0], values[::-1], values.T, values[None]])
        example.note(values.shape)
    np.save(changed := io.BytesIO(), values)
    return changed.getvalue()
