"""What the header of a file from Orange declares about its columns."""

import re

from clusterlab.tables.cells.kinds.kinds import CATEGORY, CLASS, TEXT, Verdict
from clusterlab.tables.locate.row_shapes import Rows
from clusterlab.tables.table import Kind

_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time")
_ROLE = re.compile(r"[cimw]|class|ignore|meta|weight")
_PREFIXED = re.compile(r"([cim]?)([CDST]?)#(\S.*)")
_NOT_A_FEATURE = Verdict(Kind.NUMBER, "the file marks it as not a feature")


def three_line_header(rows: Rows) -> list[Verdict | None] | None:
    """For names over types (or lists of categories) over roles; None for any other file."""
    if len(rows) < 3 or rows.lines[:2] != [1, 2]:
        return None
    types = rows.cells[1]
    if not any(map(_TYPE.fullmatch, types)):
        return None
    roles = rows.cells[2] if rows.lines[2] == 3 else [""] * len(types)
    roles = [re.sub(r"[^\s=]+=(?:\\ |\S)*", "", role).strip() for role in roles]  # key=value
    if all(_TYPE.fullmatch(kind) or " " in kind or not kind for kind in types) and all(
        _ROLE.fullmatch(role) for role in roles if role
    ):
        return list(map(_verdict, types, roles))
    return None


def split_prefix(name: str) -> tuple[str, Verdict | None]:
    """A one-line header puts the role and the type in front: "mS#comment"."""
    if name.find("#") < 1 or not (found := _PREFIXED.fullmatch(name)):
        return name, None
    return found[3], _verdict(found[2].lower(), found[1])


def _verdict(kind: str, role: str) -> Verdict | None:
    if kind in ("d", "discrete") or " " in kind:
        return CLASS if role else CATEGORY
    if kind in ("s", "string", "text"):
        return TEXT
    return _NOT_A_FEATURE if role else None
