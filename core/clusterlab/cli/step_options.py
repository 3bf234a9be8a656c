"""The options for steps, which are taken in the order in which they are given."""

import argparse
from typing import Any

from clusterlab.tables.step_forms import SUMMARIES


class InOrder(argparse.Action):
    """Several options that share one list, each with its name before its values."""

    def __call__(self, _: object, found: argparse.Namespace, values: Any, *__: object) -> None:
        name = self.option_strings[0].removeprefix("--").replace("-", "_")
        # After a space, a dash begins no option.
        words = (own.strip() if isinstance(own, str) else own for own in values)
        setattr(found, self.dest, [*(getattr(found, self.dest) or ()), (name, *words)])


def add_step_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("steps (taken in this order, and again on later files)")

    def add(option: str, nargs: int | str, metavar: Any, about: str) -> None:
        group.add_argument(
            option, action=InOrder, dest="steps", nargs=nargs, metavar=metavar, help=about
        )

    add("--where", 1, "CONDITION", "cluster only such rows, as in \"country = 'Peru'\"")
    add("--compute", 1, '"NAME = FORMULA"', 'add a column, as in "share = spend / income"')
    add("--per", 1, "NAME", "one row for each of its values, with recency, frequency and amounts")
    add("--summary", "+", ("HOW", "NAME"), f"one more for --per: {', '.join(SUMMARIES)}")
    add("--summaries-only", 0, None, "without the usual ones")
    add("--order", 1, "NAME", "for --per: lines that agree in it are one purchase")
    add("--by-row", "+", ("shape|shares", "NAME"), "take each row's size out of these columns")
