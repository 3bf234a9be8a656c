"""The notation of each column, as settled for a whole file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, TypeVar

import polars as pl

from clusterlab.base.light_dataclass import light_dataclass
from clusterlab.base.work import in_chunks, report
from clusterlab.tables.cells.kinds.kinds import MEASUREMENT, Verdict
from clusterlab.tables.cells.notations.dates import date_format
from clusterlab.tables.cells.notations.decimal_marks import Evidence, evidence
from clusterlab.tables.cells.notations.durations import duration_form
from clusterlab.tables.cells.notations.numbers import SAMPLE_CELLS, sample, share_of_numbers
from clusterlab.tables.cells.notations.shorthand import Shorthand
from clusterlab.tables.cells.notations.suffixes import suffix_of, without_suffix
from clusterlab.tables.cells.prescan import Content, prescan, sampled_evidence
from clusterlab.tables.table import DurationForm

T = TypeVar("T")

_CELLS_A_THREAD = 100_000
_FIRST_COLUMNS, _FIRST_CELLS = 50, 100
_NO_EVIDENCE = Evidence()


class Notation(NamedTuple):
    decimal: str = "."
    date_format: str | None = None
    duration: DurationForm | None = None
    suffix: str | None = None
    """A pattern for the unit or the flags that follow its numbers."""
    shorthand: Shorthand = Shorthand()
    numeric: bool = False
    """Enough of its cells look like numbers that all are worth parsing."""
    plain: bool = False
    """A sample holds only numbers as a program writes them, so none of them is a code."""
    few_words: bool = False
    """A sample holds only words, which come up again and again."""
    missing_codes: tuple[str, ...] = ()


_UNREMARKABLE = Notation()
_NOTATIONS = {
    Content.PLAIN_NUMBERS: Notation(numeric=True, plain=True),
    Content.FEW_WORDS: Notation(few_words=True),
    Content.WORDS: _UNREMARKABLE,
}


@light_dataclass()
class Field:
    name: str
    given_name: str
    """The name as far as it hints at a meaning: blank if we made `name` up."""
    notation: Notation
    declared: Verdict | None
    is_first: bool


@light_dataclass()
class Look:
    """What a column's cells show, before the file's decimal mark is known."""

    numbers: pl.Series
    """The cells without what stands around their numbers."""
    notation: Notation = _UNREMARKABLE
    evidence: Evidence = _NO_EVIDENCE


def in_blocks(work: Callable[[range], list[T]], columns: Sequence[pl.Series]) -> list[T]:
    """`work(places)` for some adjoining columns at a time, on several threads.

    A call to polars costs as much as a thousand cells, so short columns are best taken together.
    """
    size = max(1, _CELLS_A_THREAD // len(columns[0]))
    blocks = in_chunks(lambda start, stop: work(range(start, stop)), len(columns), size)
    return list(chain.from_iterable(blocks))


def look_at_columns(
    frame: pl.DataFrame,
    names: Sequence[str],
    codes: Sequence[tuple[str, ...]],
    declared: Mapping[int, Verdict],
) -> list[Look]:
    """`codes` are each column's own spellings of missing.

    Columns of plain numbers have no evidence until `with_full_evidence`, which is seldom needed.
    """
    columns, dtypes = frame.get_columns(), frame.dtypes

    def look_at(places: range) -> list[Look]:
        report("Looking at the columns")
        texts = [place for place in places if isinstance(dtypes[place], pl.String)]
        seen = dict(zip(texts, _prescanned([columns[at] for at in texts]), strict=True))
        return [
            (seen[at] or _closely(columns[at], names[at], codes[at], declared.get(at)))
            if at in seen
            else _typed(columns[at])
            for at in places
        ]

    return in_blocks(look_at, columns)


def is_plainly_the_point(looks: Sequence[Look], given: str | None) -> bool:
    """Whether it is every column's decimal mark, whatever more the plain numbers might say."""
    if given == "," or any(look.evidence.comma for look in looks):
        return False
    if given or any(look.evidence.point for look in looks):
        return True
    plain = [look.numbers for look in looks if look.notation.plain][:_FIRST_COLUMNS]
    return bool(plain) and any(own.point for own in sampled_evidence(plain, _FIRST_CELLS))


def with_full_evidence(looks: Sequence[Look]) -> list[Look]:
    columns = [look.numbers for look in looks]

    def look_again(places: range) -> list[Look]:
        report("Looking at the columns")
        plain = [at for at in places if looks[at].notation.plain]
        found = sampled_evidence([columns[at] for at in plain], SAMPLE_CELLS) if plain else []
        changed = {}
        for at, own in zip(plain, found, strict=True):
            is_settled = own.mark or len(columns[at]) <= SAMPLE_CELLS
            own = own if is_settled else evidence(columns[at])
            changed[at] = Look(columns[at], looks[at].notation, own)
        return [changed.get(at, looks[at]) for at in places]

    return in_blocks(look_again, columns)


def _prescanned(columns: list[pl.Series]) -> list[Look | None]:
    """None for the columns that need a closer look."""
    if not columns:
        return []
    notations = map(_NOTATIONS.get, prescan(columns))
    return [Look(c, own) if own else None for c, own in zip(columns, notations, strict=True)]


def with_odd_cells(field: Field, cells: pl.Series) -> Field:
    """For a column that looked plain and is not quite: with the flags or letters that it uses."""
    notation = field.notation
    found = _closely(cells, field.given_name, notation.missing_codes, field.declared).notation
    return replace(
        field, notation=notation._replace(suffix=found.suffix, shorthand=found.shorthand)
    )


def _typed(cells: pl.Series) -> Look:
    form = DurationForm.MINUTES if cells.dtype == pl.Duration else None
    return Look(cells, Notation(duration=form))


def _closely(cells: pl.Series, name: str, codes: tuple[str, ...], declared: Verdict | None) -> Look:
    if share_of_numbers(cells, codes) == 1:
        return Look(cells, Notation(numeric=True), evidence(cells))
    if form := duration_form(name, cells, codes, measured=declared == MEASUREMENT):
        return Look(cells, Notation(duration=form))
    suffix = suffix_of(cells)
    numbers = without_suffix(cells, suffix)
    shorthand = Shorthand.of(numbers)
    if shorthand.occurs_in(sample(numbers)):
        stripped = shorthand.stripped(numbers)
        if share_of_numbers(stripped, codes) >= 0.75:
            numbers = stripped
        else:  # beside "loft" and "villa", "3+" is one more word
            shorthand = Shorthand(bounds=False, letters=())
    if share_of_numbers(numbers, codes) >= 0.4:
        notation = Notation(numeric=True, suffix=suffix, shorthand=shorthand)
        return Look(numbers, notation, evidence(numbers))
    return Look(cells, Notation(date_format=date_format(cells, codes), shorthand=shorthand))
