"""Every option of every command, as the parser itself lists them."""

import argparse
import io
import json
import shutil
from contextlib import redirect_stderr, redirect_stdout

from fuzzing import fuzz

from clusterlab.cli import build_parser, main
from clusterlab.tables.reading import read_table
from clusterlab.tables.step_forms import SUMMARIES

TABLES = ["members.csv", "members.csv", "purchases.csv", "months.csv", "baskets.txt", "photo.png"]
BEGINNINGS = [
    *(["run", table] for table in TABLES * 2),
    *([command, table] for command in ("inspect", "rules") for table in TABLES[1:]),
    ["run", "purchases.csv", "--per", "customer"],
    ["run", "months.csv", "--by-row", "shape"],
    ["sweep", "months.csv", "--to", "3"],
    ["rules", "members.clusterlab"],
    ["report", "members.clusterlab", "--out", "out.xlsx"],
    *[["predict", "members.clusterlab", "members later.csv", "--out", "out.csv"]] * 4,
    ["predict", "photo.clusterlab", "photo.png", "--out", "out.png"],
    ["grade", "lesson.toml", "handed in"],
]
WHOLE = ["0", "1", "1", "2", "2", "3", "7", "-1", "60", "9" * 30]
NUMBERS = [*WHOLE, "0.5", "0.01", "1e-320", "1e308", "nan", "inf"]
TEXTS = ["", " ", "=", "é", "\udcff", "a" * 300, "1,2", "tab", "shape", "shares", *SUMMARIES]
TARGETS = [f"out.{end}" for end in ("csv", "xlsx", "parquet", "png", "svg", "html", "odd")]
TARGETS += ["", ".", "handed in", "gone/out.csv", "a" * 300 + ".csv", "members.csv/out.csv"]


def options_of(parser, command):
    commands = next(a for a in parser._actions if isinstance(a, argparse._SubParsersAction))
    return [own for own in commands.choices[command]._actions[1:] if own.option_strings]


def value_for(example, option, names):
    """Mostly of the kind that the help shows."""
    shown, name = str(option.metavar), example.choice(names)
    if shown in ("FILE", "PROJECT"):
        return example.choice(TARGETS)
    if example.chance(0.1):
        return example.choice([*TEXTS, *NUMBERS])
    if option.choices or ("|" in shown and option.nargs is None):
        return example.choice([*(option.choices or shown.split("|"))])
    if option.type is int or shown in ("N", "X"):
        return example.choice(NUMBERS if shown == "X" else WHOLE)
    number = example.choice(NUMBERS)
    forms = {"CONDITION": f'"{name}" > {number}', "X,Y": f"{number},1"}
    if "=" in shown:
        return f'new = 1 / "{name}"' if "FORMULA" in shown else f"{name}={number}"
    return forms.get(shown) or example.choice([name, name, name, example.choice(TEXTS)])


def words_for(example, option, names):
    amount = {None: 1, "+": example.randint(1, 3), "*": example.randint(0, 2)}
    values = range(amount.get(option.nargs, option.nargs))
    flag = example.choice(option.option_strings)
    return [flag, *(value_for(example, option, names) for _ in values)]


def test_any_options_give_a_result_or_a_refusal(files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    parser, names = build_parser(), {own: read_table(files / own).names for own in TABLES}

    def check(example):
        words = [*example.choice(BEGINNINGS)]
        options, columns = options_of(parser, words[0]), names.get(words[1], names["members.csv"])
        chosen = example.some(options, 3)
        chosen += [own for own in options if own.dest == "algorithm" and example.chance(0.4)]
        for option in chosen:
            words += words_for(example, option, columns)
        words += ["--json"] * example.chance(0.5)
        try:
            with redirect_stdout(out := io.StringIO()), redirect_stderr(err := io.StringIO()):
                status = main(example.note(words))
        except SystemExit as wrong_usage:
            status = wrong_usage.code
        if status:
            assert not out.getvalue()
            example.check_refusal(err.getvalue().splitlines()[-1])
        elif "--json" in words:
            json.dumps(json.loads(out.getvalue()), allow_nan=False)

    fuzz(check, 80)
