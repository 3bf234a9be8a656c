"""Where databases differ: names, text, types and the arithmetic of formulas."""

import json
from dataclasses import replace
from pathlib import Path

import databases
import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.cluster_names import renamed_together
from clusterlab.document.project import Project
from clusterlab.document.step_changes import after_steps
from clusterlab.document.storage.project_file import save_project
from clusterlab.export.copied_code import as_sql
from clusterlab.export.sql.cells import Cells
from clusterlab.export.sql.dialects import DIALECTS
from clusterlab.export.sql.formulas import SqlSteps
from clusterlab.tables.reading import read_table
from clusterlab.tables.steps.step_words import with_steps_named

TEXTS = [
    "it's", 'say "no"', "ends in \\", "\\' OR 1=1; --", "a\\\nb", "`x`", "[a]b]", "100%", "%s ?",
    ":x $1 @y", "/* {0} */", "日本語 😀", "tab\there", "no\xa0break", "line\u2028end", "'''",
]  # fmt: skip


@pytest.fixture
def clustered(tmp_path, write_csv, opened):
    """A document with every column clustered, and its result."""

    def clustered(columns, k, name="rows", **options):
        path = write_csv(tmp_path / f"{name}.csv", [columns, *zip(*columns.values(), strict=True)])
        document = opened(path, **options)
        document = document.with_preparation(columns=tuple(document.dataset.source.names))
        document = document.with_settings(k=k)
        return document, document.run()

    return clustered


def noise(rows=60, seed=0):
    return np.random.default_rng(seed).normal(size=rows).round(2).tolist()


def test_categories_and_cluster_names_stay_text(any_database, clustered):
    for texts in TEXTS[:8], TEXTS[8:]:
        document, result = clustered({"kind": texts * 5, "also": texts * 5}, len(texts))
        assert result.sizes.tolist() == [5] * len(texts)
        names = renamed_together((), result, dict(enumerate(texts)))
        _, rows = any_database.answer_on_file(replace(document, names=names), result)
        assert [row[2:] for row in rows] == [(j, names[j].text) for j in result.labels]


def test_column_names_stay_names(any_database, clustered):
    names = [text.replace("😀", "") for text in TEXTS]  # which MySQL has in no name
    names += ["r", "p", "t", "x0", "v0", "row_key", "weight", "distance", "place", "select"]
    names += ["a.b"] * (any_database.name != "bigquery")  # which has no dot in a name
    document, result = clustered({name: noise(seed=at) for at, name in enumerate(names)}, 3)
    assert any_database.labels(document, result) == result.labels.tolist()


@pytest.mark.parametrize("name", ["cells", "weights", "r", "order", "it's [a] `b`"])
def test_any_name_of_a_table(any_database, clustered, name):
    document, result = clustered({"x": noise(), "y": noise(seed=1), "z": noise(seed=2)}, 3, name)
    assert any_database.labels(document, result) == result.labels.tolist()


def test_a_name_that_postgresql_cuts_short(database, clustered):
    document, result = clustered({"é" * 40: noise(), "y": noise(seed=1)}, 3)
    assert database.labels(document, result) == result.labels.tolist()


@pytest.mark.parametrize(
    ("names", "refused"),
    [
        (["size", "Size"], {"sqlite", "duckdb", "mysql", "sqlserver", "bigquery"}),
        (["é" * 32 + "a", "é" * 32 + "b"], {"postgresql"}),
    ],
)
def test_names_that_a_database_takes_for_one(any_database, clustered, names, refused):
    document, result = clustered({name: noise(seed=at) for at, name in enumerate(names)}, 3)
    if any_database.name in refused:
        with pytest.raises(Refusal, match="cannot tell the name"):
            any_database.query(document, result)
    elif any_database.name == "snowflake":  # DuckDB cannot stand in for it here
        assert all(f'r."{name}"' in any_database.query(document, result) for name in names)
    else:
        assert any_database.labels(document, result) == result.labels.tolist()


def test_a_name_with_a_control_character_is_refused(clustered):
    with pytest.raises(Refusal, match="control character"):
        as_sql(*clustered({"x\x1b[2J": noise(), "y": noise(seed=1)}, 3))


def test_the_columns_collation_joins_no_categories(any_database, clustered):
    kinds = ["Aa", "AA", "aa", "rose", "rosé", "Strasse", "Straße"]
    document, result = clustered({"kind": kinds * 5}, len(kinds))
    assert result.sizes.tolist() == [5] * len(kinds)
    assert any_database.labels(document, result) == result.labels.tolist()


def test_padding_and_words_for_a_gap(database, clustered):
    kinds = ["east", " east", "west\t", "west", "N/A", "north ", "north"] * 9
    document, result = clustered({"kind": kinds, "x": noise(63), "y": noise(63, 1)}, 4)
    assert result.estimated == 9
    for types in {}, {"kind": "CHAR(12)"}:
        _, rows = database.answer_on_file(document, result, types=types)
        assert [row[3:] for row in rows] == [
            (j, int(kind == "N/A")) for j, kind in zip(result.labels, kinds, strict=True)
        ]


@pytest.mark.parametrize("words", [("TRUE", "FALSE"), ("Yes", "No"), ("t", "f"), ("yes", "")])
def test_words_that_were_loaded_as_booleans(database, clustered, words):
    flags = np.random.default_rng(0).integers(2, size=60).tolist()
    document, result = clustered({"member": [words[own] for own in flags], "x": noise()}, 4)
    stored = [str(1 - own) for own in flags]
    query, rows = database.query(document, result), list(zip(stored, noise(), strict=True))
    _, labeled = database.answer(query, "rows", ["member", "x"], rows, {"member": "BOOLEAN"})
    assert [row[2] for row in labeled] == result.labels.tolist()


@pytest.mark.parametrize("kind", ["SMALLINT", "NUMERIC(5, 0)", "REAL", "VARCHAR(9)"])
def test_whole_numbers_of_any_type(database, clustered, kind):
    x, y = np.random.default_rng(0).integers(-30_000, 30_000, (2, 60)).tolist()
    document, _ = clustered({"x": x, "y": y}, 3)
    result = (document := document.with_preparation(scale="none")).run()
    assert database.labels(document, result, types={"x": kind, "y": kind}) == result.labels.tolist()


@pytest.mark.parametrize(
    ("name", "cell"), [("sqlite", ""), ("duckdb", "NaN"), ("postgresql", "NaN")]
)
def test_what_a_loader_leaves_for_a_gap(clustered, name, cell):
    document, result = clustered({"x": noise(), "y": noise(seed=1)}, 3, keep_extremes=True)
    with databases.connected(name) as database:
        query, rows = database.query(document, result), [[cell, 0], ["0.5", 0], ["inf", 0]]
        _, found = database.answer(query, "rows", ["x", "y"], rows, {"x": "DOUBLE PRECISION"})
    assert [row[2] is None for row in found] == [True, False, True]


def test_rows_that_barely_differ_keep_their_own_labels(any_database, tmp_path, write_csv, opened):
    """Some dialects find a row's label by a digest of its cells."""
    cells = [("a, b", "c", 0.3), ("a", "b, c", 0.3), ("a", "b, c", 0.1 + 0.2), ("A", "b, c", 0.3)]
    rows = [[x, *own] for x in (1, 2, 9) for own in cells * 2]
    document = opened(write_csv(tmp_path / "t.csv", [["x", "s", "u", "d"], *rows]))
    keep = [("where", "s = 'a' AND u <> 'z' AND d <= 0.3")]
    document = after_steps(document, with_steps_named(document.dataset.source, keep))
    result = (document := document.with_preparation(columns=("x",)).with_settings(k=2)).run()
    labels = any_database.labels(document, result, types={"d": "DOUBLE PRECISION"})
    assert [own is not None for own in labels] == [False, True, False, False] * 6


def test_a_category_of_long_decimals(database, clustered):
    document, result = clustered({"part": [0.1 + 0.2, 1 / 3, 2 / 3] * 9}, 3, categories=["part"])
    assert database.labels(document, result, types={"part": "DOUBLE PRECISION"}) == (
        result.labels.tolist()
    )


def test_a_scale_that_is_read_as_categories(database, clustered):
    answers = ["Disagree", "Neutral", "Agree", "Strongly agree"] * 9
    document, result = clustered({"happy": answers}, 4, categories=["happy"])
    assert database.labels(document, result) == result.labels.tolist()


def test_dates_are_refused_though_read_as_numbers(clustered):
    days = [f"2026-03-{day:02}" for day in range(1, 29)]
    with pytest.raises(Refusal, match="holds dates"):
        as_sql(*clustered({"day": days, "x": noise(28)}, 2, measurements=["day"]))


def test_more_columns_than_a_database_takes():
    result = clusterlab.cluster(np.random.default_rng(0).normal(size=(9, 991)), k=2, missing="skip")
    with pytest.raises(Refusal, match="room for 990 columns"):
        clusterlab.sql(result, "mysql")


CELLS = {
    "a": [7, -7, 0, 1000, 2, None, 1, -8, 3, 999],
    "b": [2, 2, 0, 3, -2, 5, None, 3, 0, -999],
    "d": [0.1, 2.5, -2.5, 0.3, 1.005, -0.5, 0.125, None, 12.75, 0.5],
    "s": ["Évry", "évry", "evry", "Aa", "AA", "5%_[a]!", "a\\b", None, "N/A", "Zürich"],
    "u": ["ÉVRY", "Evry", "evry ", "aa", "AA", "b", "A\\B", "x", None, "apple"],
}
FORMULAS = [
    "a / b", "1 / 3 * a", "a - -1", "- -a", "a % b", "d % 0.25", "a * 3000000000 * 3000000000",
    "d + 0.2 = 0.3", "(0.1 + 0.2 = 0.3) + a", "a ^ b", "a ^ d", "d ^ 2", "2 ^ (a * 2)", "10 ^ -a",
    "EXP(a)", "EXP(-a)", "LN(a)", "LOG10(a)", "FLOOR(LOG10(a))", "SQRT(a)", "ABS(d)", "FLOOR(d)",
    "CEIL(d)", "ROUND(d)", "ROUND(d, 2)", "ROUND(a, -1)", "CAST(d AS INT)", "CAST(a AS FLOAT) / 2",
    "MIN(a, b, d)", "MAX(a, b, d)", "SUM(a, b)", "AVG(a, b, 1)", "COALESCE(a, b, 0)",
    "NULLIF(a, 7)", "COALESCE(a + NULL, b)", "IF(a > 0, NULL, b)",
    "a IN (7, NULL)", "a NOT IN (7, 0)", "d BETWEEN 0.1 AND 0.3",
    "(a > 0) / ((b > 0) + 1)", "(a > 0) = (b > 0)", "(a > 0) IS NULL", "IF(a > 0, b > 0, TRUE)",
    "COALESCE(a > 0, FALSE)", "NOT (a > 0 AND b > 0 OR d > 0)", "a > 0 OR NULL",
    "MAX(a > 0, b > 0)",
    "CASE WHEN a > 2 THEN 'Aa' WHEN a > 0 THEN 'AA' END = 'AA'", "IF(a > 0, 'it''s', s)",
    "s = 'ÉVRY'", "s <> 'Aa'", "s IN ('aa', 'evry')", "s = u", "s < u", "s >= 'f'", "s IS NULL",
    "s BETWEEN 'abc' AND 'zzz'", "NULLIF(s, 'ÉVRY')", "NULLIF(s, u)", "COALESCE(s, u)", "s || u",
    "s || ' ' = u", "LENGTH(s) / 3", "LENGTH(s || ' ')", "LOWER(s)", "UPPER(s)", "LOWER(s) = 'aa'",
    "TRIM(' ' || u)", "s LIKE 'é%'", "s LIKE '_vry'", "s LIKE '%[a]!'", "s LIKE 'a\\b'", "s LIKE u",
    " - ".join(["a + b"] * 100), " OR ".join(["a = 7 AND b = 2"] * 100), "a - (b - d) * (a * d)",
    "s LIKE '%\\'", "s || NULL IS NULL OR a > 0",
]  # fmt: skip


def rounded(values):
    return [float(f"{own:.12g}") if isinstance(own, float) else own for own in values]


def test_formulas_give_the_same_values(any_database, tmp_path, write_csv):
    rows = list(zip(*CELLS.values(), strict=True))
    read = read_table(write_csv(tmp_path / "t.csv", [CELLS, *rows]))
    dialect, expected, values = any_database.dialect, {}, []
    for at, formula in enumerate(FORMULAS):
        table = with_steps_named(read, [("compute", f"new = {formula}")])
        steps, made = SqlSteps(table, Cells(table, dialect), dialect), table["new"]
        values.append(f"{steps.value('new', as_number=made.values is not None)} AS f{at}")
        expected[formula] = rounded(made.cells)
    query = f"SELECT line, {', '.join(values)} FROM t AS r"
    _, found = any_database.answer(query, "t", list(CELLS), rows)
    columns = dict(zip(FORMULAS, map(rounded, zip(*found, strict=True)), strict=True))
    wrong = {key: (own, expected[key]) for key, own in columns.items() if own != expected[key]}
    assert not wrong, "\n".join(map(str, wrong.items()))


@pytest.mark.parametrize(
    ("formula", "why"),
    [("LEFT(s, 2)", "their LEFT"), ("MIN(s, u)", "MIN of text"), ("s || (a + 1)", "their TEXT")],
)
def test_a_formula_that_has_no_common_form_is_refused(formula, why):
    result = clusterlab.cluster(pl.DataFrame(CELLS), where=f"{formula} <> 'x'", columns=["d"], k=2)
    with pytest.raises(Refusal, match=why):
        clusterlab.sql(result)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_command_and_python_give_the_copied_query(shop, dialect, tmp_path, capsys):
    result, path = shop.run(), tmp_path / "shop.clusterlab"
    document = replace(shop, names=renamed_together((), result, {1: "Zoë"}))
    save_project(path, Project(document, result))
    query, words = (
        as_sql(document, result, DIALECTS[dialect]),
        ["sql", str(path), "--dialect", dialect],
    )
    assert clusterlab.sql(result, dialect, names={1: "Zoë"}) == query
    assert (main(words), capsys.readouterr().out) == (0, query)
    assert main([*words, "--out", str(tmp_path / "q.sql"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"dialect": dialect, "query": query}
    assert (tmp_path / "q.sql").read_text("utf-8") == query
    assert main([*words, "--out", str(path)]) == 1


def test_a_table_in_a_schema(shop):
    result = shop.run()
    with databases.connected("duckdb") as database:
        query = clusterlab.sql(result, "duckdb", table="main.new rows")
        _, rows = database.answer(query, "new rows", ["Age", "Spend", "Visits"], [[40, 150, 2]])
    assert rows[0][3] == result.predict(pl.DataFrame({"Age": 40, "Spend": 150, "Visits": 2}))[0]


def test_an_unknown_dialect(shop):
    with pytest.raises(Refusal, match="Choose one of sqlite, postgresql"):
        clusterlab.sql(shop.run(), "oracle")


def test_the_script_that_starts_the_servers_sets_what_the_tests_read():
    """Or their tests would be skipped without a word."""
    script = (Path(__file__).parents[4] / ".ci" / "databases").read_text("utf-8")
    assert all(f"\nexport {variable}=" in script for variable in databases.SERVERS.values())
