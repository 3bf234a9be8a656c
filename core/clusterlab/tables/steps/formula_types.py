"""A formula's tree, checked against a table: each part gets a type, or a mistake is pointed at."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches

from clusterlab.base.wording import listing
from clusterlab.tables.answer_forms import Scale, Tick
from clusterlab.tables.steps.column_values import days_of
from clusterlab.tables.steps.formula_operations import (
    ALIKE,
    DATE,
    NUMBER,
    ONE_OR_ZERO,
    OPERATIONS,
    OTHER_NAMES,
    TEXT,
    TRUTH,
    Operation,
    Type,
)
from clusterlab.tables.steps.formula_syntax import Mistake, Node, Span, parse, quoted_name
from clusterlab.tables.table import Column, Kind, Table

_EPOCH = date(1970, 1, 1)
EQUALITIES = ("=", "<>", "IN")


@dataclass(frozen=True, eq=False)
class Term:
    """A column, a constant, or an operation on other terms."""

    type: Type
    """ALIKE for NULL, which fits anywhere."""
    span: Span
    column: Column | None = None
    constant: float | str | bool | None = None
    op: str = ""
    operation: Operation | None = None
    args: tuple["Term", ...] = ()

    def parts(self) -> Iterator["Term"]:
        waiting = [self]
        while waiting:
            yield (term := waiting.pop())
            waiting += reversed(term.args)


def day_number(day: date) -> int:
    return (day - _EPOCH).days


class Formula:
    def __init__(self, text: str, table: Table, today: int, wanted: Type | None = None) -> None:
        self._text, self._table, self._today = text, table, today
        names = [*table.names, *(column.name for column in table.split_columns)]
        called = {table.title(name): name for name in names} | {name: name for name in names}
        self.uses_today = False
        self.term = self._typed(parse(text, called))
        if wanted:
            self.term = self._as(wanted, self.term)
        if not self.columns:
            raise Mistake("It names no column, so every row would get the same.", self.term.span)

    @property
    def columns(self) -> list[str]:
        return [*{term.column.name: None for term in self.term.parts() if term.column}]

    @property
    def text(self) -> str:
        """With each column under the file's own name, which a later renaming does not change."""
        text = self._text
        named = {term.span: term.column.name for term in self.term.parts() if term.column}
        for (start, stop), name in sorted(named.items(), reverse=True):
            text = text[:start] + quoted_name(name) + text[stop:]
        return text.strip()

    def _typed(self, node: Node) -> Term:
        span = node.span
        match node.op:
            case "column":
                column = self._table[node.text]
                kind = TEXT if column.values is None else NUMBER
                return Term(kind if days_of(column) is None else DATE, span, column)
            case "number" | "date":
                written = Term(TEXT, span, constant=node.text)
                return self._as(NUMBER if node.op == "number" else DATE, written)
            case "text":
                return Term(TEXT, span, constant=node.text)
            case "NULL":
                return Term(ALIKE, span)
            case "TRUE" | "FALSE":
                return Term(TRUTH, span, constant=node.op == "TRUE")
            case "TODAY":
                self.uses_today = True
                return Term(DATE, span, constant=float(self._today))
            case "DAYS_SINCE" if len(node.args) in (1, 2):
                earlier, later, *_ = map(self._typed, (*node.args, Node("TODAY", span))[:2])
                return self._applied("-", span, [self._as(DATE, own) for own in (later, earlier)])
        op = OTHER_NAMES.get(node.op, node.op)
        return self._applied(op, span, list(map(self._typed, node.args)))

    def _applied(self, op: str, span: Span, args: Sequence[Term]) -> Term:
        mistakes = []
        for operation, takes in self._forms(op, span, len(args)):
            try:
                alike = [arg for arg, kind in zip(args, takes, strict=True) if kind is ALIKE]
                unified = iter(alike := self._unified(op, alike))
                fitted = tuple(
                    next(unified) if kind is ALIKE else self._as(kind, arg)
                    for arg, kind in zip(args, takes, strict=True)
                )
            except Mistake as mistake:
                mistakes.append(mistake)
            else:
                gives = alike[0].type if operation.gives is ALIKE else operation.gives
                return Term(gives, span, op=op, operation=operation, args=fitted)
        raise max(mistakes, key=lambda mistake: mistake.span.start)  # the form that got furthest

    def _forms(self, op: str, span: Span, given: int) -> list[tuple[Operation, tuple[Type, ...]]]:
        """Those for so many arguments, each with the type of every one."""
        if op not in OPERATIONS:
            known = [name for name in (*OPERATIONS, "DAYS_SINCE", "TODAY") if name.isidentifier()]
            close = get_close_matches(op[:50], known, 1)
            hint = (
                f"Did you mean {close[0]}?" if close else "The manual lists those that there are."
            )
            raise Mistake(f"There is no function {op}. {hint}", span)
        forms = []
        for own in OPERATIONS[op]:
            more = given - len(own.takes)
            if op == "IF" and more > 0 and more % 2 == 0:
                forms.append((own, own.takes[:2] * (more // 2) + own.takes))
            elif more == 0 or (more > 0 and own.repeats):
                forms.append((own, own.takes + own.takes[-1:] * more))
        if not forms and OPERATIONS[op][0].repeats:
            message = f"A formula sees one row at a time, so {op} needs several: {op}(a, b, …)."
            raise Mistake(message, span)
        if not forms:
            amounts = dict.fromkeys(str(len(own.takes)) for own in OPERATIONS[op])
            raise Mistake(f"{op} takes {' or '.join(amounts)} in its brackets, not {given}.", span)
        return forms

    def _unified(self, op: str, terms: Sequence[Term]) -> list[Term]:
        """As the columns among them are; a constant gives way."""
        leading = [term for term in terms if term.column or term.op] or terms
        kinds = {term.type for term in leading}
        kind = next((own for own in (DATE, TEXT, NUMBER, TRUTH) if own in kinds), NUMBER)
        column = next((term.column for term in leading if term.column), None)
        has_words = any(isinstance(term.constant, str) for term in terms)
        if column and has_words and column.kind is Kind.ID and op in EQUALITIES:
            kind = TEXT  # a long code has more digits than a number keeps
        elif column and column.answers and kind is NUMBER:
            terms = [self._answer(column, term) for term in terms]
        elif kind is TEXT and op not in EQUALITIES and {NUMBER} & {term.type for term in terms}:
            kind = NUMBER if OPERATIONS[op][0].compares else TEXT
        with suppress(Mistake):
            return [self._as(kind, term) for term in terms]
        if kind is NUMBER and has_words and not OPERATIONS[op][0].compares:
            kind = TEXT
        return [self._as(kind, term) for term in terms]

    def _answer(self, column: Column, term: Term) -> Term:
        """'Agree' as the number that it stands for, so that a scale is compared in its order."""
        answers = column.answers
        if not isinstance(term.constant, str) or not isinstance(answers, Scale | Tick):
            return term
        is_scale = isinstance(answers, Scale)
        numbers = answers.numbers if isinstance(answers, Scale) else {"no": 0.0, "yes": 1.0}
        spellings = {**numbers, **({} if isinstance(answers, Scale) else {answers.mark: 1.0})}
        for level, number in spellings.items():
            if level.casefold() == term.constant.strip().casefold():
                return replace(term, type=NUMBER, constant=number)
        with suppress(Mistake):
            return self._as(NUMBER, term)
        levels = listing([f"'{level}'" for level in numbers], 9)
        holds = "steps" if is_scale else "values"
        raise Mistake(f'The {holds} of "{self._table.title(column.name)}" are {levels}.', term.span)

    def _as(self, kind: Type, term: Term) -> Term:
        written, constant = self._text[slice(*term.span)], term.constant
        if term.type in (kind, ALIKE) or (kind is TEXT and term.column):
            return replace(term, type=kind)
        if kind is TEXT and constant is not None and term.type is not DATE:
            return Term(TEXT, term.span, constant=written.lower())
        if kind is TEXT and term.type is NUMBER:
            return Term(TEXT, term.span, op="TEXT", operation=OPERATIONS["TEXT"][1], args=(term,))
        if isinstance(constant, str) and kind is not TRUTH:
            with suppress(ValueError):
                is_date = kind is DATE
                number = day_number(date.fromisoformat(constant)) if is_date else float(constant)
                return Term(kind, term.span, constant=float(number))
        if (term.type, kind) == (TRUTH, NUMBER):
            return Term(kind, term.span, op="NUMBER", operation=ONE_OR_ZERO, args=(term,))
        hint = {DATE: " Write dates as '2026-12-31'.", TRUTH: " Compare it with =, < or >."}
        if kind is DATE and isinstance(constant, str):
            raise Mistake(f"{written:.60} is not a date as it stands.{hint[DATE]}", term.span)
        message = f"{written:.60} is {term.type}, but {kind} is needed here."
        raise Mistake(message + hint.get(kind, ""), term.span)
