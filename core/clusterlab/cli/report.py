"""`clusterlab report`: write a project up as one HTML page."""

import argparse
from pathlib import Path

from clusterlab.cli import options
from clusterlab.cli.output import show
from clusterlab.files import require_writable
from clusterlab.handover.predict import finished


def add_to(commands: options.Commands) -> None:
    parser = options.add_command(commands, "report", "Write a project's report.", execute)
    options.add_project(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="an HTML page")


def execute(arguments: argparse.Namespace) -> None:
    from clusterlab.handover.report import write_report  # --help need not wait for these
    from clusterlab.project.file import open_project

    options.protect([arguments.project], arguments.out)
    require_writable(arguments.out)
    project = open_project(arguments.project)
    write_report(arguments.out, project.document, finished(project))
    show(arguments, {"report": str(arguments.out)}, [f"Wrote {arguments.out}."])
