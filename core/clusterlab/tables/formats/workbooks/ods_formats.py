"""OpenDocument's number styles as the format codes that Excel uses."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, iterparse

_SHORT_AND_LONG = {
    "year": ("yy", "yyyy"),
    "month": ("m", "mm"),
    "day": ("d", "dd"),
    "day-of-week": ("ddd", "dddd"),
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
    "am-pm": ("AM/PM", "AM/PM"),
}
_MOST_DIGITS = 30


def cell_formats(archive: zipfile.ZipFile, parts: Sequence[str]) -> dict[str, str]:
    """The code for each cell style that has one, by the style's name."""
    styles = {_own(style)["name"]: style for part in parts for style in _styles(archive, part)}
    formats = {}
    for name, style in styles.items():
        parent = styles.get(_own(style).get("parent-style-name", ""), style)
        wanted = (_own(parent) | _own(style)).get("data-style-name", "")
        if wanted not in styles:
            continue
        # The style itself is the last section, after those for positive numbers and the like.
        earlier = [styles.get(_own(part).get("apply-style-name", "")) for part in styles[wanted]]
        sections = [_section(one) for one in (*earlier, styles[wanted]) if one is not None]
        if any(sections):
            formats[name] = ";".join(sections)
    return formats


def _styles(archive: zipfile.ZipFile, part: str) -> Iterator[Element]:
    with suppress(KeyError, ParseError), archive.open(part) as file:
        for event, element in iterparse(file, ("start", "end")):
            if _local(element.tag) == "body":
                return
            if event == "end" and element.tag.endswith("style") and "name" in _own(element):
                yield element


def _section(style: Element) -> str:
    code = "".join(_code(part, _local(style.tag)) for part in style)
    if _own(style).get("truncate-on-overflow") == "false":  # a duration
        return code.replace("hh", "h", 1).replace("h", "[h]", 1)
    return code


def _code(part: Element, kind_of_style: str) -> str:
    kind, own = _local(part.tag), _own(part)
    decimals = "." + zeros if (zeros := _zeros(own.get("decimal-places", ""))) else ""
    if kind in _SHORT_AND_LONG:
        code = _SHORT_AND_LONG[kind][own.get("style") == "long"]
        return code + ("mm" if own.get("textual") == "true" else decimals)
    if kind in ("number", "scientific-number"):
        whole = _zeros(own.get("min-integer-digits", ""))
        if "decimal-places" not in own and len(whole) < 2:
            return "General"
        whole = "#," + whole.rjust(3, "#") if own.get("grouping") == "true" else whole or "#"
        return whole + decimals + ("" if kind == "number" else "E+00")
    if kind in ("text", "currency-symbol") and part.text:
        quoted = '"' + part.text.replace('"', "''") + '"'
        scales = kind_of_style == "percentage-style"
        return (quoted.replace("%", '"%"') if scales else quoted).replace('""', "")
    return "@" if kind == "text-content" else ""


def _zeros(amount: str) -> str:
    return "0" * min(int(amount), _MOST_DIGITS) if amount.isdecimal() else ""


def _own(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _local(name: str) -> str:
    return name.rpartition("}")[2]
