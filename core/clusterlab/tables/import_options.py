"""What the user can say about how a file is read."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from clusterlab.base.errors import Refusal

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
SUFFIXES = (
    ".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".arff",
    ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".html", ".htm", ".xml",
    ".parquet", ".feather", ".arrow", ".npy", ".npz", ".json", ".jsonl", ".ndjson",
    ".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt",
    ".zip", ".gz", ".bz2", ".xz", ".tar", ".tgz",
    *PICTURE_SUFFIXES,
)  # fmt: skip
"""For an Open dialog. The reader goes by a file's content, not by its name."""

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class Ambiguous(Refusal):
    """The file can be read in more than one way, and the field `option` settles which."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True)
class ImportOptions:
    """Whatever is left as None is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None
    """The line or row that holds the column names, counted from 1; 0 if there is none."""
    separator: str | None = None
    """One character, "tab", or "space" for any run of blanks."""
    decimal: str | None = None
    encoding: str | None = None
    missing_codes: tuple[str, ...] = ()
    """Cells that mean "missing", beside the usual spellings."""
    missing_in: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The same for single columns, by name."""
    keep_extremes: bool | tuple[str, ...] = False
    """The columns in which no number is too far out to be a value, or True for all."""
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Columns that are scales, each with its answers from the lowest (1) to the highest."""
    categories: tuple[str, ...] = ()
    """Columns in which each different cell is a category, whatever they look like."""
    measurements: tuple[str, ...] = ()
    """Columns of plain numbers, whatever they look like. Any other cell in them is a gap."""
    plain_words: bool = False
    """No other column is read as a scale or as ticks either, and "None" is a gap."""
    pixels: int | None = None
    """The most pixels of a picture that become rows."""

    def __post_init__(self) -> None:
        codes = {name: _texts(own) for name, own in self.missing_in.items()}
        object.__setattr__(self, "missing_codes", _texts(self.missing_codes))
        object.__setattr__(self, "missing_in", {name: own for name, own in codes.items() if own})
        if not isinstance(self.keep_extremes, bool):
            object.__setattr__(self, "keep_extremes", _texts(self.keep_extremes) or False)
        object.__setattr__(self, "categories", _texts(self.categories))
        object.__setattr__(self, "measurements", _texts(self.measurements))
        object.__setattr__(self, "levels", {n: _levels(n, own) for n, own in self.levels.items()})
        words = self.missing_codes, self.missing_in, self.levels, self.separator
        try:
            json.dumps(words, ensure_ascii=False, default=str).encode()
        except UnicodeEncodeError as error:
            raise Refusal("An option has bytes that are no text. Type it in UTF-8.") from error
        kinds = {
            "a scale": self.levels,
            "categories": self.categories,
            "numbers": self.measurements,
        }
        for one, other in combinations(kinds, 2):
            if both := set(kinds[one]) & set(kinds[other]):
                raise Refusal(f'"{min(both)}" cannot be both {one} and {other}.')
        if self.header_row is not None and self.header_row < 0:
            raise Refusal("The header row is counted from 1, or is 0 for no header.")
        if self.pixels is not None and (type(self.pixels) is not int or self.pixels < 1):
            raise Refusal(f"pixels must be a whole number from 1, not {self.pixels!r:.60}.")
        if self.decimal not in (None, ".", ","):
            raise Refusal(f'The decimal mark is "." or ",", not "{self.decimal}".')
        character = self.separator_character
        if character is not None and (len(character) != 1 or character in '"\r\n\0'):
            raise Refusal(
                f'The separator is one character, "tab" or "space", not "{self.separator}".'
            )

    @property
    def separator_character(self) -> str | None:
        if self.separator is None:
            return None
        return _SEPARATOR_NAMES.get(self.separator.lower(), self.separator)

    @property
    def named_columns(self) -> list[str]:
        kept = self.keep_extremes
        extreme = () if isinstance(kept, bool) else kept
        return [*self.missing_in, *extreme, *self.levels, *self.categories, *self.measurements]

    @property
    def with_chosen_kind(self) -> set[str]:
        return {*self.levels, *self.categories, *self.measurements}

    def without_kinds(self, names: Iterable[str]) -> "ImportOptions":
        """With the kinds of these columns left to the reader."""
        freed = set(names)
        return replace(
            self,
            levels={name: own for name, own in self.levels.items() if name not in freed},
            categories=tuple(name for name in self.categories if name not in freed),
            measurements=tuple(name for name in self.measurements if name not in freed),
        )

    def codes_of(self, name: str) -> tuple[str, ...]:
        return (*self.missing_codes, *self.missing_in.get(name, ()))

    def keeps_extremes(self, name: str) -> bool:
        kept = self.keep_extremes
        return kept if isinstance(kept, bool) else name in kept

    def chosen(self) -> dict[str, Any]:
        """The fields that are set, as JSON holds them."""
        usual = vars(AUTOMATIC)
        own = {name: value for name, value in vars(self).items() if value != usual[name]}
        return dict(json.loads(json.dumps(own)))


def _texts(given: object) -> tuple[str, ...]:
    """One name or code, or several."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return (str(given),)


def _levels(name: str, given: object) -> tuple[str, ...]:
    levels = tuple(map(str.strip, _texts(given)))
    if len(levels) < 2 or len({level.lower() for level in levels if level}) < len(levels):
        raise Refusal(
            f'A scale needs two or more levels, each named once. Check those of "{name}".'
        )
    return levels


AUTOMATIC = ImportOptions()
