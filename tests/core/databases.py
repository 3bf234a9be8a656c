"""The databases that copied SQL is run on.

SQLite and DuckDB are always there. A server is used if its variable is set, as .ci/databases does,
to //user:password@host:port/database. Any other dialect is parsed by sqlglot, and sqlglot's
translation is run on DuckDB.
"""

import csv
import os
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import pytest

from clusterlab.export.copied_code import as_sql
from clusterlab.export.sql.dialects import DIALECTS

SERVERS = {"postgresql": "CLUSTERLAB_TEST_POSTGRESQL", "mysql": "CLUSTERLAB_TEST_MYSQL"}
RUN = ["sqlite", "duckdb", *SERVERS]
PARSED_AS = {"sqlserver": "tsql", "bigquery": "bigquery", "snowflake": "snowflake"}

# Text ignores case and accents, as it does by default in many databases.
_TEXT = {
    "sqlite": "TEXT COLLATE NOCASE",
    "duckdb": "TEXT COLLATE NOCASE.NOACCENT",
    "postgresql": "TEXT COLLATE pg_temp.loose",
    "mysql": "TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci",
}
_LOOSE = (
    "CREATE COLLATION pg_temp.loose "
    "(provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
)


@contextmanager
def connected(name):
    if name in SERVERS:
        if SERVERS[name] not in os.environ:
            pytest.skip(f"{SERVERS[name]} is not set")
        url = urlsplit(os.environ[SERVERS[name]])
        server = {"host": url.hostname, "port": url.port, "database": url.path[1:]}
        server |= {"user": url.username, "password": url.password}
    if name == "sqlite":
        connection = sqlite3.connect(":memory:")
    elif name == "postgresql":
        import pg8000.dbapi

        connection = pg8000.dbapi.connect(**server)
        connection.autocommit = True
        connection.cursor().execute(_LOOSE)
    elif name == "mysql":
        import pymysql

        connection = pymysql.connect(**server, autocommit=True)
    else:
        import duckdb

        connection = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 2})
    with closing(connection):
        yield Database(name, connection.cursor())


@dataclass
class Database:
    name: str
    cursor: Any

    def __repr__(self):
        return self.name

    @property
    def dialect(self):
        return DIALECTS[self.name]

    @property
    def engine(self):
        return "duckdb" if self.name in PARSED_AS else self.name

    def query(self, document, result):
        return as_sql(document, result, self.dialect)

    def answer(self, query, table, columns, rows, types=None):
        """The names of the query's columns, and its rows in order, on a table of these rows.

        A column is of integers, decimals or text, as its cells suggest, unless `types` has it.
        """
        kinds, cells = zip(*map(self._stored, zip(*rows, strict=True)), strict=True)
        declared = dict(zip(columns, kinds, strict=True)) | (types or {})
        listed = ", ".join(f"{self._name(column)} {kind}" for column, kind in declared.items())
        self.cursor.execute(f"CREATE TABLE {self._name(table)} (line INTEGER, {listed})")
        try:
            self._insert(table, list(zip(range(len(rows)), *cells, strict=True)))
            self.cursor.execute(self._translated(query) if self.name in PARSED_AS else query)
            names = [column[0] for column in self.cursor.description]
            found = sorted(self.cursor.fetchall(), key=lambda row: row[0])
        finally:
            self.cursor.execute(f"DROP TABLE {self._name(table)}")
        return names[1:], [tuple(row[1:]) for row in found]

    def answer_on_file(self, document, result, path=None, types=None):
        """On the source, or on a CSV file like it."""
        table = document.dataset.source.as_read
        with (path or table.source).open(newline="", encoding="utf-8") as file:
            rows = [[cell or None for cell in row] for row in csv.reader(file)][-table.rows :]
        query = self.query(document, result)
        return self.answer(query, table.source.stem, table.names, rows, types)

    def labels(self, document, result, path=None, types=None):
        names, rows = self.answer_on_file(document, result, path, types)
        return [row[names.index("cluster")] for row in rows]

    def _name(self, name):
        mark = "`" if self.engine == "mysql" else '"'
        return mark + name.replace(mark, 2 * mark) + mark

    def _stored(self, cells):
        texts = [None if cell is None else str(cell) for cell in cells]
        is_double = any(isinstance(cell, float) for cell in cells)
        decimal = "DOUBLE PRECISION" if is_double else "NUMERIC(30, 12)"
        for kind, parse in ("BIGINT", int), (decimal, float):
            try:
                return kind, [text and parse(text) for text in texts]
            except ValueError:
                continue
        return _TEXT[self.engine], texts

    def _insert(self, table, rows):
        mark, name = "%s" if self.engine in SERVERS else "?", self._name(table)
        if self.engine == "mysql":
            name = name.replace("%", "%%")
        one, step = f"({', '.join([mark] * len(rows[0]))})", 20_000 // len(rows[0])
        for some in (rows[at : at + step] for at in range(0, len(rows), step)):
            values = ", ".join([one] * len(some))
            cells = [cell for row in some for cell in row]
            self.cursor.execute(f"INSERT INTO {name} VALUES {values}", cells)

    def _translated(self, query):
        import sqlglot
        from sqlglot import exp

        def is_text(node):
            node = node.args.get("default") if isinstance(node := node.unnest(), exp.Case) else node
            return isinstance(node, exp.National | exp.Chr | exp.Collate | exp.DPipe | exp.Trim)

        (tree,) = sqlglot.parse(query, PARSED_AS[self.name])
        for collation in tree.find_all(exp.Collate):
            collation.set("expression", exp.column("binary", quoted=True))
        for array in list(tree.find_all(exp.Array)):  # only Snowflake's may be of mixed types
            array.replace(exp.Anonymous(this="ROW", expressions=array.expressions))
        for call in list(tree.find_all(exp.Anonymous)):
            if call.name == "NCHAR":
                call.replace(exp.Chr(expressions=call.expressions))
        for plus in reversed(list(tree.find_all(exp.Add))):  # SQL Server's also joins text
            if is_text(plus.left) or is_text(plus.right):
                plus.replace(exp.DPipe(this=plus.left, expression=plus.right))
        for like in list(tree.find_all(exp.Like)) * (self.name == "bigquery"):
            like.replace(exp.Escape(this=like.copy(), expression=exp.Literal.string("\\")))
        return tree.sql("duckdb")
