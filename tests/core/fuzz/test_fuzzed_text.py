"""Delimited text, and finding the table in it."""

import csv
import io

from fuzzing import fuzz

from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import read_table

WORDS = ["Ann", "O'Hara", 'the "big" one', "a, b", "x;y", "two\nlines", "Zoë", "#1", "a|b", "p\tq"]
PIECES = [
    *',;\t|"\n\r #.\0\ufeff',
    *[
        "\n\n",
        "\r\n",
        "1",
        "2.5",
        "1,250",
        "2020",
        "1e308",
        "\nTotal,",
        "NA",
        "٣",
        '=""',
        "sep=;\n",
    ],
    *["C#", "\ncontinuous\t", '{"ImportId":"QID1"}', "\nSource: us\n", ",,,,,,,,", "    ", "(kg)"],
]
OPTIONS = {
    "header_row": [0, 1, 2, 5, 10**30],
    "separator": [",", ";", "tab", "space", "é", "1", "\\"],
    "decimal": [".", ","],
    "encoding": ["utf-8", "utf-16", "cp1251", "utf-7", "idna", "hex", "unicode_escape", "\0"],
    "missing_codes": [("1",), ("",), ("nan", "[")],
    "plain_words": [True],
}


def written(example):
    """A table as a program writes it, maybe between a title and a note; and its rows."""
    separator = example.choice(",;\t|")
    mark = "," if separator == ";" and example.chance(0.5) else "."
    rows = [["name", "height", "score"]] + [
        [
            example.choice(WORDS),
            *(f"{example.uniform(-50, 50):.2f}".replace(".", mark) for _ in "xy"),
        ]
        for _ in range(example.randint(6, 25))
    ]
    above = example.choice([[], [], [["Results of the spring"], []], [["# exported today"]]])
    below = example.choice([[], [], [[], ["Source: our own survey"]]])
    csv.writer(
        text := io.StringIO(),
        delimiter=separator,
        quoting=example.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([*above, *rows, *below])
    return text.getvalue(), rows


def test_a_written_table_is_read_back(tmp_path):
    def check(example):
        text, (names, *rows) = written(example)
        encoding = example.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        (tmp_path / "t.csv").write_bytes(example.note(text).encode(example.note(encoding)))
        table = read_table(tmp_path / "t.csv")
        assert table.names == names
        assert table["name"].cells.to_list() == [row[0] for row in rows]
        assert table["score"].values.tolist() == [float(row[2].replace(",", ".")) for row in rows]

    fuzz(check, 50)


def test_any_text_gives_a_sound_table_or_a_refusal(files, tmp_path, use_table):
    paths = sorted([*files.glob("*.csv"), files / "baskets.txt"])
    beginnings = ["\n".join(path.read_text("utf-8").split("\n")[:14]) for path in paths]

    def check(example):
        text = example.choice([written(example)[0], example.choice(beginnings), ""])
        text = example.mangled(text, PIECES) if text else "".join(example.some(PIECES, 30))
        (tmp_path / "t.csv").write_bytes(example.note(text).encode())
        options = {name: example.choice(OPTIONS[name]) for name in example.some([*OPTIONS], 2, 0)}
        with example.may_be_refused():
            table = read_table(tmp_path / "t.csv", ImportOptions(**example.note(options)))
        if not example.refused:
            use_table(example, table)

    fuzz(check, 120)
