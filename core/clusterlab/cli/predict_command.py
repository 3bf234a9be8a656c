"""`clusterlab predict`: label new rows with a saved project, and see what has changed."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from clusterlab.analysis.later.labeling import usual_id
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show
from clusterlab.document.project import Project
from clusterlab.export.flow_picture import require_svg, write_picture
from clusterlab.export.labeled_file import label_file, lost_rows, protect_rows
from clusterlab.export.move_tables import Comparison
from clusterlab.export.repainted import names_a_picture

_MOST_MOVES_SHOWN = 20


def add_predict(commands: options.Commands) -> None:
    parser = options.add_command(commands, "predict", "Label new rows with a project.", execute)
    options.add_project(parser)
    options.add_file_options(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=options.ABOUT_OUT)
    parser.add_argument("--force", action="store_true", help="even if the units look different")
    group = parser.add_argument_group("comparing with the clustered rows")
    group.add_argument("--id", metavar="COLUMN", help="follow each row by it, to see who moved")
    group.add_argument("--moves", type=Path, metavar="FILE", help="the table of moves")
    group.add_argument("--lost", type=Path, metavar="FILE", help="the rows whose IDs are gone")
    group.add_argument("--picture", type=Path, metavar="FILE", help="the moves, drawn as .svg")
    group.add_argument(
        "--refit",
        type=options.project_path,
        metavar="PROJECT",
        help="also cluster the new rows into this project, keeping numbers, names and colors",
    )


def execute(arguments: argparse.Namespace) -> None:
    from clusterlab.document.refit import refit  # these need polars
    from clusterlab.document.storage.project_file import open_project, save_project
    from clusterlab.tables.write.table_writer import table_suffix

    source, tables = arguments.file, [arguments.out, arguments.moves, arguments.lost]
    targets = [*filter(None, [*tables, arguments.picture, arguments.refit])]
    options.check_targets([arguments.project, source], *targets)
    for table in filter(None, tables[1:] if names_a_picture(arguments.out) else tables):
        table_suffix(table)
    if arguments.picture:
        require_svg(arguments.picture)
    project = open_project(arguments.project)
    result, reading = project.require_result(), options.import_options(arguments)
    for target in targets:
        protect_rows(result, source, target)
    id_column = arguments.id
    if (arguments.moves or arguments.lost) and not (id_column := id_column or usual_id(result)):
        raise Refusal("--moves and --lost need --id, the column that names a row in both files.")
    done = label_file(project, source, arguments.out, reading, arguments.force, id_column)
    comparison = Comparison(result, done, project.document.names)
    if arguments.moves:
        comparison.write_table(arguments.moves)
    if arguments.lost and done.moves:
        lost_rows(project, done.moves).write(arguments.lost)
    if arguments.picture:
        write_picture(comparison, arguments.picture)
    summary, lines = comparison.summary(), list(_lines(comparison, arguments.out))
    if arguments.refit:
        again = refit(project.document, result, source, reading, arguments.force)
        save_project(arguments.refit, Project(again.document, again.result))
        summary["refit"] = again.summary()
        lines += ["", *again.sentences, f"Saved {arguments.refit}."]
    elif done.fit.fits is False:
        lines.append("--refit PROJECT clusters these rows afresh, and keeps the names.")
    show(arguments, summary, lines)


def _lines(comparison: Comparison, target: Path) -> Iterator[str]:
    done = comparison.labeled
    yield from comparison.notes
    written = f"Wrote {count(done.rows, 'row')} to {target}"
    if names_a_picture(target):
        written = f"Wrote the repainted picture to {target}. Of its {count(done.rows, 'row')}"
    yield (
        f"{written}: "
        f"{done.noise:,} noise, {done.left_out:,} left out for gaps, "
        + f"{done.outside:,} left out by a filter, " * bool(done.outside)
        + f"{done.estimated:,} with gaps estimated."
    )
    yield from (comparison.result.new_row_rule, "")
    yield from aligned(comparison.sizes().texts())
    if done.moves:
        yield from ("", done.moves.sentence)
        header, *moves = comparison.largest_moves().texts()
        yield from aligned([header, *moves[:_MOST_MOVES_SHOWN]]) if moves else ()
        if moves[_MOST_MOVES_SHOWN:]:
            yield "... (--json and --moves give every move)"
    yield from ("", f"{done.fit.headline} {done.fit.grounds(comparison.titles)}")
