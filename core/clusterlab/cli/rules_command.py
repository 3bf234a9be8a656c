"""`clusterlab rules`: what goes with what."""

import argparse
from pathlib import Path

from clusterlab.analysis.baskets.rule_list import TITLES, in_words
from clusterlab.analysis.baskets.rule_settings import RULE_PARAMETERS, RuleSettings
from clusterlab.api.association_rules import rules
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show


def add_rules(commands: options.Commands) -> None:
    about = "Find what goes with what, in a table or a project."
    parser = options.add_command(commands, "rules", about, execute)
    options.add_file_options(parser)
    parser.add_argument("--segment", metavar="CLUSTER", help="of a project, by number or by name")
    parser.add_argument("--where", metavar="CONDITION", help='only such rows, as in "qty > 0"')
    parser.add_argument("--out", type=Path, metavar="FILE", help=".csv, .xlsx or .parquet")
    group = parser.add_argument_group("rules (a share is from 0 to 1)")
    group.add_argument(
        "--order", nargs="+", metavar="NAME", help="the columns that tell baskets apart"
    )
    group.add_argument("--items", nargs="+", metavar="NAME", help="the columns with the items")
    for parameter in RULE_PARAMETERS:
        options.add_parameter(group, parameter, "")


def execute(arguments: argparse.Namespace) -> None:
    options.check_targets([arguments.file], arguments.out)
    given = {name: getattr(arguments, name) for name in vars(RuleSettings())}
    reading = options.import_options(arguments).chosen()
    found = rules(
        arguments.file, segment=arguments.segment, where=arguments.where, **given, **reading
    )
    lines = [*found.notes]
    if arguments.out:
        from clusterlab.tables.write.table_writer import write_frame  # it needs polars

        write_frame(found.to_frame(), arguments.out)
        lines.append(f"Wrote {arguments.out}.")
    elif found.rules:
        lines += ["", *aligned([TITLES, *map(in_words, found.rules)])]
    show(arguments, found.summary(), lines)
