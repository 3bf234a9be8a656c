"""Names and text in SQL."""

from collections.abc import Collection

from clusterlab.tables.answer_forms import level_key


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
