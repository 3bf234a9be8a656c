"""The `clusterlab` command."""

import argparse
import atexit
import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from clusterlab.base.errors import Refusal
from clusterlab.base.version import VERSION
from clusterlab.cli import output


def build_parser() -> argparse.ArgumentParser:
    from clusterlab.cli.grade_command import add_grade
    from clusterlab.cli.inspect_command import add_inspect
    from clusterlab.cli.lesson_commands import add_lesson
    from clusterlab.cli.predict_command import add_predict
    from clusterlab.cli.report_command import add_report
    from clusterlab.cli.rules_command import add_rules
    from clusterlab.cli.run_command import add_run
    from clusterlab.cli.sql_command import add_sql
    from clusterlab.cli.sweep_command import add_sweep

    parser = argparse.ArgumentParser(prog="clusterlab", description="Cluster the rows of a table.")
    parser.add_argument("--version", action="version", version=f"ClusterLab {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for add in (
        add_run, add_sweep, add_inspect, add_predict, add_report, add_sql, add_rules, add_lesson,
        add_grade,
    ):  # fmt: skip
        add(commands)
    return parser


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Loading libraries and wide tables makes many objects that all stay in use.

    That is why the commands are imported late.
    """
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def _execute(words: Sequence[str]) -> None:
    from clusterlab.cli.options import attach_negative_values

    arguments = build_parser().parse_args(attach_negative_values(words))
    arguments.execute(arguments)


def main(words: Sequence[str] | None = None) -> int:
    """0 for success and 1 for a refusal; wrong usage exits with 2."""
    output.keep_every_letter()
    if words is None:
        words = sys.argv[1:]
        atexit.register(gc.freeze)  # or the end of the process would go through every object
    try:
        try:
            _execute(words)
        finally:
            output.send()  # what argparse has printed
    except Refusal as refusal:
        print(f"clusterlab: {refusal}", file=sys.stderr)
        return 1
    except MemoryError:
        print("clusterlab: Not enough memory. Use fewer rows or columns.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
