"""`clusterlab report`: write up a saved project."""

import argparse
from pathlib import Path

from clusterlab.cli import options
from clusterlab.cli.output import show


def add_report(commands: options.Commands) -> None:
    parser = options.add_command(commands, "report", "Write a project's report.", execute)
    options.add_project(parser)
    kinds = "a workbook if it ends in .xlsx, and else an HTML page"
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=kinds)


def execute(arguments: argparse.Namespace) -> None:
    from clusterlab.document.storage.project_file import open_project
    from clusterlab.export.report.write_up import cluster_records
    from clusterlab.export.report_file import write_report  # --help need not wait for these

    options.check_targets([arguments.project], arguments.out)
    project = open_project(arguments.project)
    written, notes = write_report(arguments.out, project.document, project.require_result())
    clusters = cluster_records(written.profiles, written.titles)
    record = {"report": str(arguments.out), "clusters": clusters, "notes": notes}
    show(arguments, record, [f"Wrote {arguments.out}.", *notes])
