import csv
import io
from datetime import date, timedelta

import pytest
from everyday_files import ITEMS, SCALE
from fuzzing import fuzz

from clusterlab.tables.reading import read_text
from clusterlab.tables.rereading import with_kinds
from clusterlab.tables.table import Kind

EPOCH = date(1970, 1, 1)
SWAPPED = str.maketrans(",.", ".,")
OTHER_DIGITS = [{ord("0") + n: zero + n for n in range(10)} for zero in (0xFF10, 0x660)]
"""Full-width and Arabic."""
NUMBERS = [
    "{:.2f}".format,
    "{:,.2f}".format,
    "{:.8e}".format,
    "{:.2f}%".format,
    "{:.2f} kg".format,
    lambda x: f"{x:,.2f} €".translate(SWAPPED),
    lambda x: f"{x:,.2f}".replace(",", "\u00a0").replace("-", "−"),
    lambda x: f"(${-x:,.2f})" if x < 0 else f"${x:,.2f}",
    lambda x: f"{-x:.2f}-" if x < 0 else f"{x:.2f}",
    lambda x: f"USD {x:,.2f}",
    lambda x: f"${x / 1000:.5f}k",
]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%Y-%m-%dT00:00:00"]
DURATIONS = ["{}:{:02}:00", "{}h {}m", "PT{}H{}M", "0 days {:02}:{:02}:00", "{} hours, {} minutes"]
NAMES = ["amount", "duration", "date", "id", "Q1", "price", "currency", "class", "weight", "zip"]
PIECES = [
    *"0159.,:-+/%$€()<>eEkMhms ;'*٣²½\u00a0\n",
    *["9" * 20, "9" * 400, "e308", "e-400", "0000", "inf", "NA", "None", "Dr", "PT", " days "],
    *["Agree", "1 - ", " stars", "Don't know", "+25:00", "Z", " PM", "Feb", "[note 2]", "İ", "ß"],
]


def numbers(example, rows):
    values = [round(example.uniform(-9000, 9000), 2) for _ in range(rows)]
    return "amount", list(map(example.choice(NUMBERS), values)), values


def dates(example, rows):
    days = [20_000 + 18, *(example.randint(10_000, 20_000) for _ in range(rows - 1))]  # the 22nd
    form = example.choice(DATES)
    return "date", [(EPOCH + timedelta(day)).strftime(form) for day in days], days


def durations(example, rows):
    minutes, form = [example.randint(20, 300) for _ in range(rows)], example.choice(DURATIONS)
    return "duration", [form.format(*divmod(own, 60)) for own in minutes], minutes


def ratings(example, rows):
    levels = [*range(5), *example.choices(range(5), k=rows)][:rows]
    spell = example.choice([str, str.lower, str.upper, " {} ".format])
    return "Q1", [spell(SCALE[level]) for level in levels], [level + 1 for level in levels]


def several_answers(example, rows):
    chosen = [example.sample(ITEMS[:4], example.randint(1, 3)) for _ in range(rows)]
    return "buys", list(map(example.choice([";", "; ", ", "]).join, chosen)), chosen


def read(columns):
    csv.writer(text := io.StringIO()).writerows([columns, *zip(*columns.values(), strict=True)])
    return read_text(text.getvalue())


def beside_a_measurement(example, name, cells):
    return {"height": [round(example.gauss(170, 9), 1) for _ in cells], name: example.note(cells)}


def test_written_values_are_read_back():
    def check(example):
        write = example.choice([numbers, numbers, dates, durations, ratings])
        name, cells, values = write(example, example.randint(20, 40))
        column = read(beside_a_measurement(example, name, cells))[name]
        assert column.values is not None, column.reason
        assert column.values.tolist() == pytest.approx(values)

    fuzz(check, 60)


def test_several_answers_are_read_back():
    def check(example):
        name, cells, chosen = several_answers(example, example.randint(40, 80))
        flags = read(beside_a_measurement(example, name, cells))[name].flags
        assert {flag.name: flag.values.tolist() for flag in flags} == {
            f"buys: {item}": [item in own for own in chosen] for item in ITEMS[:4]
        }

    fuzz(check, 10)


def test_any_cells_give_a_sound_table_or_a_refusal(use_table):
    def odd_column(example, rows):
        write = example.choice([numbers, numbers, dates, durations, ratings, several_answers])
        name, cells, _ = write(example, rows)
        share, pieces = example.choice([0.05, 0.2, 1]), example.some(PIECES, 3)
        cells = [example.mangled(own, pieces) if example.chance(share) else own for own in cells]
        if example.chance(0.2):
            digits = example.choice(OTHER_DIGITS)
            cells = [own.translate(digits) if example.chance(share) else own for own in cells]
        elif example.chance(0.25):
            before, after = ("".join(example.some(pieces, 2, 0)) for _ in "ab")
            cells = [f"{before}{example.randint(0, 12)}{after}" for _ in cells]
        return example.choice([name, *example.some(NAMES, 1)]), cells

    def check(example):
        rows = example.choice([1, 3, 12, 30])
        columns = dict(odd_column(example, rows) for _ in range(example.randint(1, 4)))
        with example.may_be_refused():
            table = read(example.note(columns))
            if example.chance(0.3):
                kind = example.note(example.choice([Kind.NUMBER, Kind.CATEGORY]))
                table = with_kinds(table, table.names[:1], kind)
        if not example.refused:
            use_table(example, table)

    fuzz(check, 100)
