"""Steps as the command and the Python call name them: ("where", "age > 17"), ("per", "id")."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clusterlab.base.errors import Refusal
from clusterlab.tables.step_forms import ByRow, Compute, Per, Step, Summary, Where
from clusterlab.tables.steps.formula_syntax import UnknownColumn, quoted_name, with_brackets
from clusterlab.tables.steps.purchase_logs import usual_filters, usual_steps
from clusterlab.tables.steps.series import usual_series
from clusterlab.tables.steps.step_runner import StepRefusal, finished, taken
from clusterlab.tables.table import Table

Words = tuple[str, ...]
_OF_PER = ("summary", "order", "summaries_only")
_ASSIGNMENT = re.compile(r'\s*(?:"(?P<quoted>(?:[^"]|"")+)"\s*|(?P<bare>[^=]+))=(?!=)(.*)', re.S)


def with_steps_named(table: Table, named: Sequence[Words], columns: Sequence[str] = ()) -> Table:
    """In their order; but one that names a column which a later one makes waits for it.

    `columns` are those that are to be clustered, and make the series if "by_row" names none.
    """
    named = [words for words in named if words]
    of_per = [words for words in named if words[0] in _OF_PER]
    waiting, stage = [words for words in named if words[0] not in _OF_PER], table
    if of_per and not any(words[0] == "per" for words in waiting):
        raise Refusal("Summaries and an order column go with --per (per= in Python).")
    while waiting:
        refusals = []
        for words in waiting:
            try:
                stage = _taken(stage, words, of_per, columns)
            except StepRefusal as refusal:
                refusals.append(refusal)
                if not isinstance(refusal.cause, UnknownColumn):
                    raise refusals[0] from None
            else:
                waiting.remove(words)
                break
        else:
            raise refusals[0]
    return finished(stage, table)


def words_of(steps: Iterable[Step]) -> Iterator[Words]:
    """With nothing left to a default, so that they give these very steps."""
    for step in steps:
        match step:
            case Where():
                yield "where", step.condition
            case Compute():
                yield "compute", f"{quoted_name(step.name)} = {step.formula}"
            case ByRow():
                yield "by_row", step.how, *step.columns
            case Per():
                yield from [("per", step.key), ("summaries_only",)]
                yield from [("order", step.order)] * bool(step.order)
                for own in step.summaries:
                    yield "summary", own.how, *filter(None, [own.of]), *own.levels


def without_quotes(words: Words) -> Words:
    """The same step. Windows' two shells have no common way to pass on a double quote."""
    match words:
        case "where", condition:
            return "where", with_brackets(condition)
        case "compute", assignment:
            bare = re.sub(r'^"([^"=]+)"(?= =)', r"\1", assignment)
            name, equals, formula = bare.partition("=")
            return words if '"' in name else ("compute", name + equals + with_brackets(formula))
    return words


def _taken(table: Table, words: Words, of_per: Sequence[Words], columns: Sequence[str]) -> Table:
    match words:
        case "where", condition:
            return taken(table, Where(condition))
        case "compute", assignment:
            if not (found := _ASSIGNMENT.fullmatch(assignment)):
                raise Refusal(f'A computed column is written "NAME = FORMULA", not "{assignment}".')
            name = found["bare"] or found["quoted"].replace('""', '"')
            return taken(table, Compute(name, found[3].strip()))
        case "per", key:
            return _grouped(table, key, of_per)
        case "by_row", how, *names:
            return taken(table, ByRow(how, tuple(names) or usual_series(table, columns)))
    raise Refusal(f"{words!r:.80} is no step. There are where, compute, per and by_row.")


def _grouped(table: Table, key: str, details: Sequence[Words]) -> Table:
    is_usual = ("summaries_only",) not in details
    *first, step = usual_steps(table, key) if is_usual else [Per(key, ())]
    assert isinstance(step, Per)
    for words in details:
        match words:
            case "order", order:
                step = replace(step, order=order)
            case "summary", how, *names:
                summary = Summary(how, "".join(names[:1]), tuple(names[1:]))
                step = replace(step, summaries=(*step.summaries, summary))
    for own in (*first, step):
        table = taken(table, own)
    for own in usual_filters(table) if is_usual else ():
        table = taken(table, own)
    return table
