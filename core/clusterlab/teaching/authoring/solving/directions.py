"""How to get from one state of the window to another, in a few words: "k = 3, Run"."""

from collections.abc import Iterator
from typing import Any

from clusterlab.base.parameters import without
from clusterlab.base.wording import count, listing
from clusterlab.document.document import Document
from clusterlab.teaching.authoring.solving.attempts import stops_early
from clusterlab.teaching.lessons.checks import Check, State
from clusterlab.teaching.lessons.file_formats import frame_zero
from clusterlab.teaching.lessons.step_setup import VIEWS


def directions(check: Check, start: State, end: State) -> list[str]:
    before, after = start.document, end.document
    words = [*_of_points(before, after), *_of_settings(before, after)]
    if check.view and start.view != end.view:
        words.append(f"{VIEWS[end.view]} view")
    if end.result is not None:
        if stops_early(check):
            words.append(f"Step to frame {end.frame - frame_zero(end.result, check.format)}")
        elif end.result is not start.result or end.frame != start.frame:
            words.append("Run")
    if after.names != before.names:
        words.append(f"name {count(check.named, 'cluster')}")
    if check.selected and end.selected != start.selected:
        words.append(f"select {rows_in_words(sorted(end.selected))}")
    if check.probe:
        words.append(f"Probe at {value_in_words(check.probe)}")
    return words


def rows_in_words(rows: list[int]) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listing(list(map(str, rows)))}"


def value_in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, tuple | list):
        parts = list(map(value_in_words, value))
        is_position = value and isinstance(value[0], int | float)
        return f"({', '.join(parts)})" if is_position else listing(parts) or "none"
    if isinstance(value, dict):
        return listing([f"{key}: {value_in_words(own)}" for key, own in value.items()])
    return str(value)


def _of_points(before: Document, after: Document) -> Iterator[str]:
    old, new = before.dataset, after.dataset
    erased = sorted({*(new.removed + 1).tolist()} - {*(old.removed + 1).tolist()})
    if len(old.removed) + len(erased) > len(new.removed):
        yield "restore the rows that are left out"
    if erased:
        yield f"erase {rows_in_words(erased) if len(erased) < 5 else count(len(erased), 'point')}"
    if added := new.added - old.added:
        clumps = " in clumps" if added == new.remaining else ""
        yield f"draw {count(added, 'point')}{clumps}"


def _of_settings(before: Document, after: Document) -> Iterator[str]:
    if set(before.preparation.columns) != set(columns := after.preparation.columns):
        yield f"columns = {listing(columns)}"
    if before.algorithm != after.algorithm:
        yield after.method.title
    old, new = _values(before.with_algorithm(after.algorithm)), _values(after)
    for name, value in new.items():
        if value != old[name] and value is not None:
            yield f"{name} = {value_in_words(value)}"


def _values(document: Document) -> dict[str, Any]:
    prepared = without(vars(document.preparation), "columns", "weights")
    return {**prepared, **document.all_settings}
