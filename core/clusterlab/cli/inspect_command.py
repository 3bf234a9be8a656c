"""`clusterlab inspect`: show how a file was read."""

import argparse
from typing import Any

import numpy as np

from clusterlab.base.wording import count, number
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.cells.cell_notes import describe_scales, describe_unparsed, reading_notes
from clusterlab.tables.table import Column, Kind


def add_inspect(commands: options.Commands) -> None:
    parser = options.add_command(commands, "inspect", "Show how a file is read.", execute)
    options.add_file_options(parser)


def execute(arguments: argparse.Namespace) -> None:
    table = options.read(arguments)
    used = set(table.default_columns)
    columns = [_describe(column, used=column.name in used) for column in table.columns]
    body = [
        [
            column["name"],
            column["kind"],
            f"{column['missing']:,}",
            "" if column["mean"] is None else number(column["mean"]),
            "yes" if column["used"] else f"no: {column['reason']}",
        ]
        for column in columns
    ]
    notes = reading_notes(table)
    encoding = f", read as {table.encoding}" if table.encoding else ""
    lines = [
        f"{count(table.rows, 'row')}, {count(len(columns), 'column')}{encoding}.",
        *notes,
        "",
        *aligned([["column", "kind", "gaps", "mean", "used"], *body]),
        *(f'{c.name} is "{c.description}".' for c in table.columns if c.description),
        *describe_scales(table.columns),
        *(f'In "{c.name}", {describe_unparsed(c)}.' for c in table.columns if len(c.unparsed)),
    ]
    record = {"rows": table.rows, "encoding": table.encoding or None, "notes": notes}
    show(arguments, record | {"columns": columns}, lines)


def _describe(column: Column, *, used: bool) -> dict[str, Any]:
    mean = None
    if column.values is not None and column.kind is not Kind.DATE and not column.gaps.all():
        present = column.values[~column.gaps]
        mean = float(np.sum(present / len(present)))
    return {
        "name": column.name,
        "description": column.description,
        "kind": column.kind,
        "used": used,
        "reason": "" if used else column.reason,
        "missing": int(column.gaps.sum()),
        "mean": mean,
        "levels": dict(column.answers.numbers) if isinstance(column.answers, Scale) else None,
        "flags": [flag.name for flag in column.flags],
        "unparsed": len(column.unparsed),
        "extremes": column.extremes.rows.tolist(),
    }
