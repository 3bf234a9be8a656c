import pytest

from clusterlab.tables import reading
from clusterlab.tables.import_options import AUTOMATIC

HEADERS = [
    ("cp1251", "Город,Доход,Возраст"),
    ("cp1253", "Πόλη,Εισόδημα,Ηλικία"),
    ("gb18030", "城市,收入,年龄"),
    ("cp1252", "Lead (µg/L),Size (µm),x"),
    ("koi8_u", "Город,Доход,Возраст"),
    ("cp866", "Город,Доход,Возраст"),
    ("euc_jp", "地域,所得の合計,支出"),
    ("cp932", "地域,所得,支出"),
    ("cp949", "도시,소득,나이"),
    ("cp1252", "Größe,Länge,Höhe"),
    ("cp1252", "År,Kön,Län"),
    ("cp1252", "Temp °C,µg/m³,Cost €"),
    ("cp1252", "N°,x,y"),
    ("cp1252", "País,Nº,Días"),
    ("cp1252", "Price (£),Size ½,x"),
]


def table_under(header, rows):
    lines = (f"{row * 3.5},{row % 7},{row * 31 % 17}\r\n" for row in range(rows))
    return f"{header}\r\n{''.join(lines)}"


@pytest.mark.parametrize("rows", [3, 3000])
@pytest.mark.parametrize(("legacy", "header"), HEADERS)
def test_a_few_words_among_digits_tell_the_encoding(read_file, legacy, header, rows):
    for encoding in (legacy, "utf-8", "utf-16", "utf-16-le", "utf-16-be"):
        table = read_file(table_under(header, rows).encode(encoding))
        assert (table.names, table.rows, table.encoding) == (header.split(","), rows, encoding)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_long_utf16_with_no_mark_and_no_accent(read_file, encoding):
    table = read_file(table_under("a,b,c", 50_000).encode(encoding))
    assert (table.names, table.rows) == (["a", "b", "c"], 50_000)


def test_a_stray_zero_byte_does_not_make_utf16(read_file):
    table = read_file(table_under("Größe,b\0,c", 100).encode("cp1252"))
    assert (table.names[0], table.encoding) == ("Größe", "cp1252")


def test_only_an_unusual_guess_gets_a_note(read_file):
    text = table_under("Город,Доход,Возраст", 5)
    assert read_file(text.encode("cp1251")).notes == ("Read the text as Cyrillic (Windows-1251).",)
    assert read_file(text).notes == ()
    chosen = read_file(text.encode("cp1251"), encoding="Windows-1251")
    assert (chosen.encoding, chosen.notes) == ("cp1251", ())


def test_a_guess_is_not_saved_as_the_users_choice(read_file):
    assert read_file(table_under("Größe,b,c", 5).encode("cp1252")).options == {}


def test_batches_know_their_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "WHOLE_BYTES", 0)
    (path := tmp_path / "t.csv").write_bytes(table_under("地域,所得,支出", 50).encode("cp932"))
    (batch,) = reading.read_batches(path, AUTOMATIC, [])
    assert (batch.names[1], batch.encoding) == ("所得", "cp932")
