"""`clusterlab run`: cluster a table."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from clusterlab.algorithms.registry import ALGORITHMS, AUTO
from clusterlab.analysis.auto.request import Order
from clusterlab.analysis.cautions import cautions, estimates_note
from clusterlab.analysis.scores.agreement import agreement
from clusterlab.analysis.scores.silhouette_words import describe_silhouette
from clusterlab.analysis.scores.stability import stability
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing, number
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show
from clusterlab.document.document import Document
from clusterlab.document.palette import result_colors
from clusterlab.document.project import Project
from clusterlab.export import labels
from clusterlab.export.repainted import names_a_picture, write_repainted
from clusterlab.features.weights import describe_weights
from clusterlab.results.pixel_labels import picture_of
from clusterlab.results.result import Result
from clusterlab.results.running import run, with_usual_k

_MOST_CLUSTERS_SHOWN, _MOST_COLUMNS_SHOWN = 30, 8


def add_run(commands: options.Commands) -> None:
    parser = options.add_command(commands, "run", "Cluster a table or a picture.", execute)
    options.add_file_options(parser)
    options.add_clustering_options(parser, [*ALGORITHMS, AUTO])
    group = parser.add_argument_group("editing (in this order, each by the numbers so far)")
    edit: dict[str, Any] = {"dest": "edits", "action": "append", "type": int, "default": []}
    group.add_argument("--split", nargs=1, metavar="N", help="cut a cluster in two", **edit)
    group.add_argument("--merge", nargs=2, metavar=("A", "B"), help="join two clusters", **edit)
    group = parser.add_argument_group("writing (.csv, .xlsx or .parquet)")
    group.add_argument("--out", type=Path, metavar="FILE", help=options.ABOUT_OUT)
    group.add_argument("--extras", nargs="+", default=(), choices=labels.EXTRAS, help="for --out")
    group.add_argument("--numbers", nargs="+", type=int, metavar="N", help="renumber the clusters")
    group.add_argument("--centers", type=Path, metavar="FILE", help="each cluster's center")
    group.add_argument(
        "--save", type=options.project_path, metavar="PROJECT", help="a .clusterlab project"
    )
    group = parser.add_argument_group("checking")
    group.add_argument("--known", metavar="NAME", help="compare with a column of known groups")
    group.add_argument("--stability", action="store_true", help="resample to see what holds up")


def execute(arguments: argparse.Namespace) -> None:
    from clusterlab.document.storage.project_file import save_project  # these need polars
    from clusterlab.tables.write.table_writer import table_suffix, write_frame

    name, settings = arguments.algorithm, options.settings(arguments)
    options.check_targets([arguments.file], arguments.out, arguments.centers, arguments.save)
    repaints = arguments.out is not None and names_a_picture(arguments.out)
    for target in filter(None, (None if repaints else arguments.out, arguments.centers)):
        table_suffix(target)
    if repaints and arguments.extras:
        raise Refusal("--extras are columns, and a picture has none. Write to .csv for them.")
    request = options.request(arguments)
    if repaints:
        picture_of(request.table)  # refuses a table before the run
    findings: dict[str, Any] = {}
    if name == AUTO:
        from clusterlab.analysis.auto.recommendation import recommend

        request = replace(request, order=Order.of(settings))
        advice = recommend(request)
        findings["auto"] = advice.summary()
        request = advice.best.applied_to(request)
        name, settings = advice.best.algorithm, advice.best.settings
    features, settings = request.features(), with_usual_k(request.table, ALGORITHMS[name], settings)
    document = Document.of_request(request).advised(request.preparation, name, settings)
    result = run(features, ALGORITHMS[name], settings).numbered(arguments.numbers)
    for clusters in arguments.edits:
        result = result.edited_at(*clusters)
    document = replace(document, edits=result.edits)
    findings |= _checks(arguments, result)
    summary = result.summary() | findings if arguments.json else findings
    written = []
    if repaints:
        written.append(write_repainted(arguments.out, result))
    elif arguments.out:
        labels.labeled_rows(document, result, arguments.extras).write(arguments.out)
    if arguments.centers:
        write_frame(labels.centers(document, result), arguments.centers, features.table)
    if arguments.save:
        save_project(arguments.save, Project(document, result))
    show(arguments, summary, chain(_lines(result, summary), written))


def _checks(arguments: argparse.Namespace, result: Result) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if arguments.known:
        known = agreement(result, arguments.known)
        found |= {"adjusted_rand": known.adjusted_rand, "nmi": known.mutual_information}
    if arguments.stability:
        found["stability"] = list(stability(result))[-1].scores.tolist()
    if result.features.table.rows_are_pixels:
        found["colors"] = result_colors(result)
    found["notes"] = list(result.features.table.notes)
    found["cautions"] = [caution.message for caution in cautions(result.features, result)]
    return found


def _lines(result: Result, summary: dict[str, Any]) -> Iterator[str]:
    features, scale = result.features, result.features.preparation.scale
    yield from summary["notes"]
    yield from map("Step: {}. {}".format, features.table.steps, features.table.effects)
    if auto := summary.get("auto"):
        yield f"Auto: {auto['reason']}"
        yield from (f"  Runner-up: {other['reason']}" for other in auto["runners_up"])
    yield f"{result.algorithm.title}: {count(result.clusters, 'cluster')}, {result.final.stop}."
    yield from (f"{rule}." for rule in result.edit_rules)
    yield f"Columns: {listing(features.encoder.columns, 12)} (scaling: {scale})."
    if weights := describe_weights(features.table, features.preparation, 12):
        yield f"Weights: {weights}."
    if reasons := [f"{name} ({why})" for name, why in features.unused_columns().items()]:
        yield f"Not used: {listing(reasons, 12)}."
    used = {name: value for name, value in result.parameters.items() if value not in (None, ())}
    words = (f"{n} {number(v, 6) if isinstance(v, float) else v}" for n, v in used.items())
    yield f"Settings: {', '.join(words)}."
    yield f"Rows: {len(features.rows):,} clustered, {result.left_out:,} left out."
    if note := estimates_note(features, result.algorithm):
        yield f"{note.message} --missing skip leaves out rows with gaps."
    yield f"{describe_silhouette(result)}."
    if summary.get("colors"):
        yield f"Colors: {listing(summary['colors'], _MOST_CLUSTERS_SHOWN)}."
    if "adjusted_rand" in summary:
        yield f"Adjusted Rand {summary['adjusted_rand']:.3f}, NMI {summary['nmi']:.3f}."
    if "stability" in summary:
        yield f"Stability by cluster: {', '.join(f'{s:.2f}' for s in summary['stability'])}."
    yield ""
    table = result.center_table(_MOST_COLUMNS_SHOWN + 1)
    shown = [line[: _MOST_COLUMNS_SHOWN + 2] for line in table[: _MOST_CLUSTERS_SHOWN + 1]]
    yield from aligned(shown)
    if shown != table:
        yield "... (--json and --centers give every center in full)"
    yield from (f"Caution: {message}" for message in summary["cautions"])
    if any(column.extremes for column in features.table.read_columns):
        yield "--keep-extremes keeps such numbers as values."
