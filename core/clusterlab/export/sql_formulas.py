"""A table's filters and computed columns in standard SQL."""

from collections.abc import Callable

from clusterlab.base.errors import Refusal
from clusterlab.export.sql_text import identifier, is_spelled, quoted
from clusterlab.tables.step_forms import Compute, Step, Where
from clusterlab.tables.steps.formula_operations import DATE, NUMBER, ONE_OR_ZERO, TEXT, TRUTH
from clusterlab.tables.steps.formula_types import Term
from clusterlab.tables.steps.step_runner import formula_of, stages
from clusterlab.tables.table import Table

_INFIX = {"+", "-", "*", "=", "<>", "<", "<=", ">", ">=", "AND", "OR", "||"}
_CALLED = {"ABS", "EXP", "FLOOR", "CEIL", "LOWER", "UPPER", "TRIM", "LENGTH", "COALESCE", "NULLIF"}
_FORMS = {
    "/": "(1.0 * {0} / NULLIF({1}, 0))",
    "^": "POWER({0}, {1})",
    "NEGATIVE": "(-{0})",
    "NOT": "(NOT {0})",
    "IS NULL": "({0} IS NULL)",
    "BETWEEN": "({0} BETWEEN {1} AND {2})",
    "LIKE": "(LOWER({0}) LIKE LOWER({1}))",
    "LN": "CASE WHEN {0} > 0 THEN LN({0}) END",
    "LOG10": "CASE WHEN {0} > 0 THEN LN({0}) / LN(10) END",
    "SQRT": "CASE WHEN {0} >= 0 THEN SQRT({0}) END",
}
_LONGEST = 100_000


class SqlSteps:
    """`number_of` gives a column of the file as numbers, with NULL for what is read as a gap."""

    def __init__(self, table: Table, number_of: Callable[[str], str]) -> None:
        self._number_of = number_of
        self._terms: dict[Step, Term] = {}
        for step, stage in zip(table.steps, stages(table, table.steps), strict=False):
            if not isinstance(step, Where | Compute):
                raise _refusal(step, "")
            self._terms[step] = formula_of(step, stage).term
        self.computed = {step.name: step for step in self._terms if isinstance(step, Compute)}

    def conditions(self) -> list[str]:
        return [
            self._sql(step, term) for step, term in self._terms.items() if isinstance(step, Where)
        ]

    def column(self, name: str) -> str:
        term = self._terms[step := self.computed[name]]
        value = self._sql(step, term)
        return _either(value, "'yes'", "'no'") if term.type is TRUTH else value

    def _sql(self, step: Step, term: Term) -> str:
        if term.type is DATE:
            raise _refusal(step, ", since every database counts dates in its own way")
        if column := term.column:
            if column.name in self.computed:
                return self.column(column.name)
            if term.type is NUMBER:
                return self._number_of(column.name)
            return f"NULLIF(TRIM(CAST(r.{identifier(column.name)} AS VARCHAR(4000))), '')"
        if term.operation is None:
            return _constant(term.constant)
        args = [self._sql(step, arg) for arg in term.args]
        if term.operation.compares and term.args[0].type is TEXT:
            words = [arg.constant for arg in term.args[1:] if isinstance(arg.constant, str)]
            if term.op in ("=", "<>", "IN") and len(words) == len(args) - 1:
                test = " OR ".join(is_spelled(args[0], word.strip()) for word in words)
                return f"({'NOT ' * (term.op == '<>')}({test}))"
            args = [f"LOWER({arg})" for arg in args]
        text = (
            _either(args[0], "1", "0") if term.operation is ONE_OR_ZERO else _joined(term.op, args)
        )
        if not text or len(text) > _LONGEST:
            raise _refusal(step, f", since databases differ in their {term.op}" * (not text))
        return text


def _joined(op: str, args: list[str]) -> str:
    """Empty where there is no form that all databases share."""
    if op in _INFIX:
        return f"({args[0]} {op} {args[1]})"
    if op in _CALLED:
        return f"{op}({', '.join(args)})"
    if op == "IN":
        return f"({args[0]} IN ({', '.join(args[1:])}))"
    if op == "IF":
        cases = (
            f"WHEN {test} THEN {value}" for test, value in zip(args[::2], args[1::2], strict=False)
        )
        return f"CASE {' '.join(cases)} ELSE {args[-1]} END"
    if op in ("SUM", "AVG"):
        total = " + ".join(f"COALESCE({arg}, 0)" for arg in args)
        known = " + ".join(f"CASE WHEN {arg} IS NULL THEN 0 ELSE 1.0 END" for arg in args)
        return f"CASE WHEN {known} > 0 THEN ({total}){f' / ({known})' * (op == 'AVG')} END"
    return _FORMS.get(op, "").format(*args)


def _constant(value: float | str | bool | None) -> str:
    if isinstance(value, bool):
        return f"(1 = {value:d})"
    return "NULL" if value is None else quoted(value) if isinstance(value, str) else f"({value!r})"


def _either(test: str, yes: str, no: str) -> str:
    return f"CASE WHEN {test} THEN {yes} WHEN NOT {test} THEN {no} END"


def _refusal(step: Step, why: str) -> Refusal:
    return Refusal(f'SQL cannot express the step "{step!s:.200}"{why}. Label a file instead.')
