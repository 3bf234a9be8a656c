"""`clusterlab predict`: label new rows with a saved project."""

import argparse
from pathlib import Path

from clusterlab.base.wording import count
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show
from clusterlab.document.cluster_names import cluster_titles, match_names
from clusterlab.export.labeled_file import finished, label_file


def add_predict(commands: options.Commands) -> None:
    parser = options.add_command(commands, "predict", "Label new rows with a project.", execute)
    options.add_project(parser)
    options.add_file_options(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="every row with its cluster"
    )
    parser.add_argument("--force", action="store_true", help="even if the units look different")


def execute(arguments: argparse.Namespace) -> None:
    from clusterlab.document.storage.project_file import open_project  # it needs polars

    options.check_targets([arguments.project, arguments.file], arguments.out)
    project = open_project(arguments.project)
    result = finished(project)
    reading = options.import_options(arguments)
    done = label_file(project, arguments.file, arguments.out, reading, arguments.force)
    titles = cluster_titles(match_names(project.document.names, result), result.clusters)
    sizes = [[title, f"{size:,}"] for title, size in zip(titles, done.sizes, strict=True)]
    lines = [
        *done.notes,
        f"Wrote {count(done.rows, 'row')} to {arguments.out}: "
        f"{done.noise:,} noise, {done.left_out:,} left out for gaps, "
        f"{done.estimated:,} with gaps estimated.",
        result.algorithm.new_rows,
        "",
        *aligned([["cluster", "rows"], *sizes]),
    ]
    show(arguments, vars(done) | {"sizes": done.sizes.tolist()}, lines)
