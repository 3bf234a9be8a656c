"""JSON, HTML, XML, ARFF, NumPy, workbooks and what they may be packed in."""

import bz2
import gzip
import io
import json
import lzma
import re
import tarfile

import numpy as np
import xlsxwriter
from fuzzing import ODD_NUMBERS, fuzz
from zip_files import members_of, zipped

from clusterlab.tables import limits
from clusterlab.tables.reading import read_table, sheet_names

NAMES = ["width", "height", "depth"]
PIECES = [
    *(bytes([byte]) for byte in b"\0\xff\x80\n{}[]<>\"',:&\\%?9-"),
    *[b"\\ud800", b"NaN", b"[" * 2000, b"<table>", b"</tr>", b"<td colspan=9999 rowspan=9999>"],
    *[
        b"<![",
        b"<!--",
        b"&#xD800;",
        b"&#99999999999;",
        b"<meta charset=hex>",
        b"{1 2}",
        b"\xff" * 4,
    ],
]
ODS = "application/vnd.oasis.opendocument.spreadsheet"
ODS_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text", "style")
)


def as_json(example, rows):
    records = [dict(zip(NAMES, row, strict=True)) for row in rows]
    columns = {name: [own[name] for own in records] for name in NAMES}
    shapes = [records, columns, {"data": records}, {"columns": NAMES, "data": rows}, [NAMES, *rows]]
    lines = "\n".join(map(json.dumps, records))
    return example.choice([*map(json.dumps, shapes), lines]).encode()


def tagged(rows, row_tag, cell):
    lines = ("".join(map(cell, row)) for row in [NAMES, *rows])
    return "".join(f"<{row_tag}>{line}</{row_tag.split()[0]}>" for line in lines)


def as_html(_, rows):
    body = tagged(rows, "tr", '<td colspan="1" rowspan="1">{}</td>'.format)
    return f'<html><meta charset="utf-8"><body><table>{body}</table></body></html>'.encode()


def as_xml(_, rows):
    def cell(value):
        kind = "String" if value in NAMES else "Number"
        return f'<Cell ss:MergeAcross="0"><Data ss:Type="{kind}">{value}</Data></Cell>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    body = tagged(rows, "Row", cell).replace(
        "<Row><Cell", '<Row ss:Index="1"><Cell ss:Index="1"', 1
    )
    return (
        f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">'
        f'<Worksheet ss:Name="One"><Table>{body}</Table></Worksheet></Workbook>'
    ).encode()


def as_arff(example, rows):
    line = example.choice(["{},{},{}", "{{0 {},1 {},2 {}}}"])
    head = ["@relation boxes", *(f"@attribute {name} numeric" for name in NAMES), "@data"]
    return "\n".join([*head, *(line.format(*row) for row in rows)]).encode()


def as_numpy(example, rows):
    named = np.array(list(map(tuple, rows)), [(name, "f8") for name in NAMES])
    values = example.choice([named, np.array(rows), np.asfortranarray(rows), np.array(rows, ">f8")])
    np.save(file := io.BytesIO(), values)
    return example.choice([file.getvalue(), zipped({"boxes.npy": file.getvalue()})])


def as_xlsx(example, rows):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        style = book.add_format({"num_format": example.choice(["0.00", "$#,##0.00", "0%"])})
        for line, row in enumerate([NAMES, *rows]):
            sheet.write_row(line, 0, row, style)
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column(1, 1, options={"hidden": True})
    members = members_of(file.getvalue())
    return zipped({n: own for n, own in members.items() if not re.search("docProps|theme", n)})


def as_ods(_, rows):
    def cell(value):
        kind = '"string"' if value in NAMES else f'"float" office:value="{value}"'
        return (
            f'<table:table-cell table:number-columns-repeated="1" office:value-type={kind}>'
            f"<text:p>{value}</text:p></table:table-cell>"
        )

    body = tagged(rows, 'table:table-row table:number-rows-repeated="1"', cell)
    content = (
        f"<office:document-content {ODS_SPACES}><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped({"mimetype": ODS, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def in_tar(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("folder/boxes")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


FORMATS = [as_json, as_html, as_xml, as_arff, as_numpy, as_xlsx, as_ods]
WRAPPERS = [
    lambda content: gzip.compress(content, mtime=0),
    lambda content: lzma.compress(content, preset=0),
    lambda content: zipped({"boxes.dat": content}),
    lambda content: gzip.compress(in_tar(content), mtime=0),
    bz2.compress,
    in_tar,
]


def boxes(example):
    return [
        [round(example.uniform(1, 90), 2) for _ in NAMES] for _ in range(example.randint(4, 14))
    ]


def damaged(example, content):
    """In a zip, mostly within a member: or its checksum would be all that is tried."""
    if content.startswith(b"PK") and example.chance(0.9):
        members = members_of(content)
        name = example.choices([*members], [len(own) for own in members.values()])[0]
        return zipped(members | {example.note(name): damaged(example, members[name])})
    if content[:1] in b"[{" and b"\n" not in content and example.chance(0.6):
        return json.dumps(example.mutated(json.loads(content))).encode()
    numbers = list(re.finditer(rb"(?<![\w.])[A-Z]?(\d+)(?![\w.])", content))
    if numbers and example.chance(0.4):
        start, stop = example.choice(numbers).span(1)
        odd = str(example.choice(ODD_NUMBERS)).encode()
        example.note((content[max(start - 40, 0) : stop], odd))
        return content[:start] + odd + content[stop:]
    return example.mangled(content, PIECES)


def test_a_table_is_read_back_from_every_format_and_wrapper(tmp_path):
    def check(example):
        content = example.note(example.choice(FORMATS))(example, rows := boxes(example))
        content = example.choice([bytes, *WRAPPERS])(content)
        (tmp_path / "boxes").write_bytes(example.note(content))
        table = read_table(tmp_path / "boxes")
        assert np.column_stack([column.values for column in table.columns]).tolist() == rows

    fuzz(check, 40)


def test_a_damaged_file_gives_a_sound_table_or_a_refusal(tmp_path, use_table, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 200)  # a cell repeated across a sheet is only slow

    def check(example):
        content = example.note(example.choice(FORMATS))(example, boxes(example))
        content = example.choice(WRAPPERS)(content) if example.chance(0.2) else content
        (tmp_path / "boxes").write_bytes(damaged(example, content))
        with example.may_be_refused():
            assert all(isinstance(name, str) for name in sheet_names(tmp_path / "boxes"))
        with example.may_be_refused():
            table = read_table(tmp_path / "boxes")
        if not example.refused:
            use_table(example, table)

    fuzz(check, 150)
