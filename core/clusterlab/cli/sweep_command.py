"""`clusterlab sweep`: score a range of k."""

import argparse

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.scores.k_sweep import CRITERIA, Reading, Sweep, criteria_for, edge_note
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import number
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show
from clusterlab.geometry.metrics import metric_of


def add_sweep(commands: options.Commands) -> None:
    parser = options.add_command(commands, "sweep", "Score each k in a range.", execute)
    options.add_file_options(parser)
    having_k = [name for name, algorithm in ALGORITHMS.items() if algorithm.takes("k")]
    options.add_clustering_options(parser, having_k, with_k=False)
    parser.add_argument(
        "--from", dest="first", type=int, metavar="K", help="default: 2, or 1 for latent"
    )
    parser.add_argument("--to", dest="last", type=int, default=10, metavar="K", help="default: 10")
    parser.add_argument(
        "--by", choices=CRITERIA, help="default: the algorithm's own, or silhouette"
    )


def execute(arguments: argparse.Namespace) -> None:
    algorithm, settings = ALGORITHMS[arguments.algorithm], options.settings(arguments)
    first = algorithm.first_k if arguments.first is None else arguments.first
    if not 1 <= first <= arguments.last:
        arguments.parser.error("--from must be at least 1, and --to at least --from")
    criteria = criteria_for(algorithm, metric := metric_of(settings))
    judge = CRITERIA[arguments.by] if arguments.by else criteria[0]
    if judge not in criteria:
        arguments.parser.error(
            f"--by {judge.key} does not suit {algorithm.title} with {metric.name} distance"
        )
    # The gap statistic costs ten more runs for each k.
    criteria = [c for c in criteria if c.key != "gap" or c is judge]
    sweep = Sweep(options.request(arguments).features(), algorithm, settings)
    readings = dict(sweep.readings(first, arguments.last, criteria))
    judged = {k: reading for k, row in readings.items() if (reading := row[judge.key])}
    if not judged:
        advice = judge.why_undefined or "Widen the range."
        raise Refusal(f"{judge.title} is undefined for every k in the range. {advice}")
    best = judge.best(judged)
    note = edge_note(best, min(readings), max(readings))
    scores = [
        {"k": k, **{key: reading and reading.value for key, reading in row.items()}}
        for k, row in readings.items()
    ]
    table = [[str(k), *map(_cell, row.values())] for k, row in readings.items()]
    lines = aligned([["k", *(criterion.title for criterion in criteria)], *table])
    if judge.why_undefined and len(judged) < len(readings):
        lines.append(judge.why_undefined)
    record = {"scores": scores, "best_k": best, "by": judge.key, "at_edge": bool(note)}
    show(arguments, record, [*lines, f"Best by {judge.title}: k = {best}. {note}".rstrip()])


def _cell(reading: Reading | None) -> str:
    return "undefined" if reading is None else number(reading.value)
