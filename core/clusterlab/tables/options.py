"""What the user can say about how a file is read."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from clusterlab.errors import Refusal

SUFFIXES = (
    ".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".arff",
    ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet",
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "missing_codes", tuple(map(str, self.missing_codes)))
        if self.header_row is not None and self.header_row < 0:
            raise Refusal("The header row is counted from 1, or is 0 for no header.")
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

    def chosen(self) -> dict[str, Any]:
        """The fields that are set, as JSON holds them."""
        fields = asdict(self) | {"missing_codes": list(self.missing_codes) or None}
        fields["missing_in"] = {n: list(codes) for n, codes in self.missing_in.items()} or None
        return {name: value for name, value in fields.items() if value is not None}


AUTOMATIC = ImportOptions()
