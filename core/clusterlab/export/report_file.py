"""A report as a file, of the kind that its name asks for."""

from pathlib import Path

from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import atomic_write, same_file
from clusterlab.document.document import Document
from clusterlab.export.report.html_report import report_html
from clusterlab.export.report.write_up import WriteUp, write_up
from clusterlab.results.result import Result

_MISLEADING = (".xls", ".xlsm", ".ods", ".csv", ".parquet", ".pdf", ".docx")


def write_report(path: Path, document: Document, result: Result) -> tuple[WriteUp, list[str]]:
    """Gives what it wrote, and notes on what a workbook had no room for."""
    if same_file(path, document.dataset.source.source):
        raise Refusal(f"{path} is the table that was clustered. Write the report to another name.")
    if (suffix := path.suffix.lower()) in _MISLEADING:
        raise Refusal(f"Cannot write {path.name}: end a report's name with .html or .xlsx.")
    written = write_up(document, result)
    with atomic_write(path) as file:
        if suffix == ".xlsx":
            from clusterlab.export.workbook.workbook import write_workbook  # it needs polars

            return written, write_workbook(written, file)
        file.write(report_html(written).encode(errors="replace"))
        return written, []
