"""All that differs between databases. The defaults are standard SQL."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from clusterlab.base.errors import Refusal

_CONTROLS = r"\x00-\x1f\x7f-\x9f"
_SPELLED_BY_CODE = re.compile(rf"([{_CONTROLS}\xa0\\])")
"""A server's settings decide what a backslash means, and an editor may change what is invisible."""


class Layout(Enum):
    """How a row of the table gets to the stages that work out its cluster."""

    WITH_IN_ROW = auto()
    """A subquery for each row, with the stages in a WITH."""
    NESTED_IN_ROW = auto()
    """The same, with each stage in the FROM of the next."""
    JOINED = auto()
    """All rows at once, joined back by a digest of their cells."""


def _doubling(opening: str, closing: str) -> Callable[[str], str]:
    return lambda text: opening + text.replace(closing, 2 * closing) + closing


def _escaping(mark: str) -> Callable[[str], str]:
    return lambda text: mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def _first_63_bytes(name: str) -> str:
    return name.encode()[:63].decode(errors="ignore")


_NAME, _STRING = _doubling('"', '"'), _doubling("'", "'")


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """Each text with braces is a form to fill in."""

    name: str
    title: str
    layout: Layout
    digest: str = ""
    """One value for a list of cells, if the layout is `JOINED`."""
    most_columns: int
    enclosed_name: Callable[[str], str] = _NAME
    name_key: Callable[[str], str] = str.lower
    """Equal for two names that the database takes for one."""
    constants: str = "{name} AS (\n  SELECT * FROM (VALUES\n    {values}\n  ) AS v ({columns})\n)"
    number: str = "CAST({0} AS DOUBLE PRECISION)"
    double: str = "{}"
    """For a constant with an exponent, if even that is not read in double precision."""
    text: str
    """Any value as text, in a collation that tells case and accents apart."""
    ordered: str = "{}"
    """Such text, in the order of its code points."""
    string: Callable[[str], str] = _STRING
    character: str = "CHR({})"
    joined: str = "({})"
    joiner: str = " || "
    length: str = "LENGTH({})"
    like: str = "({} LIKE {} ESCAPE '!')"
    like_escapes: Mapping[str, str] = field(default_factory=lambda: {"!": "!!"})
    ln: str = "LN({})"
    log10: str = "LOG10({})"

    def identifier(self, name: str) -> str:
        if re.search(f"[{_CONTROLS}]", name):
            raise Refusal(f"The name {name!r:.200} has a control character. Rename it in the file.")
        return self.enclosed_name(name)

    def literal(self, value: float) -> str:
        """Never a decimal or an integer, whose arithmetic rounds in other ways."""
        digits = repr(float(value))
        return self.double.format(digits if "e" in digits else digits.removesuffix(".0") + "e0")

    def quoted(self, text: str) -> str:
        pieces = [
            self.character.format(ord(piece)) if at % 2 else self.string(piece)
            for at, piece in enumerate(_SPELLED_BY_CODE.split(text))
            if piece
        ]
        return self.concatenated(pieces or [self.string("")])

    def concatenated(self, texts: Sequence[str]) -> str:
        return texts[0] if len(texts) == 1 else self.joined.format(self.joiner.join(texts))

    def replaced(self, text: str, changes: Mapping[str, str]) -> str:
        for old, new in changes.items():
            text = f"REPLACE({text}, {self.quoted(old)}, {self.quoted(new)})"
        return text

    def table(self, name: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        """Constants, as an entry of a WITH."""
        named = [f"{value} AS {column}" for value, column in zip(rows[0], columns, strict=True)]
        return self.constants.format(
            name=name,
            columns=", ".join(columns),
            values=",\n    ".join(f"({', '.join(row)})" for row in rows),
            selects="\n  UNION ALL ".join(f"SELECT {', '.join(row)}" for row in [named, *rows[1:]]),
        )


_UNION = "{name} AS (\n  {selects}\n)"

SQLITE = Dialect(
    name="sqlite",
    title="SQLite",
    layout=Layout.WITH_IN_ROW,  # its parser allows little nesting
    most_columns=2000,
    constants="{name} ({columns}) AS (\n  VALUES\n    {values}\n)",
    number="CASE WHEN {0} = CAST({0} AS NUMERIC) THEN CAST({0} AS REAL) END",  # or '' would be 0
    text="CAST({} AS TEXT) COLLATE BINARY",
    character="CHAR({})",
    log10="CASE {0} WHEN POWER(10, ROUND(LOG10({0}))) THEN ROUND(LOG10({0})) "
    "ELSE LOG10({0}) END",  # its own can fall just short at a power of ten
)
_OTHERS = (
    Dialect(
        name="postgresql",
        title="PostgreSQL",
        layout=Layout.NESTED_IN_ROW,
        most_columns=800,  # a sort may hold each twice, and takes 1,664
        name_key=_first_63_bytes,
        double="{}::float8",
        text='CAST({} AS TEXT) COLLATE "default"',
        ordered='{} COLLATE "C"',
    ),
    Dialect(
        name="duckdb",
        title="DuckDB",
        layout=Layout.JOINED,
        digest="SHA256(CAST(ROW({}) AS VARCHAR))",
        most_columns=10_000,
        text='CAST({} AS VARCHAR) COLLATE "binary"',
    ),
    Dialect(
        name="mysql",
        title="MySQL or MariaDB",
        layout=Layout.JOINED,  # in MariaDB, a subquery in a FROM cannot see the outer row
        digest="SHA2(JSON_ARRAY({}), 256)",
        most_columns=1000,
        enclosed_name=_doubling("`", "`"),
        constants=_UNION,  # the two spell VALUES differently
        number="CAST({0} AS DOUBLE)",
        text="CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin",
        string=_doubling("_utf8mb4'", "'"),
        character="CONVERT(CHAR({} USING utf32) USING utf8mb4)",
        joined="CONCAT({})",
        joiner=", ",
        length="CHAR_LENGTH({})",
    ),
    Dialect(
        name="sqlserver",
        title="SQL Server",
        layout=Layout.NESTED_IN_ROW,  # it has no WITH in a subquery
        most_columns=4096,
        enclosed_name=_doubling("[", "]"),
        text="CAST({} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        string=_doubling("N'", "'"),
        character="NCHAR({})",
        joiner=" + ",
        length="(LEN({} + N'.') - 1)",  # LEN skips spaces at the end
        like_escapes={"!": "!!", "[": "!["},
        ln="LOG({})",
    ),
    Dialect(
        name="bigquery",
        title="BigQuery",
        layout=Layout.JOINED,  # like Snowflake, it takes only simple subqueries on the outer row
        digest="SHA256(TO_JSON_STRING(STRUCT({})))",
        most_columns=10_000,
        enclosed_name=_escaping("`"),
        constants=_UNION,
        number="CAST({0} AS FLOAT64)",
        text="COLLATE(CAST({} AS STRING), '')",
        string=_escaping("'"),
        like="({} LIKE {})",
        like_escapes={"\\": "\\\\"},
    ),
    Dialect(
        name="snowflake",
        title="Snowflake",
        layout=Layout.JOINED,
        digest="SHA2(TO_JSON(ARRAY_CONSTRUCT({})))",
        most_columns=10_000,
        name_key=str,
        double="{}::float",
        text="COLLATE(CAST({} AS VARCHAR), '')",
        log10="LOG(10, {})",
    ),
)
DIALECTS = {dialect.name: dialect for dialect in (SQLITE, *_OTHERS)}


def dialect_named(name: str) -> Dialect:
    if name not in list(DIALECTS):
        raise Refusal(f"There is no dialect {name!r:.60}. Choose one of {', '.join(DIALECTS)}.")
    return DIALECTS[name]
