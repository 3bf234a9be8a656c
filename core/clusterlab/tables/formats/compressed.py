"""Compressed files and archives -> the files in them."""

import bz2
import email
import gzip
import lzma
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.formats.file_format import bytes_start
from clusterlab.tables.import_options import PICTURE_SUFFIXES, SUFFIXES

T = TypeVar("T")
_Stream = IO[bytes] | BufferedIOBase
_Members = Iterator[tuple[str, _Stream]]

MOST_FILES = 1000
_MOST_LAYERS = 4
_MOST_ENTRIES = 100_000
_PIECE_BYTES = 2**22
_LARGEST_WEB_ARCHIVE = 200_000_000
_JUNK = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")
_OF_A_WORKBOOK = re.compile(r"\[Content_Types]\.xml|xl[/\\]workbook\.\w+|content\.xml")
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError,
    RecursionError,
)  # fmt: skip


def is_packed(path: Path) -> bool:
    return any(fits(path) for fits in _PACKINGS)


@contextmanager
def unpacked(path: Path) -> Iterator[dict[str, Path]]:
    """The files that may hold tables, by name and with the largest first, in a scratch folder."""
    with tempfile.TemporaryDirectory(prefix="clusterlab-", ignore_cleanup_errors=True) as folder:
        files = dict(_Unpacker(Path(folder)).files_in(path, "", _MOST_LAYERS))
        if not files:
            raise Refusal("There is nothing to read: the archive holds no files.")
        yield dict(sorted(files.items(), key=lambda file: -file[1].stat().st_size))


class _Unpacker:
    """Counts the bytes that come out, and names the copies itself: an archive is not trusted."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._files, self._bytes = folder, 0, 0

    def files_in(self, path: Path, name: str, layers: int) -> Iterator[tuple[str, Path]]:
        members = next((members for fits, members in _PACKINGS.items() if fits(path)), None)
        if members is None:
            yield name, path
            return
        if not layers:
            raise Refusal("The file holds archives within archives. Unpack it first.")
        for own, stream in _refusing_damage(members(path)):
            whole_name = "/".join(filter(None, [name, own]))
            yield from self.files_in(self._copy(stream), whole_name, layers - 1)

    def _copy(self, stream: _Stream) -> Path:
        self._files += 1
        if self._files > MOST_FILES:
            raise _too_many(MOST_FILES)
        path = self._folder / str(self._files)
        with path.open("wb") as copy:
            for piece in _refusing_damage(iter(lambda: stream.read(_PIECE_BYTES), b"")):
                report("Unpacking the file")
                self._bytes += len(piece)
                _check_size(self._bytes)
                copy.write(piece)
        return path


def _refusing_damage(items: Iterator[T]) -> Iterator[T]:
    try:
        yield from items
    except Refusal:
        raise
    except NotImplementedError as error:
        raise Refusal("The archive is compressed in an unusual way. Unpack it first.") from error
    except _DAMAGE as error:
        raise Refusal(f"The compressed file is damaged ({error}). Get a new copy.") from error


def _check_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Refusal(
            f"The file unpacks to more than {limits.UNPACKED_BYTES / 1e9:g} GB, the limit. "
            "Unpack it first."
        )


def _too_many(most: int) -> Refusal:
    return Refusal(f"The archive holds more than {most:,} files. Unpack the one that you need.")


def _likely_tables(members: Mapping[str, T]) -> dict[str, T]:
    """Those that are named like tables, or if none is, all that a person put there."""
    own = {name: member for name, member in members.items() if not _JUNK.search(name)}
    suffixes = {*SUFFIXES} - {*PICTURE_SUFFIXES}  # a picture beside a table is only its logo
    named = {name: own[name] for name in own if PurePosixPath(name).suffix.lower() in suffixes}
    return named or own


def _is_zip_of_files(path: Path) -> bool:
    """A workbook is a zip too, and one that does not open is taken for a damaged workbook."""
    if not bytes_start(rb"PK(?:\x03\x04|\x05\x06)")(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return not any(map(_OF_A_WORKBOOK.fullmatch, archive.namelist()))
    except (*_DAMAGE, NotImplementedError):
        return path.suffix.lower() in (".zip", ".npz")


def _zip_members(path: Path) -> _Members:
    with zipfile.ZipFile(path) as archive:
        files = {file.filename: file for file in archive.infolist() if file.filename[-1:] != "/"}
        files = _likely_tables(files)
        _check_size(sum(file.file_size for file in files.values()))  # an honest one, at once
        for name, file in files.items():
            if file.flag_bits & 1:
                raise Refusal("The archive has a password. Unpack it first.")
            with archive.open(file) as stream:
                yield name, stream


def _tar_members(path: Path) -> _Members:
    with tarfile.open(path, "r:") as archive:
        files = {}
        for place, file in enumerate(archive):
            report("Unpacking the file")
            if place > _MOST_ENTRIES:
                raise _too_many(_MOST_ENTRIES)
            if file.isfile():
                files[file.name.removeprefix("./")] = file
        for name, file in _likely_tables(files).items():
            if stream := archive.extractfile(file):
                yield name, stream


def _web_archive_members(path: Path) -> _Members:
    """The pages of a "single file web page", which some systems export as .xls."""
    if path.stat().st_size > _LARGEST_WEB_ARCHIVE:
        raise Refusal("The web archive is too large to hold. Open it in Excel and save it as CSV.")
    with path.open("rb") as file:
        parts = email.message_from_binary_file(file).walk()
    pages = (
        part.get_payload(decode=True) for part in parts if part.get_content_subtype() == "html"
    )
    for place, page in enumerate(pages, 1):
        if isinstance(page, bytes):
            yield f"Page {place}", BytesIO(page)


def _only_member(open_stream: Callable[[Path], _Stream]) -> Callable[[Path], _Members]:
    def members(path: Path) -> _Members:
        with open_stream(path) as stream:
            yield "", stream

    return members


_PACKINGS: dict[Callable[[Path], bool], Callable[[Path], _Members]] = {
    bytes_start(rb"\x1f\x8b"): _only_member(gzip.GzipFile),
    bytes_start(rb"BZh\d(?:1AY&SY|\x17rE8P)"): _only_member(bz2.BZ2File),
    bytes_start(rb"\xfd7zXZ"): _only_member(lzma.LZMAFile),
    bytes_start(rb".{257}ustar(?:\0|  \0)"): _tar_members,
    bytes_start(rb"(?i:MIME-Version): 1"): _web_archive_members,
    _is_zip_of_files: _zip_members,
}
