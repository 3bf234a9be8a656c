"""The options that commands share, built from the declared parameters."""

import argparse
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.algorithms.registry import ALGORITHMS, AUTO
from clusterlab.analysis.auto.request import ORDER_PARAMETERS, Order, Request
from clusterlab.api.clustering import request_of, settings_for
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import (
    SEED,
    Choice,
    Integer,
    K,
    Parameter,
    Positions,
    Settings,
    Switch,
    flag,
)
from clusterlab.base.safe_writes import require_writable, same_file
from clusterlab.base.wording import listing
from clusterlab.cli.step_options import add_step_options
from clusterlab.document.project import SUFFIX
from clusterlab.features.preparation import PREPARATION_PARAMETERS, WEIGHT, Preparation
from clusterlab.geometry.metrics import METRIC
from clusterlab.tables.formats.pictures.pixel_rows import USUAL_PIXELS
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.sources import as_table
from clusterlab.tables.table import Table

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

ABOUT_OUT = "every row with its cluster; as .png, the picture repainted"

# May be repeated, which is the only way to give a name that begins with a dash: --columns=-x
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}


def attach_negative_values(words: Sequence[str]) -> list[str]:
    """argparse would take the -1,2 of `--centroid -1,2` for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] == "--centroid" and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def add_command(
    commands: Commands, name: str, about: str, execute: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(execute=execute, parser=parser)
    return parser


def project_path(text: str) -> Path:
    """The window knows a project by its suffix."""
    return Path(text if text.lower().endswith(SUFFIX) else text + SUFFIX)


def add_project(parser: argparse.ArgumentParser) -> None:
    def existing(text: str) -> Path:
        return saved if (saved := project_path(text)).is_file() else Path(text)

    parser.add_argument("project", type=existing, metavar="PROJECT", help=f"a {SUFFIX} project")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the table or the picture")
    group = parser.add_argument_group("reading (found from the file unless given)")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--header-row", type=int, metavar="N", help="from 1; 0 for no header")
    group.add_argument("--separator", metavar="MARK", help="a character, 'tab' or 'space'")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    group.add_argument(
        "--missing-codes", **_SEVERAL, metavar="CODE", help="more spellings of a gap"
    )
    group.add_argument(
        "--missing-in", **_SEVERAL, type=_column_code, metavar="NAME=CODE", help="for one column"
    )
    group.add_argument(
        "--keep-extremes",
        nargs="*",
        action="extend",
        metavar="NAME",
        help="read no number as a code or a slip, in these columns or in all",
    )
    group.add_argument(
        "--levels",
        nargs="+",
        action="append",
        metavar=("NAME", "LEVEL"),
        help="read a column as a scale with these answers, lowest first",
    )
    group.add_argument("--categories", **_SEVERAL, metavar="NAME", help="read as plain categories")
    group.add_argument("--measurements", **_SEVERAL, metavar="NAME", help="read as plain numbers")
    group.add_argument(
        "--plain-words", action="store_true", help='look for no scales or ticks; "None" is a gap'
    )
    about = f"the most pixels of a picture to take as rows (default: {USUAL_PIXELS:,})"
    group.add_argument("--pixels", type=int, metavar="N", help=about)


def add_clustering_options(
    parser: argparse.ArgumentParser, algorithms: Sequence[str], with_k: bool = True
) -> None:
    add_step_options(parser)
    group = parser.add_argument_group("preparing")
    group.add_argument("--columns", **_SEVERAL, metavar="NAME", help="default: see inspect")
    group.add_argument(
        "--log", nargs="*", action="extend", metavar="NAME", help="use the logarithm of these alone"
    )
    group.add_argument(
        "--weights", **_SEVERAL, type=_column_weight, metavar="NAME=W", help="count it W times"
    )
    group.add_argument("--leave-out", nargs="+", type=int, default=(), metavar="ROW", help="from 0")
    for choice in PREPARATION_PARAMETERS:
        add_parameter(group, choice, "")
    group = parser.add_argument_group("clustering")
    group.add_argument(
        "--algorithm", choices=algorithms, default=DEFAULT, help=f"default: {DEFAULT}"
    )
    for name, parameter in _parameters().items():
        users = [key for key in algorithms if key in ALGORITHMS and ALGORITHMS[key].takes(name)]
        if users and (with_k or not (parameter is K or isinstance(parameter, Positions))):
            add_parameter(group, parameter, f" ({listing(users, 9)})")
    for parameter in ORDER_PARAMETERS if AUTO in algorithms else ():
        add_parameter(group, parameter, "")


def import_options(arguments: argparse.Namespace) -> ImportOptions:
    given = _given(arguments, [field.name for field in fields(ImportOptions)])
    pairs = given.get("missing_in", ())
    given["missing_in"] = {name: [code for own, code in pairs if own == name] for name, _ in pairs}
    given["levels"] = {name.strip(): levels for name, *levels in given.get("levels", ())}
    if given.get("keep_extremes") == []:
        given["keep_extremes"] = True
    return ImportOptions(**given)


def read(arguments: argparse.Namespace) -> Table:
    return as_table(arguments.file, import_options(arguments))


def request(arguments: argparse.Namespace) -> Request:
    given = _given(arguments, [*vars(Preparation()), "leave_out", "steps", METRIC.name])
    if "weights" in given:
        given["weights"] = dict(given["weights"])
    return request_of(read(arguments), **given)


def settings(arguments: argparse.Namespace) -> Settings:
    """The chosen algorithm's parameters. Giving another's is wrong usage."""
    given = _given(arguments, [*_parameters(), *(own.name for own in ORDER_PARAMETERS)])
    algorithm = ALGORITHMS.get(arguments.algorithm)
    own = algorithm.parameters if algorithm else ORDER_PARAMETERS
    taken = {SEED.name, METRIC.name, *(parameter.name for parameter in own)}
    if foreign := [flag(name) for name in given if name not in taken]:
        hint = ", but --from and --to" if algorithm is None and K.name in given else ""
        arguments.parser.error(
            f"--algorithm {arguments.algorithm} takes no {listing(foreign)}{hint}"
        )
    if algorithm is None:
        Order.of(given)  # like a senseless pairing below
        return given
    given = dict(settings_for(algorithm, given))
    algorithm.settings(given)  # refuses a senseless pairing before the file is read
    return given


def check_targets(sources: Sequence[Path], *targets: Path | None) -> None:
    """Before any work, so that a refusal leaves no file written. `sources` are being read."""
    written = [target for target in targets if target is not None]
    for target in written:
        if any(same_file(target, source) for source in sources):
            raise Refusal(f"{target} is the file that is being read. Write to another name.")
    if len({target.resolve() for target in written}) < len(written):
        raise Refusal("Two outputs have the same name. Give each its own.")
    for target in written:
        require_writable(target)


def _parameters() -> dict[str, Parameter]:
    """Of every algorithm. `METRIC` is there whole, so that a refusal can name the pairing."""
    every = {p.name: p for a in reversed(ALGORITHMS.values()) for p in a.parameters}
    return every | {METRIC.name: METRIC}


def _given(arguments: argparse.Namespace, names: Collection[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := vars(arguments).get(name)) is not None}


def add_parameter(group: argparse._ArgumentGroup, parameter: Parameter, users: str) -> None:
    how: dict[str, Any]
    match parameter:
        case Switch():
            how = {"action": argparse.BooleanOptionalAction}
        case Positions():
            how = {"action": "append", "type": _position, "metavar": "X,Y"}
        case Choice():
            how = {"type": _checker(parameter, str), "metavar": "|".join(parameter.options)}
        case Integer():
            how = {"type": _checker(parameter, int), "metavar": "N"}
        case _:
            how = {"type": _checker(parameter, float), "metavar": "X"}
    about = (parameter.help + users).replace("%", "%%")
    group.add_argument(flag(parameter.name), dest=parameter.name, help=about, **how)


def _checker(parameter: Parameter, parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def check(text: str) -> Any:
        try:
            return parameter.check(parse(text))
        except ValueError:
            raise argparse.ArgumentTypeError(f"must be {parameter.allowed}, not {text}") from None

    return check


def _column_code(text: str, example: str = "age=-99") -> tuple[str, str]:
    name, _, code = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"must be like {example}, not {text}")
    return name, code


def _column_weight(text: str) -> tuple[str, float]:
    name, weight = _column_code(text, "age=2")
    return name, _checker(WEIGHT, float)(weight)


def _position(text: str) -> list[float]:
    try:
        numbers = [float(word) for word in text.split(",")]
    except ValueError:
        numbers = [np.nan]
    if not np.isfinite(numbers).all():
        raise argparse.ArgumentTypeError(f"must be numbers with commas between, not {text}")
    return numbers
