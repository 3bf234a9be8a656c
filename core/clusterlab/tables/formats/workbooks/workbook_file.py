"""Opening a workbook's file, or saying why it does not open."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.formats.workbooks.xml_tags import pieces

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_ENCRYPTED = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le"))  # the stream that holds an XLSX or XLSB
    + rb"|\x09\x08(?:\x10\0.{16}|\x08\0.{8})(?:\x86\0\0\0)?\x2f\0",  # XLS: BOF, then FILEPASS
    re.DOTALL,
)
_ODS_MANIFEST = "META-INF/manifest.xml"
_LOCKED = "The workbook has a password. Save a copy without one."


@contextmanager
def checked_archive(path: Path) -> Iterator[zipfile.ZipFile | None]:
    """None if it is not zipped. What it unpacks to is bounded, whatever sizes it declares."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            yield None
            return
        try:
            archive = zipfile.ZipFile(file)
            _read_through(archive)
        except Refusal:
            raise
        except _ZIP_ERRORS as error:
            raise _unreadable(error) from error
        yield archive


def load(path: Path, archive: zipfile.ZipFile | None) -> CalamineWorkbook:
    try:
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError as error:
        # Without a suffix to go by, calamine gives no cause.
        if archive is not None:
            return repacked(archive, {})  # it also minds headers that differ in a time stamp
        if _ENCRYPTED.search(path.read_bytes()):
            raise Refusal(_LOCKED) from error
        raise


def repacked(archive: zipfile.ZipFile, changed: Mapping[str, Iterable[bytes]]) -> CalamineWorkbook:
    """The workbook in a new archive, with other contents for the `changed` parts."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in dict.fromkeys(archive.namelist()):
            with target.open(name, "w") as part:
                part.writelines(changed.get(name) or pieces(archive, name))
    copy.seek(0)
    return CalamineWorkbook.from_filelike(copy)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in Rust has no class that could be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise _unreadable(error) from error
        raise


def _read_through(archive: zipfile.ZipFile) -> None:
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise Refusal(_LOCKED)
        # zipfile stops at the declared size; if there is more, the checksum fails.
        with archive.open(member) as part:
            while piece := part.read(2**22):
                report("Opening the workbook")
                if member.filename == _ODS_MANIFEST and b":encryption-data" in piece:
                    raise Refusal(_LOCKED)


def _unreadable(error: BaseException) -> Refusal:
    if "limit exceeded" in str(error):
        return Refusal(
            "The sheet spans too many cells. Delete those far from the table, or save it as CSV."
        )
    return Refusal(
        f"The file is damaged, or is not a workbook ({error}). Save it again as XLSX or CSV."
    )
