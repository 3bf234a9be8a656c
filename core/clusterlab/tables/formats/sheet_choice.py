"""Which sheet of a workbook, or table of another file, holds the data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing, quoted_listing
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.locate.table_layout import NoRows
from clusterlab.tables.table import Table

_ABOUT_THE_DATA = re.compile(
    r"\b(?:notes?|read ?me|about|info|cover|contents|instructions|description|dictionary|codebook"
    r"|legend|metadata|variables|summary)\b",
    re.IGNORECASE,
)
_FAIR_SIZE = 30
"""How many measured cells set a sheet of data apart from a cover or a list of fields."""


def one_of(
    names: list[str],
    read: Callable[[str], Table],
    options: ImportOptions,
    hidden: Sequence[str] = (),
    nouns: tuple[str, str] = ("table", "file"),
) -> Table:
    """The one that the options name, or else the best. `nouns` are for a part and the whole."""
    if options.sheet is not None:
        return read(_named(names, options.sheet))
    visible = [name for name in names if name not in hidden]
    refusals: list[Refusal] = []
    tables = _candidates(visible, read, refusals)
    # A hidden sheet is looked at only if no visible one holds a table.
    if not any(_holds_a_table(*candidate) for candidate in tables.items()):
        tables |= _candidates(hidden, read, refusals)
    if not tables:
        raise refusals[0] if refusals else Refusal("The workbook has no sheet with cells.")
    best = max(tables, key=lambda sheet: _size(tables[sheet]))
    titles = {name: f'"{name}"' + " (hidden)" * (name in hidden) for name in [*visible, *hidden]}
    title, others = titles.pop(best), listing(list(titles.values()))
    part, whole = nouns
    notes = [f"Read the {part} {title}. The {whole} also has {others}."] if others else []
    return replace(tables[best], notes=(*notes, *tables[best].notes))


def _named(sheets: list[str], wanted: str) -> str:
    """The sheet with this name, in any case, or at this place counted from 1."""
    by_place = {str(place): sheet for place, sheet in enumerate(sheets, 1)}
    known = by_place | {sheet.strip().lower(): sheet for sheet in sheets}
    if wanted.strip().lower() not in known:
        choices = quoted_listing(sheets, 20)
        raise Ambiguous(f'There is no sheet "{wanted}". Give --sheet one of {choices}.', "sheet")
    return known[wanted.strip().lower()]


def _candidates(
    sheets: Sequence[str], read: Callable[[str], Table], refusals: list[Refusal]
) -> dict[str, Table]:
    """The first with a fair table of measurements; failing that, all that can be read."""
    tables = {}
    for sheet in sorted(sheets, key=_is_about_the_data):
        try:
            tables[sheet] = table = read(sheet)
        except (NoRows, Ambiguous) as refusal:
            if isinstance(refusal, Ambiguous) and refusal.option == "decimal":
                raise
            refusals.append(refusal)
            continue
        if _size(table)[0] >= _FAIR_SIZE and table.rows >= 10 and not _is_about_the_data(sheet):
            return {sheet: table}
    return tables


def _holds_a_table(sheet: str, table: Table) -> bool:
    """Not just a title, or lines of remarks."""
    in_words = len(table.columns) > 1 and not _is_about_the_data(sheet)
    return table.rows > 1 and (bool(table.measurements) or in_words)


def _is_about_the_data(sheet: str) -> bool:
    return bool(_ABOUT_THE_DATA.search(sheet.replace("_", " ")))


def _size(table: Table) -> tuple[int, int]:
    return len(table.measurements) * table.rows, len(table.columns) * table.rows
