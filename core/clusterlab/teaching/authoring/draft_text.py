"""A draft -> the text of a lesson file, laid out as a person would write it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.items import Item, Table

from clusterlab.base.errors import Refusal
from clusterlab.teaching.authoring.draft import DATA_KEYS, Draft, Values, data_of
from clusterlab.teaching.lessons.file_formats import NEWEST_FORMAT
from clusterlab.teaching.lessons.step_setup import SETUP_KEYS, Setup, read_setup
from clusterlab.teaching.lessons.toml_fields import Fields

UNTITLED = "Untitled lesson"
NEVER_CARRIED = ("run", "frame")
_LESSON_ORDER = ("format", "title", "about", "minutes")
_STEP_ORDER = ("title", "text", "setup", "show", "check", "question", "hint", "takeaway")
_WIDTH = 100


def lesson_text(draft: Draft) -> str:
    document, steps = tomlkit.document(), tomlkit.aot()
    for key, value in _ordered({**draft.values, "format": NEWEST_FORMAT}, _LESSON_ORDER):
        document.add(key, _item(value))
    earlier: Values = {}
    for step in draft.steps:
        values = dict(step.values)
        if not step.carries_on:
            values["setup"], earlier = _changes(draft, step.setup, earlier), step.setup
        steps.append(_step_table(values))
    document.add("step", steps)
    return document.as_string()


def setup_in(draft: Draft, values: Values, earlier: Setup | None = None) -> Setup:
    """What the reader makes of these keys of a setup."""
    fields = Fields(values, SETUP_KEYS, "setup.")
    return read_setup(fields, earlier or Setup(), draft.title or UNTITLED, draft.folder.path)


def _changes(draft: Draft, setup: Values, earlier: Values) -> Values:
    """Only what differs from the setup before, if the reader makes the same of that."""
    if data_of(setup) != data_of(earlier):
        return setup
    changes = {
        key: value
        for key, value in setup.items()
        if key in NEVER_CARRIED or (key not in DATA_KEYS and value != earlier.get(key))
    }
    with suppress(Refusal):
        if setup_in(draft, changes, setup_in(draft, earlier)) == setup_in(draft, setup):
            return changes or {"run": False}  # with no setup at all, the step would carry on
    return setup


def _step_table(values: Values) -> Table:
    table = tomlkit.table()
    for key, value in _ordered(values, _STEP_ORDER):
        if not isinstance(value, Mapping) or (len(value) > 1 and _fits(key, value)):
            table.add(key, _item(value))
            continue
        # A table's rows come last, where they hide nothing.
        for inner in sorted(value, key=lambda own: own == "rows"):
            item = _item(value[inner])
            if isinstance(value[inner], list) and not _fits(f"{key}.{inner}", value[inner]):
                item = tomlkit.array().multiline(True)
                item.extend(map(_item, value[inner]))
            table.add(tomlkit.key([key, inner]), item)
    return table


def _fits(key: str, value: Any) -> bool:
    line = f"{key} = {_item(value).as_string()}"
    return len(line) <= _WIDTH and "\n" not in line


def _item(value: Any) -> Item:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(own) for key, own in value.items()})
        return table
    if isinstance(value, str):
        text = value.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")
        text = text.strip("\n ")
        return (
            tomlkit.string(f"\n{text}\n", multiline=True) if "\n" in text else tomlkit.string(text)
        )
    item: Item = tomlkit.item(value)
    return item


def _ordered(values: Values, order: Sequence[str]) -> Iterator[tuple[str, Any]]:
    return ((key, values[key]) for key in dict.fromkeys([*order, *values]) if key in values)
