"""Names and text in SQL."""

from collections.abc import Collection

from clusterlab.tables.answer_forms import LONGEST_CODE, level_key


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def in_any_case(spellings: Collection[str]) -> list[str]:
    """These and their usual cases, to compare with the LOWER of a cell. SQLite's knows only A-Z."""
    cases = (str, str.lower, str.upper, str.title, str.capitalize)
    written = {case(one) for one in spellings for case in cases}
    keys = {level_key(one.strip()) for one in spellings}  # the capitals of Straße spell Strasse
    lowered = {one.encode().lower().decode() for one in written if level_key(one.strip()) in keys}
    return [f"LOWER({quoted(one)})" for one in sorted(lowered)]


def is_spelled(value: str, level: str, others: Collection[str] = ()) -> str:
    """A test that the `value` is this category, or one of its `others` spellings."""
    written = {level, *others}
    if len(level) > LONGEST_CODE:
        return f"LOWER({value}) IN ({', '.join(in_any_case(written))})"
    return f"{value} IN ({', '.join(map(quoted, sorted(written)))})"
