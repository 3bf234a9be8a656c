"""A result as code to paste: Python and a command that give it again, and SQL that applies it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from pprint import pformat
from textwrap import indent
from typing import Any

import numpy as np

from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, K, flag
from clusterlab.document.cluster_names import given_titles
from clusterlab.document.document import Document
from clusterlab.export.shell_quoting import command_line
from clusterlab.export.sql.dialects import SQLITE, Dialect
from clusterlab.features.usual_preparation import usual_preparation
from clusterlab.results.result import Result
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Table

_EXPORT_FIRST = "Export the points, open that file, and copy again."


def as_python(document: Document, result: Result) -> str:
    source, keywords = _source(document), _keywords(document, result.unedited)
    arguments = [repr(str(source)), repr(result.algorithm.name)]
    arguments += [f"{name}={_literal(value)}" for name, value in keywords.items()]
    call = indent("".join(f"{argument},\n" for argument in arguments), "    ")
    lines = ["import clusterlab", "", f"result = clusterlab.cluster(\n{call})"]
    lines += [f"result = result.{name}({', '.join(clusters)})" for name, clusters in _edits(result)]
    lines.append("labels = result.labels")
    if titles := given_titles(document.names, result):
        lines.append(f"names = {dict(enumerate(titles))!r}")
    return "\n".join(lines) + "\n"


def as_command(document: Document, result: Result) -> str:
    """For this platform's shell. It writes the labels to a file in the current folder."""
    source, keywords = _source(document), _keywords(document, result.unedited)
    keywords = {"algorithm": result.algorithm.name, **keywords, "out": f"{source.stem}_labels.csv"}
    if keywords.get("separator") == "\t":
        keywords["separator"] = "tab"
    words = ["run", str(source)]
    for name, value in keywords.items():
        words += _option(name, value)
    words += [word for name, clusters in _edits(result) for word in (flag(name), *clusters)]
    return command_line(["clusterlab", *words])


def as_sql(
    document: Document, result: Result, dialect: Dialect = SQLITE, table_name: str | None = None
) -> str:
    from clusterlab.export.sql.query import nearest_center_query  # it needs polars

    return nearest_center_query(result, dialect, given_titles(document.names, result), table_name)


def _edits(result: Result) -> Iterator[tuple[str, list[str]]]:
    for rule in result.edit_rules:
        yield "split" if len(rule.clusters) == 1 else "merge", list(map(str, rule.clusters))


def _source(document: Document) -> Path:
    dataset, source = document.dataset, document.dataset.source.source
    if source is None:
        raise Refusal(f"These points come from no file, so code cannot read them. {_EXPORT_FIRST}")
    if dataset.patches:
        raise Refusal(f"Points were added or moved since {source.name} was read. {_EXPORT_FIRST}")
    if not source.is_file():
        raise Refusal(f"{source} is no longer there. {_EXPORT_FIRST}")
    table = dataset.source.as_read
    names = table.names if dataset.source.steps else document.preparation.columns
    if not _reads_the_same(table, source, names):
        raise Refusal(f"{source.name} has changed since it was read. {_EXPORT_FIRST}")
    return source.absolute()


def _reads_the_same(table: Table, source: Path, names: Sequence[str]) -> bool:
    from clusterlab.tables.reading import read_table

    again = read_table(source, ImportOptions(**table.options))
    names = table.unsplit(names)
    return set(names) <= set(again.names) and all(
        again[name].cells.equals(table[name].cells)
        and again[name].answers == table[name].answers
        and np.array_equal(again[name].gaps, table[name].gaps)
        for name in names
    )


def _keywords(document: Document, result: Result) -> dict[str, Any]:
    """What `clusterlab.cluster` needs. Columns, scale, k and seed are stated even if usual."""
    from clusterlab.tables.steps.step_words import words_of  # it needs polars

    table, preparation = result.features.table, result.features.preparation
    usual = usual_preparation(table, columns=preparation.columns)
    keywords = {**table.options, "steps": tuple(words_of(table.steps))}
    keywords |= {"columns": preparation.columns, "scale": preparation.scale}
    keywords |= {name: own for name, own in vars(preparation).items() if own != vars(usual)[name]}
    settings = result.algorithm.settings(result.given)
    stated = {*result.given, SEED.name, *([] if result.algorithm.placed(settings) else [K.name])}
    keywords |= {name: value for name, value in settings.items() if name in stated}
    keywords["leave_out"] = tuple(document.dataset.removed.tolist())
    if not np.array_equal(result.numbers, np.arange(result.clusters)):
        keywords["numbers"] = tuple(result.numbers.tolist())
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in keywords.items()
        if value not in (None, ()) or (name == "log" and usual.log)
    }


def _literal(value: Any) -> str:
    return pformat(value, width=80, compact=True) if isinstance(value, list) else repr(value)


def _option(name: str, value: Any) -> Iterator[str]:
    option = flag(name)
    if isinstance(value, bool):
        yield option if value else option.replace("--", "--no-", 1)
    elif name == "steps":
        from clusterlab.tables.steps.step_words import without_quotes  # it needs polars

        for step, *words in map(without_quotes, value):
            yield from [flag(step), *(" " * own.startswith("-") + own for own in words)]
    elif name == "levels":  # after a space, a dash begins no option
        for column, levels in value.items():
            yield from [option, *(" " * own.startswith("-") + own for own in (column, *levels))]
    elif isinstance(value, dict):
        lists = {key: own if isinstance(own, list) else [own] for key, own in value.items()}
        yield from _option(name, [f"{key}={one}" for key, own in lists.items() for one in own])
    elif isinstance(value, list) and value and isinstance(value[0], tuple):  # positions
        yield from (f"{option}={','.join(map(repr, spot))}" for spot in value)
    else:
        texts = list(map(str, value if isinstance(value, list) else [value]))
        # Standing alone, a value that begins with a dash would be taken for an option.
        dashed = any(text.startswith("-") for text in texts)
        yield from (f"{option}={text}" for text in texts) if dashed else [option, *texts]
