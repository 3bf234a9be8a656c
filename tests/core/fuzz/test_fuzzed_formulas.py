import math
import operator

import pytest
from fuzzing import fuzz

from clusterlab.tables.reading import read_table, read_text
from clusterlab.tables.step_forms import Compute, Where
from clusterlab.tables.steps.formula_operations import OPERATIONS, OTHER_NAMES, Type
from clusterlab.tables.steps.formula_syntax import Mistake, quoted_name
from clusterlab.tables.steps.step_runner import StepRefusal, apply_steps

ATOMS = {
    Type.NUMBER: ["age", "spend", "visit duration", "happy", "0", "2", "-1", "1e308", "20%", ".5"],
    Type.DATE: ["joined", "'2024-06-01'", "TODAY", "DATE '0001-01-01'", "'9999-12-31'"],
    Type.TEXT: ['"région <i>"', "buys", "[member id]", "'Agree'", "''", "'%o_'", "'('", "'1e999'"],
    Type.TRUTH: ["age > 40", "spend IS NULL", "TRUE", "student"],
}
"""The first two of each name a column, without which a formula is refused."""
FORMS = {
    "NEGATIVE": "-{}",
    "NOT": "NOT {}",
    "IS NULL": "{} IS NOT NULL",
    "BETWEEN": "{} BETWEEN {} AND {}",
    "IN": "{} NOT IN ({})",
    "IF": "CASE WHEN {} THEN {} ELSE {} END",
    **{sign: f"{{}} {sign} {{}}" for sign in OPERATIONS if not sign[0].isalpha()},
    **{word: f"{{}} {word} {{}}" for word in ("AND", "OR", "LIKE")},
}
PIECES = [
    *"()',\"[]`%.;\0\n٣²é",
    *[" CAST(", " AS ", "::", " EXTRACT(", " FROM ", " CASE ", " NULL ", " DAYS_SINCE(", "9" * 400],
    *["2024-13-45", "31/12/2024", " SELECT ", "(" * 40, *(f" {name}(" for name in OTHER_NAMES)],
]
SIGNS = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
}


def formula(example, kind, depth):
    """Of any operation that gives `kind`, mostly with what it takes."""
    if not depth or example.chance(0.1):
        return (
            "NULL"
            if example.chance(0.05)
            else example.choice(ATOMS[kind][: example.choice([2, 99])])
        )
    fitting = [(n, o) for n in OPERATIONS for o in OPERATIONS[n] if o.gives in (kind, Type.ALIKE)]
    name, operation = example.choice(fitting)
    alike = kind if operation.gives is Type.ALIKE else example.choice([*ATOMS])
    takes = [alike if own is Type.ALIKE else own for own in operation.takes]
    takes = [example.choice([*ATOMS]) if example.chance(0.03) else own for own in takes]
    args = [f"({formula(example, own, depth - 1)})" for own in takes]
    return FORMS[name].format(*args) if name in FORMS else f"{name}({', '.join(args)})"


def test_a_formula_gives_a_column_or_points_at_its_mistake(files, use_table):
    table = read_table(files / "members.csv")

    def check(example):
        text = formula(example, kind := example.choice([*ATOMS]), 3)
        text = example.note(example.mangled(text, PIECES) if example.chance(0.4) else text)
        try:
            made = apply_steps(table, [Compute("new", text)])
        except StepRefusal as refusal:
            example.check_refusal(str(refusal))
            if isinstance(mistake := refusal.cause, Mistake):
                assert 0 <= mistake.span.start <= mistake.span.stop <= len(text)
            return
        use_table(example, made)
        cells = made["new"].cells.to_list()
        assert apply_steps(table, made.steps)["new"].cells.to_list() == cells
        if kind is Type.TRUTH and "yes" in cells and set(cells) <= {"yes", "no", None}:
            with example.may_be_refused():
                kept = apply_steps(table, [Where(text)]).kept_rows()
                assert kept.tolist() == [cell == "yes" for cell in cells]

    fuzz(check, 150)


def arithmetic(example, values, depth):
    """With no more brackets than it needs; how tightly it binds; and its value."""
    if not depth or example.chance(0.2):
        name = example.choice([*values])
        return (name, 3, values[name]) if example.chance(0.8) else (f"-{name}", 3, -values[name])
    binding, work = SIGNS[sign := example.choice([*SIGNS])]
    left, left_binding, a = arithmetic(example, values, depth - 1)
    right, right_binding, b = arithmetic(example, values, depth - 1)
    left = f"({left})" if left_binding < binding else left
    right = f"({right})" if right_binding <= binding else right
    value = work(a, b) if b or sign != "/" else math.nan
    return example.choice([" ", ""]).join([left, sign, right]), binding, value


def test_arithmetic_is_done_in_the_usual_order():
    table = read_text("a,b c,end\n3,0.5,-8\n4,1.5,2\n")
    values = {"a": 3, "b c": 0.5, quoted_name("end"): -8, "0": 0, "2.5": 2.5, "7": 7}

    def check(example):
        text, _, value = example.note(arithmetic(example, values, 4))
        made = apply_steps(table, [Compute("new", f"CASE WHEN a = 3 THEN {text} ELSE 1 END")])[
            "new"
        ]
        assert (math.nan if made.gaps[0] else made.values[0]) == pytest.approx(value, nan_ok=True)

    fuzz(check, 60)
