"""`clusterlab sql`: a saved project as a query."""

import argparse
from pathlib import Path

from clusterlab.base.safe_writes import atomic_write
from clusterlab.cli import options
from clusterlab.cli.output import send, show
from clusterlab.export.sql.dialects import DIALECTS, SQLITE


def add_sql(commands: options.Commands) -> None:
    about = "Write a query that labels the rows of a database table."
    parser = options.add_command(commands, "sql", about, execute)
    options.add_project(parser)
    parser.add_argument("--dialect", choices=DIALECTS, default=SQLITE.name, help="default: sqlite")
    table = "as TABLE or SCHEMA.TABLE; default: the source file's name, less its ending"
    parser.add_argument("--table", metavar="NAME", help=table)
    parser.add_argument("--out", type=Path, metavar="FILE", help="in place of printing it")


def execute(arguments: argparse.Namespace) -> None:
    from clusterlab.document.storage.project_file import open_project
    from clusterlab.export.copied_code import as_sql  # --help need not wait for these

    options.check_targets([arguments.project], arguments.out)
    project, dialect = open_project(arguments.project), DIALECTS[arguments.dialect]
    query = as_sql(project.document, project.require_result(), dialect, arguments.table)
    if arguments.out:
        with atomic_write(arguments.out) as file:
            file.write(query.encode())
    if arguments.out or arguments.json:
        show(arguments, {"dialect": dialect.name, "query": query}, [f"Wrote {arguments.out}."])
    else:
        send(query)  # as it is, since `show` would change what does not print
