"""The text of a formula -> a tree. Only what is parsed here can be said, so a formula has no way
to name a file, another row or any code."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing

LONGEST_FORMULA, _DEEPEST, _LONGEST_CHAIN = 20_000, 30, 250

_TOKEN = re.compile(
    r"""(?P<date>\d{4}-\d\d-\d\d\b|\d\d?/\d\d?/(?:19|20)\d\d\b)
    |(?P<percent>\d+\.?\d*%(?!\s*[\w("[]))
    |(?P<number>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\w))
    |(?P<text>'(?:[^']|'')*'|\u2018[^\u2019]*\u2019)
    |(?P<name>"(?:[^"]|"")*"|`[^`]*`|\[[^]]*]|\u201c[^\u201d]*\u201d)
    |(?P<word>\w+)
    |(?P<sign><=|>=|<>|!=|==|\|\||::|[-+*/%^=<>(),×÷−≤≥≠])""",
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = re.compile(r"\w+(?: +\w+){0,15}")
_SAME = {"!=": "<>", "≠": "<>", "==": "=", "≤": "<=", "≥": ">=", "×": "*", "÷": "/", "−": "-"}
_KEYWORDS = {"AND", "OR", "NOT", "IN", "IS", "BETWEEN", "LIKE", "ILIKE", "NULL", "TRUE", "FALSE"}
_KEYWORDS |= {"CASE", "WHEN", "THEN", "ELSE", "END", "AS", "FROM", "SELECT"}
_COMPARING = 4
_BINDING = {
    "OR": 1,
    "AND": 2,
    **dict.fromkeys(("=", "<>", "<", "<=", ">", ">=", "IS", "NOT", "IN"), _COMPARING),
    **dict.fromkeys(("BETWEEN", "LIKE", "ILIKE"), _COMPARING),
    "||": 5,
    **dict.fromkeys("+-", 6),
    **dict.fromkeys("*/%", 7),
    "^": 9,
    "::": 10,
}
_CASTS = {
    **dict.fromkeys(("FLOAT", "REAL", "DOUBLE", "NUMERIC", "DECIMAL"), "NUMBER"),
    **dict.fromkeys(("INT", "INTEGER", "BIGINT"), "INT"),
    **dict.fromkeys(("TEXT", "VARCHAR"), "TEXT"),
    "DATE": "DATE",
}


class Span(NamedTuple):
    start: int
    stop: int


class Mistake(Refusal):
    """In a formula, at `span`."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


class UnknownColumn(Mistake):
    pass


@dataclass(frozen=True)
class Node:
    op: str
    """An operator or a function in capitals; or "column", "number", "text" or "date"."""
    span: Span
    args: tuple["Node", ...] = ()
    text: str = ""
    depth: int = 0


class _Token(NamedTuple):
    kind: str
    text: str
    span: Span


def parse(formula: str, names: Mapping[str, str]) -> Node:
    """`names` leads from whatever a column may be called to its name."""
    if len(formula) > LONGEST_FORMULA:
        raise Mistake(f"A formula may have {LONGEST_FORMULA:,} characters.", Span(0, 0))
    parser = _Parser(formula, names)
    parser.take("=")  # as in a spreadsheet
    tree = parser.expression()
    parser.expect("", "an operator, such as + or AND,")
    return tree


def quoted_name(name: str) -> str:
    """As a formula must have it."""
    is_plain = name.isidentifier() and name.upper() not in _KEYWORDS
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def with_brackets(formula: str) -> str:
    """The same formula, with [brackets] for the quotes around each name that has none in it."""

    def bracketed(token: re.Match[str]) -> str:
        name = token[0][1:-1]
        return f"[{name}]" if token["name"] and not set(name) & set('[]"`') else token[0]

    return _TOKEN.sub(bracketed, formula)


def quoted_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class _Parser:
    def __init__(self, formula: str, names: Mapping[str, str]) -> None:
        self._formula, self._names = formula, names
        self._folded = {called.casefold(): name for called, name in reversed([*names.items()])}
        self._tokens, self._at, self._depth = list(self._scan()), 0, 0

    def _scan(self) -> Iterator[_Token]:
        formula, at = self._formula, 0
        while (at := len(formula) - len(formula[at:].lstrip())) < len(formula):
            if (found := _TOKEN.match(formula, at)) is None:
                is_quote = formula[at] in "'\"`[\u2018\u201c"
                fault = "is never closed" if is_quote else "has no meaning in a formula"
                raise Mistake(f"The {formula[at]} {fault}.", Span(at, at + 1))
            kind, text = found.lastgroup or "", found[0]
            if kind == "word" and (longer := self._name_with_spaces(at)):
                kind, text = "name", longer
            span = Span(at, at := at + len(text))
            if kind in ("text", "name") and text[0] in "'\"`[\u2018\u201c":
                text = text[1:-1].replace(2 * text[0], text[0])
            elif kind == "sign" or text.upper() in _KEYWORDS:
                kind, text = "sign", _SAME.get(text, text.upper())
            yield _Token(kind, text, span)
        yield _Token("sign", "", Span(len(formula.rstrip()), len(formula)))

    def _name_with_spaces(self, at: int) -> str:
        """People leave out the quotes around Annual income."""
        words = found[0] if (found := _WORDS.match(self._formula, at)) else ""
        while " " in words and words.casefold() not in self._folded:
            words = words.rpartition(" ")[0].rstrip()
        return words if " " in words else ""

    def expression(self, binding: int = 0) -> Node:
        with self._deeper():
            left = self._operand()
            while (sign := self._next).kind == "sign" and _BINDING.get(sign.text, 0) > binding:
                self._at += 1
                left = self._operation(left, sign.text)
            return left

    def expect(self, sign: str, wanted: str = "") -> None:
        if not self.take(sign):
            raise self._missing(wanted or sign)

    def _missing(self, wanted: str) -> Mistake:
        span, before = self._next.span, self._tokens[self._at - 1]
        written = self._formula[slice(*span)].strip()
        if written == "," and before.kind == "number":
            return Mistake("Write numbers with a decimal point and no commas: 1250.5.", span)
        if written == ")" and wanted.startswith("an operator"):
            return Mistake("This ) closes nothing.", span)
        if written.upper() == "SELECT":
            return Mistake("A formula reaches only its own row, so it has no SELECT.", span)
        place = f"before {written}" if written else "at the end"
        return Mistake(f"{wanted[0].upper()}{wanted[1:]} is missing {place}.", span)

    @property
    def _next(self) -> _Token:
        return self._tokens[min(self._at, len(self._tokens) - 1)]

    def take(self, sign: str) -> bool:
        is_next = self._next[:2] == ("sign", sign)
        self._at += is_next
        return is_next

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth > _DEEPEST:
            raise Mistake("It is nested too deeply. Compute it in two steps.", self._next.span)
        self._depth += 1
        yield
        self._depth -= 1

    def _node(self, op: str, start: int, *args: Node) -> Node:
        span = Span(start, self._tokens[self._at - 1].span.stop)
        if (depth := 1 + max((arg.depth for arg in args), default=0)) > _LONGEST_CHAIN:
            raise Mistake("The chain is too long. Use SUM(a, b, …) or IN (a, b, …).", span)
        return Node(op, span, args, depth=depth)

    def _operation(self, left: Node, sign: str) -> Node:
        start = left.span.start
        match sign:
            case "IS":
                negated = self.take("NOT")
                self.expect("NULL")
                test = self._node("IS NULL", start, left)
                return self._node("NOT", start, test) if negated else test
            case "NOT":
                if (test_sign := next(filter(self.take, ("IN", "BETWEEN", "LIKE")), None)) is None:
                    raise self._missing("IN, BETWEEN or LIKE")
                return self._node("NOT", start, self._operation(left, test_sign))
            case "IN":
                self.expect("(")
                return self._node(sign, start, left, *self._arguments())
            case "BETWEEN":
                low = self.expression(_COMPARING)
                self.expect("AND")
                return self._node(sign, start, left, low, self.expression(_COMPARING))
            case "::":
                return self._node(self._cast(), start, left)
        right = self.expression(_BINDING[sign] - (sign == "^"))
        return self._node(sign.replace("ILIKE", "LIKE"), start, left, right)

    def _operand(self) -> Node:
        kind, text, span = self._next
        if kind == "sign":
            return self._signed_operand(text, span.start)
        self._at += 1
        if kind == "word" and self.take("("):
            return self._call(text.upper(), span.start)
        if kind == "word" and text.upper() == "DATE" and self._next.kind == "text":
            return self._node("DATE", span.start, self._operand())
        if kind == "percent":
            return Node("number", span, text=f"{text[:-1]}e-2")
        if kind not in ("word", "name"):
            return Node(kind, span, text=text)
        if name := self._names.get(text) or self._folded.get(text.casefold()):
            return Node("column", span, text=name)
        if text.upper() in ("TODAY", "CURRENT_DATE"):
            return Node("TODAY", span)
        raise self._unknown(text, span)

    def _signed_operand(self, sign: str, start: int) -> Node:
        if sign not in ("(", "-", "+", "NOT", "CASE", "NULL", "TRUE", "FALSE"):
            raise self._missing("a column or a value")
        self._at += 1
        match sign:
            case "(":
                inner = self.expression()
                self.expect(")", "a closing )")
                return inner
            case "-" | "+":
                return self._node(
                    "NEGATIVE" if sign == "-" else "NUMBER", start, self.expression(8)
                )
            case "NOT":
                return self._node(sign, start, self.expression(_COMPARING - 1))
            case "CASE":
                return self._case(start)
        return self._node(sign, start)

    def _case(self, start: int) -> Node:
        subject = None if self._next.text == "WHEN" else self._operand()
        if subject is not None and subject.op != "column":
            raise Mistake("After CASE comes WHEN, or a column.", subject.span)
        parts: list[Node] = []
        while self.take("WHEN"):
            test = self.expression()
            parts.append(self._node("=", test.span.start, subject, test) if subject else test)
            self.expect("THEN")
            parts.append(self.expression())
        if not parts:
            raise self._missing("WHEN")
        parts.append(self.expression() if self.take("ELSE") else Node("NULL", self._next.span))
        self.expect("END")
        return self._node("IF", start, *parts)

    def _call(self, name: str, start: int) -> Node:
        if name.startswith("DATEDIF"):
            raise Mistake(
                "For the days between two dates, write later - earlier.",
                Span(start, start + len(name)),
            )
        if name not in ("CAST", "EXTRACT"):
            return self._node(name, start, *([] if self.take(")") else self._arguments()))
        if name == "CAST":
            inner = self.expression()
            self.expect("AS")
            name = self._cast()
        else:
            name, self._at = self._next.text.upper(), self._at + 1
            self.expect("FROM")
            inner = self.expression()
        self.expect(")", "a closing )")
        return self._node(name, start, inner)

    def _cast(self) -> str:
        if (kind := _CASTS.get(self._next.text.upper())) is None:
            raise self._missing("FLOAT, INT, TEXT or DATE")
        self._at += 1
        return kind

    def _arguments(self) -> list[Node]:
        arguments = [self.expression()]
        while self.take(","):
            arguments.append(self.expression())
        self.expect(")", "a comma or a closing )")
        return arguments

    def _unknown(self, text: str, span: Span) -> UnknownColumn:
        longer = [called for called in self._folded if called.startswith(f"{text.casefold()} ")]
        close = get_close_matches(text.casefold()[:100], list(self._folded), 1, 0.7) or longer
        if close:
            hint = f"Did you mean {quoted_name(self._folded[close[0]])}?"
        elif self._at > 1 and self._tokens[self._at - 2].text in (
            "=",
            "<>",
            "LIKE",
            "THEN",
            "ELSE",
        ):
            hint = f"Put words in single quotes: {quoted_text(text)}."
        else:
            hint = f"The columns are {listing([*dict.fromkeys(self._names.values())], 8)}."
        return UnknownColumn(f'There is no column "{text}". {hint}', span)
