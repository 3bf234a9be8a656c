"""The two ends of a table: rows of labels at the top, and remarks or sparse rows at the bottom."""

import csv
import io
import random

import pytest

from clusterlab.tables.reading import read_text

SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
POINTS = ["1", "2", "3", "4", "5"]
ITEMS = ["milk", "bread", "eggs", "tea", "rice", "jam", "soap", "olive oil", "salt", "figs"]
PEOPLE = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kim", "Lou"]


def read(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return read_text(text.getvalue())


def cells(table):
    rows = zip(*(column.cells for column in table.columns), strict=True)
    return [[cell or "" for cell in row] for row in rows]


def answers(scale, key="number", questions=4, count=30):
    chance = random.Random(count)
    keys = {
        "number": [[str(11400 + 37 * row)] for row in range(count)],
        "code": [[f"R_{chance.getrandbits(40):x}"] for _ in range(count)],
        "time": [[f"2024-03-01 10:{row:02}:00"] for row in range(count)],
        "none": [[]] * count,
    }
    return [start + chance.choices(scale, k=questions) for start in keys[key]]


@pytest.mark.parametrize("count", [8, 30])
@pytest.mark.parametrize("scale", [SCALE, POINTS])
@pytest.mark.parametrize("key", ["number", "code", "time"])
@pytest.mark.parametrize(
    ("heading", "names"),
    [
        (["ID,A?,B?,C?,D?", ",Response,Response,Response,Response"], "ID,A?,B?,C?,D?"),
        (
            ["ID,Happy?,Rate,,", ",Response,Price,Speed,Look"],
            "ID,Happy?,Rate - Price,Rate - Speed,Rate - Look",
        ),
        (
            ["Survey of May", "ID,Shop,,Web,", ",Price,Speed,Price,Speed"],
            None,
        ),
        (
            ["ID,Q1,Q2,Q3,Q4", "Who,Is it cheap?,Is it fast?,Is it nice?,Is it new?"],
            "ID,Q1,Q2,Q3,Q4",
        ),
        (["ResponseId,Q1,Q2,Q3,Q4", "Response ID,Price,Speed,Look,Age"], "ResponseId,Q1,Q2,Q3,Q4"),
        (
            [
                "ID,Q1,Q1,Q2,Q3",
                "Who,Price,Speed,Look,Age",
                ",".join(f'{{"ImportId":"{n}"}}' for n in "abcde"),
            ],
            "ID,Q1 - Price,Q1 - Speed,Q2,Q3",
        ),
    ],
)
def test_rows_of_labels_under_the_names_are_not_data(heading, names, key, scale, count):
    rows = answers(scale, key, count=count)
    table = read([line.split(",") for line in heading] + rows)
    assert cells(table) == rows
    if names:
        assert table.names == names.split(",")
    else:
        assert [name.replace(" - ", " ") for name in table.names] == [
            "ID", "Shop Price", "Shop Speed", "Web Price", "Web Speed",
        ]  # fmt: skip


@pytest.mark.parametrize(
    "second",
    [
        ["Response"] * 4,
        ["Is it cheap?", "Fast?", "Nice?", "New?"],
        ["Price", "Speed", "Look", "Age"],
    ],
)
def test_labels_over_answers_with_no_id(second):
    rows = answers(SCALE, "none")
    assert cells(read([["Q1", "Q2", "Q3", "Q4"], second, *rows])) == rows


def test_boxes_to_tick_are_named_for_their_labels():
    chance, fruits = random.Random(1), ["Apples", "Pears", "Plums", "Figs", "Limes"]
    rows = [
        [str(700 + 3 * row), *(f * (chance.random() < 0.4) for f in fruits)] for row in range(40)
    ]
    table = read([["Respondent ID", "Buys", "", "", "", ""], ["", *fruits], *rows])
    assert cells(table) == rows
    assert all(name.endswith(fruit) for name, fruit in zip(table.names[1:], fruits, strict=True))


def test_both_rows_of_a_repeated_header_are_skipped():
    heading, rows = [["ID", "A", "B", "C", "D"], ["", *["Response"] * 4]], answers(SCALE)
    assert cells(read(heading + rows[:15] + heading + rows[15:])) == rows


@pytest.mark.parametrize("key", ["number", "code"])
@pytest.mark.parametrize(
    "first",
    [
        ["1", "Refused", "Refused", "Refused", "Refused"],
        ["1", "Not sure", "Agree", "Skip", "Other"],
        ["1", "Response", "Agree", "Agree", "Neutral"],
        ["", "Agree", "Neutral", "Agree", "Disagree"],
        ["", "", "", "", "Agree"],
        ["1", "", "", "", ""],
    ],
)
def test_an_odd_first_respondent_stays(first, key):
    rows = [[first[0] and {"number": "11", "code": "R_a1"}[key], *first[1:]], *answers(SCALE, key)]
    assert cells(read([["ID", "A", "B", "C", "D"], *rows])) == rows


def test_a_column_may_be_named_as_a_survey_tool_labels_one():
    rows = [[str(dose), str(dose * dose % 7)] for dose in range(12)]
    table = read([["Author", "Bob"], [], ["Dose", "Response"], *rows])
    assert (table.names, cells(table)) == (["Dose", "Response"], rows)


def test_a_triangle_of_distances_keeps_its_names():
    rows = [[name, *(f"{at + n * n}.5" for n in range(at + 1))] for at, name in enumerate(PEOPLE)]
    assert read([["from", *PEOPLE], *rows, *rows]).names == ["from", *PEOPLE]


def test_a_first_row_of_rare_categories_stays():
    rows = [["Japan", "Asia", "Yen", "Japanese"]]
    rows += [
        [f"Land {name}", "Europe", "Euro", ["French", "German"][len(name) % 2]] for name in PEOPLE
    ]
    assert cells(read([["country", "continent", "money", "language"], *rows])) == rows


def test_words_with_no_header_lose_no_row():
    rows = answers(SCALE, "none")
    assert cells(read(rows)) == rows


@pytest.mark.parametrize(
    ("above", "header", "names"),
    [
        (["Goals,40,20,15,9"], "shop,a,b,c,d", "shop,a,b,c,d"),
        (["Report", "Goals,40,20,15,9", "Last year,38,21,11,7"], "shop,a,b,c,d", "shop,a,b,c,d"),
        ([",40,20,15,9", ",In,,Out,"], "shop,a,b,a,b", "shop,In a,In b,Out a,Out b"),
        (["Weight,1,2,1,2", ",In,In,Out,Out"], "shop,a,b,a,b", "shop,In a,In b,Out a,Out b"),
        ([",In,In,Out,Out", "Goals,40,20,15,9"], "shop,a,b,c,d", "shop,a,b,c,d"),
        (
            ["For,A,B,C,D", "All,40,20,15,9", ",In,,Out,"],
            "shop,a,b,a,b",
            "shop,In a,In b,Out a,Out b",
        ),
        (["Goals,40,20,15,9"], "shop,2019,2020,2021,2022", "shop,2019,2020,2021,2022"),
    ],
)
def test_figures_above_the_names_are_not_the_names(above, header, names):
    rows = answers(POINTS, "code")
    table = read([line.split(",") for line in [*above, header]] + rows)
    assert (table.names, cells(table)) == (names.split(","), rows)


@pytest.mark.parametrize(
    "above",
    [
        ["Total,All,1234.5", "Name,Region,Spend"],
        ["1,2,3", "Who,,What", "Name,Region,Spend"],
        ["Rows,all,12", "name,region,spend"],
    ],
)
def test_figures_above_the_name_of_a_single_measure(above):
    rows = [[name, "NS"[at % 2], f"{40 + at * at % 17}.5"] for at, name in enumerate(PEOPLE)]
    table = read([line.split(",") for line in above] + rows)
    assert (table.names, cells(table)) == (above[-1].split(","), rows)


@pytest.mark.parametrize("row", [1, 2, 4])
def test_one_early_word_in_a_single_measure_is_no_header(row):
    rows = [[name, f"{40 + at * at % 17}.5"] for at, name in enumerate(PEOPLE)]
    rows[row][1] = "refused"
    assert cells(read(rows)) == rows
    assert cells(read([["name", "spend"], *rows])) == rows


def test_years_over_units_are_still_the_names():
    names, rows = ["shop", "2019", "2020", "2021", "2022"], answers(POINTS, "code")
    table = read([names, ["", "final", "final", "revised", "estimate"], *rows])
    assert (table.names, cells(table)) == (names, rows)


def test_rising_numbers_over_a_few_answers_are_names():
    names, rows = ["1", "4", "5", "9", "20", "26", "32", "38"], answers(POINTS[:2], "none", 8)
    table = read([names, *rows])
    assert (table.names, cells(table)) == (names, rows)


def test_words_in_an_early_row_do_not_start_another_table():
    rows = answers(POINTS, "code")
    rows[2][1:] = ["sick", "away", "late", "lost"]
    assert cells(read([["shop", "a", "b", "c", "d"], *rows])) == rows


def baskets(seed, items=ITEMS, most=6):
    chance = random.Random(seed)
    return [
        chance.sample(items, chance.randint(1, most)) for _ in range(chance.choice([12, 60, 400]))
    ]


def items_of(table):
    return [[cell for cell in row if cell] for row in cells(table)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "items",
    [
        ITEMS,
        [f"product {number}" for number in range(300)],
        [str(number) for number in range(1, 60)],
        [f"{22000 + number}{'A' * (number % 3 == 0)}" for number in range(40)],
    ],
    ids=["words", "many", "numbers", "codes"],
)
def test_no_basket_and_no_item_is_lost(items, seed):
    rows = baskets(seed, items)
    assert items_of(read(rows)) == rows


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: [ITEMS, *rows],
        lambda rows: [["caviar"], *rows, ["a very large tin of beans"]],
        lambda rows: [["caviar", "truffles"], *rows],
        lambda rows: [[str(100 + number), *row] for number, row in enumerate(rows)],
        lambda rows: [[f"T{number}", *row] for number, row in enumerate(rows)],
        lambda rows: [row + [""] * (6 - len(row)) for row in rows],
        lambda rows: [row if number % 5 == 0 else row[:1] for number, row in enumerate(rows)],
    ],
)
def test_baskets_of_other_shapes(change):
    rows = change(baskets(0))
    assert items_of(read(rows)) == [list(filter(None, row)) for row in rows]


@pytest.mark.parametrize(
    "above",
    [[["Items"]], [[f"Item {n}" for n in range(1, 7)]], [list("uvwxyz")], [["Sales in May"], []]],
)
def test_a_header_or_a_title_is_no_basket(above):
    rows = baskets(0)
    assert items_of(read(above + rows)) == rows


@pytest.mark.parametrize("scale", [SCALE, POINTS])
@pytest.mark.parametrize("key", ["number", "code", "time", "none"])
@pytest.mark.parametrize("kept", [[0], [-1], [0, -1], [0, -3, -2, -1], [3, 4]])
def test_a_last_row_with_few_answers_is_a_row(kept, key, scale):
    rows = answers(scale, key, questions=12)
    rows[-1] = [
        cell * (at in kept or at - len(rows[0]) in kept) for at, cell in enumerate(rows[-1])
    ]
    assert cells(read([[f"Q{at}" for at in range(len(rows[0]))], *rows])) == rows


def test_a_last_row_with_only_a_comment_is_a_row():
    rows = [[*row, "fine by me" * (at % 3 == 0)] for at, row in enumerate(answers(SCALE, "none"))]
    rows.append(["", "", "", "", "I would rather not answer any of these"])
    assert cells(read([["A", "B", "C", "D", "Comment"], *rows])) == rows


def shops(names):
    return [[name, f"{20 + at}.5", f"{at * at % 13}", "Bonn"] for at, name in enumerate(names)]


@pytest.mark.parametrize("names", [PEOPLE, [f"Shop {number}" for number in range(15)]])
@pytest.mark.parametrize(
    "notes",
    [
        ["Checked", ",,,by the office", "see also", ",draft only"],
        ["see the other sheet"],
        [",,,by the office"],
        ["Provisional!", "Ask Maria"],
        ["Figures are in thousands"],
        ["updated weekly,by the office,in Bonn"],
        ["Exported,2024-03-01"],
        ["Exchange rate used in May,1.08"],
        ["see also", "rate used,1.08", "ask Maria"],
        ["(estimates)", "", "Source: us"],
    ],
)
def test_loose_notes_under_a_table_are_not_rows(notes, names):
    rows = shops(names)
    table = read([["name", "x", "y", "town"], *rows, *(note.split(",") for note in notes)])
    assert cells(table) == rows
    assert "below the table" in table.notes[0]


def test_notes_under_a_total_do_not_hide_it():
    rows = shops([f"Shop {number}" for number in range(15)])
    under = [["Total", "412.5", "79"], ["Checked"], ["", "draft"]]
    assert cells(read([["name", "x", "y", "town"], *rows, *under])) == rows


@pytest.mark.parametrize("notes", [[], [["Source: us"]]])
@pytest.mark.parametrize(
    ("names", "last"),
    [
        (PEOPLE, ["Mary Ann,,,"]),
        (PEOPLE, ["Mary Ann de Vries,21.5,,"]),
        (PEOPLE, ["Max,,,", "Ned,,,"]),
        (PEOPLE, ["Max,,,has moved to the north of Spain"]),
        (PEOPLE, ["Ned,closed,closed,Bonn"]),
        (PEOPLE, [",,,Bonn"]),
        ([f"Shop {number}" for number in range(15)], ["Shop 15,,,"]),
        ([f"Shop {number}" for number in range(15)], ["online,,3,"]),
    ],
)
def test_rows_with_little_but_a_name_stay(names, last, notes):
    rows = shops(names) + [line.split(",") for line in last]
    assert cells(read([["name", "x", "y", "town"], *rows, *notes])) == rows


@pytest.mark.parametrize("name", ["de Vries", "eBay", "3M", "Mary Ann de Vries"])
def test_a_last_name_with_no_values_is_a_row_however_it_is_spelled(read_file, name):
    names = "Ada Bo Cy Dee Eve Flo Gus Hal Ida Jo".split()  # noqa: SIM905
    rows = "".join(f"{own},{row * 1.5},{20 + row * row}\n" for row, own in enumerate(names))
    assert read_file(f"name,score,age\n{rows}{name},,\n")["name"].cells[-1] == name


def test_figures_under_a_blank_line_are_no_rows_where_rows_have_ids(read_file):
    rows = "".join(f"C{row:03},{20 + row},{row * 1.5}\n" for row in range(30))
    assert read_file(f"customer,age,spend\n{rows}\nLast year,41,52\nChange,2,1\n").rows == 30
    assert read_file(f"customer,age,spend\n{rows}\nD001,41,52\nD002,22,1\n").rows == 32
