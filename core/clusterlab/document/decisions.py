"""All that ClusterLab decided for the user, each in a sentence and with its undoing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from clusterlab.base.wording import count, listing, quoted_listing, some_columns
from clusterlab.document.document import Document
from clusterlab.features.gaps import row_gaps
from clusterlab.features.preparation import COMPONENTS, MISSING, SCALE, WEIGH
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC
from clusterlab.tables.answer_forms import Choices, Scale, Tick
from clusterlab.tables.cells.answers.answer_columns import describe_answers
from clusterlab.tables.cells.answers.level_lists import answers_in_order
from clusterlab.tables.cells.cell_notes import describe_extremes, describe_unparsed
from clusterlab.tables.formats.code_pages import plain_name
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.row_titles import row_title
from clusterlab.tables.table import Column, Kind, Table

_MOST_SCALES, _MOST_NAMED = 8, 2
Edit = Callable[[Document], Document]


@dataclass(frozen=True)
class Decision:
    sentence: str
    instead: str
    """What undoing it does, for a button."""
    undo: Edit | None
    """None for how the file was read, which the import options change."""


def decisions(document: Document) -> list[Decision]:
    """Those that weigh most on the result come first."""
    if document.dataset.drawn:
        return []
    kinds = _by_auto, _rows, _gaps, _answers, _cells, _unused, _scaling, _reading
    return [decision for kind in kinds for decision in kind(document)]


def _by_auto(document: Document) -> Iterator[Decision]:
    table, own, usual = document.dataset.source, document.preparation, document.request()
    used, default = table.unsplit(own.columns), set(table.default_columns)
    if usual.is_open("columns"):
        whole = set(table.split(own.columns))
        if dropped := [n for n in table.default_columns if not whole >= {*table.split([n])}]:
            sentence = f"Auto left out {_named(table, dropped)}, as no help in finding groups."
            yield Decision(sentence, "Use them", _using(dropped))
        if added := [name for name in used if name not in default]:
            sentence = f"Auto added {_named(table, added)}."
            yield Decision(sentence, "Leave them out", _using(added, used=False))
    if own.log and _is_undecided(document, "log"):
        took = "Auto took" if usual.is_open("log") else "Took"
        sentence = f"{took} logarithms of {_named(table, own.log)} to shorten long tails."
        yield Decision(sentence, "Use the plain values", _preparing(log=()))
    if usual.is_open(SCALE.name) and own.scale not in (SCALE.default, "none"):
        sentence = f"Auto chose {SCALE.options[own.scale].lower()} scaling."
        yield Decision(sentence, SCALE.options[SCALE.default], _preparing(scale=SCALE.default))
    if usual.is_open(WEIGH.name) and own.weigh != WEIGH.default:
        sentence = "Auto weighed rare answers more."
        yield Decision(sentence, "Weigh them alike", _preparing(weigh=WEIGH.default))
    if usual.is_open(COMPONENTS.name) and own.components:
        sentence = f"Auto clustered {count(own.components, 'principal component')}."
        yield Decision(sentence, "Use the columns", _preparing(components=0))
    if METRIC.name not in document.settled and document.metric is not EUCLIDEAN:
        straight = partial(Document.with_settings, metric=EUCLIDEAN.name)
        yield Decision(
            f"Auto chose {document.metric.name} distance.", "Use straight lines", straight
        )


def _rows(document: Document) -> Iterator[Decision]:
    dataset = document.dataset
    if len(rows := dataset.removed[dataset.removed < dataset.source.rows]):
        titles = [row_title(dataset.source, row) for row in rows[:_MOST_NAMED].tolist()]
        more = [f"{len(rows) - _MOST_NAMED:,} more"] * (len(rows) > _MOST_NAMED)
        sentence = f"{count(len(rows), 'row is', 'rows are')} left out: {listing(titles + more)}."
        yield Decision(sentence, "Bring them back", Document.restoring)


def _gaps(document: Document) -> Iterator[Decision]:
    preparation = document.preparation
    if not _is_undecided(document, MISSING.name) or not preparation.columns:
        return
    gaps = row_gaps(document.dataset.table(), preparation)
    left_out = document.dataset.left_out
    gaps.estimated[left_out], gaps.usable[left_out] = False, True
    if rows := int(gaps.estimated.sum()):
        sentence = f"Estimated the gaps of {count(rows, 'row')} from similar rows."
        yield Decision(sentence, "Leave those rows out", _preparing(missing="skip"))
    if rows := int((~gaps.usable).sum()):
        sentence = f"Gave no cluster to {count(rows, 'row')} with too many gaps."
        yield Decision(sentence, "Fill in the median", _preparing(missing="median"))


def _answers(document: Document) -> Iterator[Decision]:
    table = document.dataset.source
    options = ImportOptions(**table.options)
    own = _as_detected(table)
    scales = _grouped(own, lambda c: str(c.answers) if isinstance(c.answers, Scale) else "")
    sentences = {}
    for levels, names in list(scales.items())[:_MOST_SCALES]:
        answers = answers_in_order(table[names[0]], options.codes_of(names[0]))
        gaps = [answer for answer, is_level in answers.items() if not is_level]
        declined = f" Read {quoted_listing(gaps, 3)} as a gap." if gaps else ""
        sentences[f"Read {_named(table, names)} as a scale: {levels}.{declined}"] = names
    if names := [name for names in list(scales.values())[_MOST_SCALES:] for name in names]:
        sentences[f"Read {_named(table, names)} as other scales."] = names
    if names := [column.name for column in own if isinstance(column.answers, Tick)]:
        sentences[f"In {_named(table, names)}, read a filled cell as yes, a blank as no."] = names
    if names := [column.name for column in own if isinstance(column.answers, Choices)]:
        sentences[f"Split {_named(table, names)} into a yes or no for each option."] = names
    for sentence, names in sentences.items():
        yield Decision(sentence, "Read as plain categories", _reading_as(names, Kind.CATEGORY))
    coded = (c for c in own if c.kind is Kind.CATEGORY and c.values is not None and not c.answers)
    if names := [column.name for column in coded]:
        sentence = f"Read the numbers in {_named(table, names)} as codes for categories."
        yield Decision(sentence, "Read as numbers", _reading_as(names, Kind.NUMBER))


def _cells(document: Document) -> Iterator[Decision]:
    table = document.dataset.source
    options = ImportOptions(**table.options)
    if far := [column for column in table.read_columns if column.extremes]:
        keep = partial(Document.keeping_extremes, names=[column.name for column in far])
        yield Decision(table.with_titles(describe_extremes(far)), "Keep as values", keep)
    if names := [name for name in options.missing_in if name not in options.levels]:
        codes = dict.fromkeys(code for name in names for code in options.missing_in[name])
        sentence = (
            f"In {_named(table, names)}, read the missing codes {listing([*codes], 4)} as gaps."
        )
        yield Decision(sentence, "Keep as values", lambda d: d.with_missing_codes(names, ()))
    unread = [c for c in _as_detected(table) if len(c.unparsed)]
    if unread:
        which = [column.name for column in unread]
        first = f'in "{table.title(which[0])}", {describe_unparsed(unread[0])}'
        sentence = f"Read some cells of {_named(table, which)} as gaps: {first}."
        yield Decision(sentence, "Read as plain categories", _reading_as(which, Kind.CATEGORY))


def _unused(document: Document) -> Iterator[Decision]:
    table = document.dataset.source
    taken = {*table.unsplit(document.preparation.columns), *table.default_columns}
    columns = (c for c in table.columns if c.name not in taken and c.kind is not Kind.EMPTY)
    for reason, names in _grouped(columns, lambda column: column.reason).items():
        instead = "Use it" if len(names) == 1 else "Use them"
        yield Decision(f"Left out {_named(table, names)}: {reason}.", instead, _using(names))


def _scaling(document: Document) -> Iterator[Decision]:
    if _is_undecided(document, SCALE.name) and document.preparation.scale == SCALE.default:
        sentence = "Standardized the columns, so that large units do not decide the result."
        yield Decision(sentence, "Use their own units", _preparing(scale="none"))


def _reading(document: Document) -> Iterator[Decision]:
    table = document.dataset.source
    listed = set(describe_answers(table.columns))
    notes = [note for note in table.notes if note not in listed]
    if table.encoding == "utf-8":  # any other has a note
        notes.append(f"Read the text as {plain_name(table.encoding)}.")
    return (Decision(note, "Import options…", None) for note in notes)


def _is_undecided(document: Document, choice: str) -> bool:
    """Neither the user nor the distance has made it."""
    return choice not in {*document.settled, *document.metric.fixed}


def _as_detected(table: Table) -> list[Column]:
    """The columns whose kind the user has not chosen."""
    chosen = ImportOptions(**table.options).with_chosen_kind
    return [column for column in table.columns if column.name not in chosen]


def _preparing(**changes: object) -> Edit:
    return lambda document: document.with_preparation(**changes)


def _using(names: Sequence[str], used: bool = True) -> Edit:
    return lambda document: document.using(names, used)


def _reading_as(names: Sequence[str], kind: Kind) -> Edit:
    return lambda document: document.with_kinds(names, kind)


def _grouped(columns: Iterable[Column], key: Callable[[Column], str]) -> dict[str, list[str]]:
    """The names under each key that is not blank."""
    groups = defaultdict(list)
    for column in columns:
        groups[key(column)].append(column.name)
    return {own: names for own, names in groups.items() if own}


def _named(table: Table, names: Sequence[str]) -> str:
    return some_columns([*map(table.title, names)])
