import pytest

from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import read_table


@pytest.fixture
def read_file(tmp_path):
    """Save text or bytes under a name, and open that file."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ImportOptions(**options))

    return read


@pytest.fixture(scope="session")
def numbers():
    """A table's columns of values, as plain lists with None for a gap."""

    def of(table):
        return {
            column.name: [None if value != value else value for value in column.values.tolist()]
            for column in table.columns
            if column.values is not None
        }

    return of
