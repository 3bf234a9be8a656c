"""A file, a paste or a data frame -> a table."""

import io
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from clusterlab.base.errors import Refusal, why_unread
from clusterlab.tables import limits
from clusterlab.tables.cells.typed_columns import frame_columns
from clusterlab.tables.formats import parquet_arrow, statistical
from clusterlab.tables.formats.arff import ARFF
from clusterlab.tables.formats.compressed import is_packed, unpacked
from clusterlab.tables.formats.decoding import with_encoding
from clusterlab.tables.formats.delimited.delimited_table import DELIMITED
from clusterlab.tables.formats.delimited.separated_text import delimited_blocks
from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.formats.html_xml import MARKUP
from clusterlab.tables.formats.json_text import JSON
from clusterlab.tables.formats.npy import NPY
from clusterlab.tables.formats.pictures.picture_file import PICTURE
from clusterlab.tables.formats.sheet_choice import one_of
from clusterlab.tables.formats.workbooks.workbook_table import WORKBOOK
from clusterlab.tables.grid import joined
from clusterlab.tables.import_options import AUTOMATIC, Ambiguous, ImportOptions
from clusterlab.tables.locate.table_builder import table_of_columns, table_of_grid
from clusterlab.tables.locate.table_layout import NoRows
from clusterlab.tables.rereading import with_chosen_kinds
from clusterlab.tables.table import Table

WHOLE_BYTES = 2**25
"""`read_batches` holds a text file up to this size whole, which saves reading it again."""


def read_table(path: Path, options: ImportOptions = AUTOMATIC) -> Table:
    with _reading(path):
        return with_chosen_kinds(_from_file(_table(path, options, ()), path, options))


def read_text(text: str, options: ImportOptions = AUTOMATIC) -> Table:
    """A paste from a spreadsheet, or any other text that a file might hold."""
    file = io.StringIO(text.encode(errors="replace").decode(), newline="")
    grid = joined(delimited_blocks(file, len(text), options.separator_character))
    table = table_of_grid(grid, options)
    return with_chosen_kinds(replace(table, name="Pasted data", options=options.chosen()))


def from_frame(frame: Any, options: ImportOptions = AUTOMATIC, wanted: Sequence[str] = ()) -> Table:
    """A polars or pandas data frame. The index of a pandas frame is not a column."""
    table = table_of_columns(frame_columns(frame), options, wanted)
    return with_chosen_kinds(replace(table, options=options.chosen()))


def sheet_names(path: Path) -> list[str]:
    """A workbook's sheets, or the tables of another file that has several."""
    with _reading(path):
        return _format_of(path).sheets(path)


def is_picture(path: Path) -> bool:
    with _reading(path):
        return PICTURE.fits(path)


def read_batches(path: Path, options: ImportOptions, names: Sequence[str]) -> Iterator[Table]:
    """The file's rows in order, a batch at a time, for text, Parquet and Arrow files of any size.

    The columns in `names` get values wherever their cells parse, whatever their kind in a batch.
    """
    with _reading(path):
        for table in _batches(path, options, names):
            yield _from_file(table, path, options)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Refuse what the system refuses."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            what = "a folder" if stat.S_ISDIR(mode) else "a device or a pipe"
            raise Refusal(f"Cannot read {path}: it is {what}. Choose a file.")
        yield
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {why_unread(error)}") from error
    except MemoryError as error:
        raise Refusal(f"There is not enough memory for {path}. Open a part of it.") from error


def _from_file(table: Table, path: Path, options: ImportOptions) -> Table:
    chosen = options.chosen() | dict(table.options)
    return replace(table, name=path.name, source=path, options=chosen)


def _format_of(path: Path) -> Format:
    return next(form for form in _FORMATS if form.fits(path))


def _table(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    limits.check_file(path.stat().st_size)
    form = _format_of(path)
    if form.encoding_of is None:
        return form.read(path, options, wanted)
    encoding = options.encoding or form.encoding_of(path)
    table = form.read(path, replace(options, encoding=encoding), wanted)
    return with_encoding(table, encoding, options)


def _batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
    form = _format_of(path)
    if form.batches is None or (form.encoding_of and path.stat().st_size <= WHOLE_BYTES):
        yield _table(path, options, wanted)
    elif form.encoding_of:
        encoding = options.encoding or form.encoding_of(path)
        for table in form.batches(path, replace(options, encoding=encoding), wanted):
            yield with_encoding(table, encoding, options)
    else:
        yield from form.batches(path, options, wanted)


def _read_packed(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    with unpacked(path) as files:
        return _best_of(files, options, wanted)


def _packed_batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
    with unpacked(path) as files:
        if len(files) == 1:
            yield from _batches(next(iter(files.values())), options, wanted)
        else:
            yield _best_of(files, options, wanted)


def _packed_sheets(path: Path) -> list[str]:
    with unpacked(path) as files:
        if len(files) > 1:
            return list(_parts(files))
        (only,) = files.values()
        return _format_of(only).sheets(only)


def _best_of(files: dict[str, Path], options: ImportOptions, wanted: Sequence[str]) -> Table:
    """An archive's only file stands for it. Several are like sheets."""
    largest = next(iter(files))
    if len(files) == 1:
        return _table(files[largest], options, wanted)
    parts = _parts(files) if options.sheet else {name: (files[name], None) for name in files}

    def read(name: str) -> Table:
        file, sheet = parts[name]
        try:
            return _table(file, replace(options, sheet=sheet), wanted)
        except Refusal as refusal:
            asks_for_decimal = isinstance(refusal, Ambiguous) and refusal.option == "decimal"
            if isinstance(refusal, NoRows) or asks_for_decimal:
                raise
            is_needed = options.sheet or name == largest  # a lesser file must not pass for it
            raise (Refusal if is_needed else NoRows)(f"{name}: {refusal}") from refusal

    return one_of(list(parts), read, options)


def _parts(files: dict[str, Path]) -> dict[str, tuple[Path, str | None]]:
    """Each file, and each sheet of a file that has several."""
    parts: dict[str, tuple[Path, str | None]] = {}
    for name, file in files.items():
        parts[name] = file, None
        with suppress(Refusal):
            if len(sheets := _format_of(file).sheets(file)) > 1:
                parts |= {f"{name}: {sheet}": (file, sheet) for sheet in sheets}
    return parts


def _refused(signature: bytes, message: str) -> Format:
    def refuse(*_: object) -> NoReturn:
        raise Refusal(message)

    return Format(bytes_start(signature), refuse)


_FORMATS = (
    Format(is_packed, _read_packed, _packed_batches, _packed_sheets),
    WORKBOOK,
    parquet_arrow.PARQUET,
    parquet_arrow.ARROW,
    parquet_arrow.ARROW_STREAM,
    statistical.SPSS,
    statistical.SPSS_PORTABLE,
    statistical.STATA,
    statistical.SAS,
    statistical.SAS_TRANSPORT,
    NPY,
    PICTURE,
    _refused(
        rb"\0\0\0.ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs])",
        "The picture is in the HEIC or AVIF format. Export it as JPEG or PNG, and open that.",
    ),
    _refused(
        rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a",
        "The file is compressed as Zstandard, 7z or RAR. Unpack it first.",
    ),
    _refused(rb"FEA1\0", "The file is in the first version of Feather. Save it in version 2."),
    _refused(rb".{8}ENCRYPTEDSAV", "The SPSS file has a password. Save a copy without one."),
    ARFF,
    JSON,
    MARKUP,
    DELIMITED,
)
"""The first that fits a file reads it."""
