"""A table's filters and computed columns in SQL.

What has no answer is NULL, as in `formula_values.py`, where a database would stop with an error.
"""

import math
from collections.abc import Callable, Sequence

from clusterlab.base.errors import Refusal
from clusterlab.export.sql.cells import Cells
from clusterlab.export.sql.dialects import Dialect
from clusterlab.export.sql.spellings import Spellings
from clusterlab.tables.answer_forms import LONGEST_CODE, level_key
from clusterlab.tables.step_forms import Compute, Step, Where
from clusterlab.tables.steps.column_values import distinct_texts
from clusterlab.tables.steps.formula_operations import ALIKE, DATE, NUMBER, ONE_OR_ZERO, TEXT, TRUTH
from clusterlab.tables.steps.formula_types import EQUALITIES, Term
from clusterlab.tables.steps.step_runner import formula_of, stages
from clusterlab.tables.table import Table

_INFIX = {"+", "-", "*", "=", "<>", "<", "<=", ">", ">=", "AND", "OR"}
_CHAINS = ({"+", "-"}, {"*"}, {"AND"}, {"OR"})
_CALLED = {"ABS", "FLOOR", "TRIM", "COALESCE", "NULLIF"}
_FORMS = {
    "/": "({0} / NULLIF({1}, 0))",
    "NEGATIVE": "(- {0})",
    "NOT": "(NOT {0})",
    "IS NULL": "({0} IS NULL)",
    "BETWEEN": "({0} BETWEEN {1} AND {2})",
    "CEIL": "(-FLOOR(- {0}))",
    "INT": "(SIGN({0}) * FLOOR(ABS({0})))",
    "%": "(SIGN({0}) * (ABS({0}) - ABS({1}) * FLOOR(ABS({0} / NULLIF({1}, 0)))))",
    "LN": "CASE WHEN {0} > 0 THEN {ln} END",
    "LOG10": "CASE WHEN {0} > 0 THEN {log10} END",
    "SQRT": "CASE WHEN {0} >= 0 THEN SQRT({0}) END",
    "EXP": "CASE WHEN {0} < -700 THEN 0 WHEN {0} < 709.78 THEN EXP({0}) END",
    "^": "CASE WHEN {0} = 0 THEN CASE WHEN {1} >= 0 THEN POWER({0}, {1}) END "
    "WHEN {0} < 0 AND {1} <> FLOOR({1}) THEN NULL "
    "WHEN {1} * {ln_of_size} < -700 THEN 0 "
    "WHEN {1} * {ln_of_size} < 709.78 THEN POWER({0}, {1}) END",
}
_LONGEST = 100_000


class _Inexpressible(Exception):
    """With the reason, to follow the name of the step."""


class SqlSteps:
    def __init__(self, table: Table, cells: Cells, dialect: Dialect) -> None:
        self._cells, self._dialect = cells, dialect
        self._terms: dict[Step, Term] = {}
        for step, stage in zip(table.steps, stages(table, table.steps), strict=False):
            if not isinstance(step, Where | Compute):
                raise _refusal(step, "")
            self._terms[step] = formula_of(step, stage).term
        self._computed = {step.name: step for step in self._terms if isinstance(step, Compute)}

    def conditions(self) -> list[str]:
        return [self._of_step(step) for step in self._terms if isinstance(step, Where)]

    def value(self, name: str, as_number: bool) -> str:
        """Of a column of the file, or a computed one."""
        if name not in self._computed:
            return self._cells.number(name) if as_number else self._cells.text(name)
        value, kind = self._of_step(step := self._computed[name]), self._terms[step].type
        if as_number != (kind is NUMBER):
            raise _Inexpressible(", since databases differ in how they write a number")
        if kind is TRUTH:
            return _either(value, self._constant("yes"), self._constant("no"))
        return value if as_number else f"TRIM({value})"

    def _of_step(self, step: Step) -> str:
        try:
            return self._sql(self._terms[step])
        except _Inexpressible as why:
            raise _refusal(step, str(why)) from None

    def _sql(self, term: Term) -> str:
        dialect = self._dialect
        if term.type is DATE:
            raise _Inexpressible(", since every database counts dates in its own way")
        if term.column:
            return self.value(term.column.name, term.type is NUMBER)
        if term.operation is None and term.constant is None:
            null = (dialect.text if term.type is TEXT else dialect.number).format("NULL")
            return f"({null} = 1)" if term.type is TRUTH else null
        if term.operation is None:
            return self._constant(term.constant)
        args = list(map(self._sql, term.args))
        if any({term.op, term.args[0].op} <= chain for chain in _CHAINS):
            args[0] = args[0][1:-1]  # its brackets, of which SQLite's parser takes few in a row
        if term.op in ("NUMBER", "TEXT") and term.args[0].type is term.type:
            return args[0]
        if any(arg.type is TEXT for arg in term.args[:1]):
            text = self._of_texts(term, args)
        else:
            text = self._of_values(term, args)
        if len(text) > _LONGEST:
            raise _Inexpressible(", since it is too long")
        return text

    def _of_values(self, term: Term, args: list[str]) -> str:
        assert term.operation is not None
        one, zero = map(self._dialect.literal, (1, 0))
        if term.operation is ONE_OR_ZERO:
            return _either(args[0], one, zero)
        # In SQL Server a condition is no value, so it is compared and chosen as a number.
        if ALIKE in term.operation.takes and term.args[-1].type is TRUTH:
            tests = range(0, len(args) - 1, 2) if term.op == "IF" else ()
            args = [arg if at in tests else _either(arg, one, zero) for at, arg in enumerate(args)]
            if term.operation.gives is ALIKE:
                return f"({self._applied(term.op, args)} = 1)"
        return self._applied(term.op, args)

    def _of_texts(self, term: Term, args: list[str]) -> str:
        assert term.operation is not None
        dialect, op, (first, *others) = self._dialect, term.op, term.args
        words = [own.constant for own in others if isinstance(own.constant, str)]
        only_words = len(words) == len(others)
        if op in EQUALITIES and first.column and only_words:
            spellings = Spellings(first.column, dialect)
            test = " OR ".join(spellings.test(args[0], word.strip()) for word in words)
            return f"({'NOT ' * (op == '<>')}({test}))"
        # Only the letters of the words decide whether a text matches them.
        deciding = others if only_words and op in (*EQUALITIES, "LIKE", "NULLIF") else term.args
        if op in ("MIN", "MAX"):
            raise _Inexpressible(f", since databases differ in their {op} of text")
        if op in ("LOWER", "UPPER"):
            return self._in_case(op, args[0], deciding)
        if op == "LIKE":
            text, pattern = (self._in_case("LOWER", arg, deciding) for arg in args)
            return dialect.like.format(text, dialect.replaced(pattern, dialect.like_escapes))
        if op == "NULLIF":
            same = " = ".join(self._key(arg, deciding) for arg in args)
            return f"CASE WHEN {same} THEN NULL ELSE {args[0]} END"
        if term.operation.compares:
            args = [
                dialect.quoted(level_key(own.constant.strip()))
                if isinstance(own.constant, str) and own is not first
                else self._key(f"TRIM({arg})", deciding)
                for own, arg in zip(term.args, args, strict=True)
            ]
        return self._applied(op, args)

    def _applied(self, op: str, args: list[str]) -> str:
        dialect = self._dialect
        if op in _INFIX:
            return f"({args[0]} {op} {args[1]})"
        if op in _CALLED:
            return f"{op}({', '.join(args)})"
        if op in _FORMS:
            ln, log10 = dialect.ln.format, dialect.log10.format(args[0])
            size = ln(f"NULLIF(ABS({args[0]}), 0)")
            return _FORMS[op].format(*args, ln=ln(args[0]), log10=log10, ln_of_size=size)
        match op:
            case "||":
                return dialect.concatenated(args)
            case "LENGTH":
                return f"({dialect.length.format(args[0])} * {dialect.literal(1)})"
            case "IN":
                return f"({args[0]} IN ({', '.join(args[1:])}))"
            case "IF":
                pairs = zip(args[::2], args[1::2], strict=False)
                cases = (f"WHEN {test} THEN {value}" for test, value in pairs)
                return f"CASE {' '.join(cases)} ELSE {args[-1]} END"
            case "ROUND":  # a database's own takes a half to the even side, or wants a decimal
                factor = f"POWER({dialect.literal(10)}, {args[1]})" if args[1:] else "1"
                return f"(SIGN({args[0]}) * FLOOR(ABS({args[0]} * {factor}) + 0.5) / {factor})"
            case "MIN" | "MAX":
                return _extreme("<=" if op == "MIN" else ">=", args)
            case "SUM" | "AVG":
                total = " + ".join(f"COALESCE({arg}, 0)" for arg in args)
                known = " + ".join(f"CASE WHEN {arg} IS NULL THEN 0 ELSE 1 END" for arg in args)
                mean = f" / NULLIF({known}, 0)" * (op == "AVG")
                return f"CASE WHEN {known} > 0 THEN ({total}){mean} END"
        raise _Inexpressible(f", since databases differ in their {op}")

    def _constant(self, value: float | str | bool | None) -> str:
        if isinstance(value, bool):
            return f"(1 = {value:d})"
        if isinstance(value, str):
            return f"({self._dialect.text.format(self._dialect.quoted(value))})"
        assert value is not None
        if not math.isfinite(value):
            raise _Inexpressible(", since a number in it is too large")
        return self._dialect.literal(value)

    def _key(self, text: str, deciding: Sequence[Term]) -> str:
        """As `category_keys`."""
        length, lower = self._dialect.length.format(text), self._in_case("LOWER", text, deciding)
        key = f"CASE WHEN {length} > {LONGEST_CODE} THEN {lower} ELSE {text} END"
        return self._dialect.ordered.format(key)

    def _in_case(self, op: str, text: str, deciding: Sequence[Term]) -> str:
        """Some databases know the case of A to Z only, so other letters are changed by name."""
        change: Callable[[str], str] = str.lower if op == "LOWER" else str.upper
        letters = set()
        for part in (part for term in deciding for part in term.parts() if part.type is TEXT):
            if part.column:
                found = distinct_texts(part.column)[0].str.extract_all(r"[^\x00-\x7f]")
                letters |= set(found.explode().drop_nulls().unique())
            elif isinstance(word := part.constant, str):
                letters |= set(word + word.lower() + word.upper())
        changes = {own: change(own) for own in sorted(letters) if own != change(own)}
        changes = {old: new for old, new in changes.items() if not old.isascii()}
        return f"{op}({self._dialect.replaced(text, changes)})"


def _extreme(beats: str, values: Sequence[str]) -> str:
    """Skipping gaps, which LEAST and GREATEST do in only some databases."""
    cases = []
    for at, value in enumerate(values[:-1]):
        tests = (f"{value} {beats} COALESCE({other}, {value})" for other in values[at + 1 :])
        cases.append(f"WHEN {' AND '.join(tests)} THEN {value}")
    return f"CASE {' '.join(cases)} ELSE {values[-1]} END"


def _either(test: str, yes: str, no: str) -> str:
    return f"CASE WHEN {test} THEN {yes} WHEN NOT {test} THEN {no} END"


def _refusal(step: Step, why: str) -> Refusal:
    return Refusal(f'SQL cannot express the step "{step!s:.200}"{why}. Label a file instead.')
