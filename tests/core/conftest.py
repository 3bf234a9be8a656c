import csv
from dataclasses import replace

import databases
import numpy as np
import pytest

from clusterlab.document.cluster_names import renamed
from clusterlab.document.document import Document
from clusterlab.geometry.search import point_index
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import read_table

AWKWARD = ['O\'Hara "Jr"; --', "two\nlines", "<script>alert(1)</script>", "=1+1"]


@pytest.fixture(scope="session")
def write_csv():
    def write(path, rows, **dialect):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, **dialect).writerows(rows)
        return path

    return write


@pytest.fixture(scope="session")
def read_csv():
    def read(path, **dialect):
        with path.open(newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file, **dialect))

    return read


@pytest.fixture(scope="session")
def labels_in(read_csv):
    """An exported file's labels, with -2 for a row that has none."""
    return lambda path: [int(row["cluster"] or -2) for row in read_csv(path)]


@pytest.fixture(scope="session")
def opened():
    return lambda path, **options: Document.of_table(read_table(path, ImportOptions(**options)))


@pytest.fixture(scope="session")
def shop(tmp_path_factory, write_csv, opened):
    """Overlapping groups, so that a slip in any step changes labels; with gaps and categories."""
    random = np.random.default_rng(0)
    rows = [
        [
            -99 if row % 31 == 0 else round(random.normal(40, 12), 1),
            "" if row % 17 == 0 else round(random.lognormal(5, 1), 2),
            int(random.poisson(2)),
            "" if row % 23 == 0 else random.choice(["east", "west", "north"]),
            int(random.integers(1, 4)),
        ]
        for row in range(240)
    ]
    path = tmp_path_factory.mktemp("private folder") / "shop.csv"
    write_csv(path, [["Age", "Spend", "Visits", "Zone", "Channel"], *rows])
    document = opened(path, missing_codes=("-99",))
    return document.with_preparation(columns=("Age", "Spend", "Visits")).with_settings(k=4)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory, write_csv, opened):
    """A document and its result, whose columns, categories and clusters have AWKWARD names."""
    random = np.random.default_rng(0)
    groups = np.arange(80) % 4
    points = (random.normal(size=(80, 4)) + 9 * np.eye(4)[groups]).round(2).tolist()
    rows = [[*point, AWKWARD[group]] for point, group in zip(points, groups, strict=True)]
    path = tmp_path_factory.mktemp("awkward") / "it's a & b.csv"
    document = opened(write_csv(path, [[*AWKWARD, "$(exit 1) `x` {0}"], *rows]))
    columns = tuple(document.dataset.source.names)
    document = document.with_preparation(columns=columns).with_settings(k=4)
    result, names = document.run(), ()
    for cluster, text in enumerate(AWKWARD):
        names = renamed(names, result, cluster, text)
    return replace(document, names=names), result


@pytest.fixture(scope="module", params=["tree", "all products", "products in blocks"])
def each_search(request):
    """Every way to search, whatever the size of the points."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(point_index, "products_pay", lambda tree: request.param != "tree")
        patch.setattr(point_index, "_TILE", 96)
        patch.setattr(point_index, "_WORTH_KEEPING", 0)
        if request.param == "products in blocks":
            patch.setattr(point_index, "_MOST_PAIRS", 0)
        yield


@pytest.fixture(scope="session", params=databases.RUN)
def database(request):
    with databases.connected(request.param) as database:
        yield database


@pytest.fixture(scope="session", params=databases.DIALECTS)
def any_database(request):
    """Also the dialects that are only parsed."""
    with databases.connected(request.param) as database:
        yield database
