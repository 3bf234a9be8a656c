"""The call that finds what goes with what."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.analysis.baskets.baskets import Baskets
from clusterlab.analysis.baskets.rule_list import Rules, find_rules
from clusterlab.analysis.baskets.rule_settings import RuleSettings
from clusterlab.base.arrays import UNLABELED, Bools
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing
from clusterlab.document.cluster_names import ClusterName, cluster_titles, match_names
from clusterlab.document.project import SUFFIX
from clusterlab.results.result import Result
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.sources import as_table, is_frame, is_path
from clusterlab.tables.step_forms import Where
from clusterlab.tables.table import Table


def rules(
    rows: Any, *, segment: int | str | None = None, where: str | None = None, **options: Any
) -> Rules:
    """The association rules of a file, a data frame, lists of items, a project or a `Result`.

    `segment` is the number or the name of a cluster in one of the last two, and `where` filters one
    of the first two. `options` are `form`, `order`, `items`, `min_support`, `min_confidence`,
    `max_items`, `top`, `all` and the import options. They replace those of a project.
    """
    given = {name: value for name, value in options.items() if value is not None}
    reading = ImportOptions(**{name: given.pop(name) for name in vars(AUTOMATIC) if name in given})
    settings = RuleSettings()
    if unknown := [name for name in given if name not in vars(settings)]:
        raise Refusal(
            f"rules takes no {listing(unknown)}. It takes {listing([*vars(settings)], 9)}."
        )
    is_project = is_path(rows) and Path(rows).suffix.lower() == SUFFIX
    is_table = is_path(rows) or is_frame(rows) or isinstance(rows, Table) or _is_matrix(rows)
    for_tables = [*reading.chosen(), *["where"] * bool(where)]
    if for_tables and (is_project or not is_table):
        raise Refusal(f"{listing(for_tables)} can only be given with a table.")
    if is_project:
        return _of_project(Path(rows), segment, given)
    settings = RuleSettings(**given)
    if isinstance(rows, Result):
        members = rows.row_labels != UNLABELED if segment is None else _members(rows, (), segment)
        return find_rules(rows.features.table, settings, members=members)
    if segment is not None:
        raise Refusal("A segment needs clusters. Give a saved project in place of the table.")
    if is_table:
        return _of_table(as_table(rows, reading), where, settings)
    baskets = _of_lists(rows)
    read = f"{count(baskets.total, 'basket')} with {count(len(baskets.names), 'item')}."
    return Rules.of(baskets, settings, [read])


def _of_table(table: Table, where: str | None, settings: RuleSettings) -> Rules:
    if where:
        from clusterlab.tables.steps.step_runner import taken  # it needs polars

        table = taken(table, Where(where))
    found = find_rules(table, settings)
    return replace(found, notes=[*table.notes, *found.notes])


def _of_project(path: Path, segment: int | str | None, given: dict[str, Any]) -> Rules:
    from clusterlab.document.storage.project_file import open_project  # it needs polars

    project = open_project(path)
    document = project.document
    members = (
        None if segment is None else _members(project.require_result(), document.names, segment)
    )
    settings = document.rules.changed(**given)
    return find_rules(document.dataset.table(), settings, document.dataset.removed, members)


def _members(result: Result, names: Sequence[ClusterName], segment: int | str) -> Bools:
    titles = cluster_titles(match_names(names, result), result.clusters)
    numbers = {title.lower(): number for number, title in enumerate(titles)}
    numbers |= {str(number): number for number in range(result.clusters)}
    if (number := numbers.get(str(segment).strip().lower())) is None:
        known = listing([f"{number} ({title})" for number, title in enumerate(titles)], 12)
        raise Refusal(f'There is no segment "{segment}". The segments are {known}.')
    return np.asarray(result.row_labels == number)


def _is_matrix(rows: Any) -> bool:
    return isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "biuf"


def _of_lists(rows: Any) -> Baskets:
    import polars as pl

    from clusterlab.analysis.baskets.item_cells import named_items

    lists = list(rows) if isinstance(rows, Iterable) else [rows]
    if any(issubclass(own, str) or not issubclass(own, Collection) for own in {*map(type, lists)}):
        raise Refusal('Each basket must be a list of items, such as ["bread", "butter"].')
    items = list(chain.from_iterable(lists))
    try:
        cells = pl.Series(items, dtype=pl.String)
    except TypeError:
        cells = pl.Series(list(map(str, items)), dtype=pl.String)
    owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    return Baskets.of(len(lists), *named_items(owners, cells))
