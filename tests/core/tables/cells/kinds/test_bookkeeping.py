"""What a survey records beside its answers, and the same words in other tables."""

import numpy as np
import polars as pl
import pytest

from clusterlab.tables.reading import read_text
from clusterlab.tables.table import Kind

ROWS = 80
random = np.random.default_rng(0)
ANSWERS = {name: random.integers(1, 6, ROWS) for name in ("taste", "value", "speed", "looks")}
SECONDS = random.lognormal(6, 0.6, ROWS).astype(int)
PROGRESS = np.where(random.random(ROWS) < 0.8, 100, random.integers(5, 100, ROWS))
FINISHED = (PROGRESS == 100).astype(int)
PAGES = np.minimum(PROGRESS // 15, 6)
LATITUDE, LONGITUDE = (
    random.uniform(30, 50, ROWS).round(4),
    random.uniform(-120, -70, ROWS).round(4),
)
WEIGHTS = random.lognormal(0, 0.3, ROWS).round(3)
SEEDS = random.integers(1, 2**31, ROWS)
STARTS = np.datetime64("2024-03-01T10:00:00") + random.integers(0, 10**6, ROWS)
START, END = STARTS.astype(str), (STARTS + SECONDS).astype(str)
SIZES = {name: random.normal(50, 9, ROWS).round(1) for name in ("length", "girth")}
POSTAL_CODES = random.integers(10_000, 99_999, ROWS)
PHONES = random.integers(20_000_000, 99_999_999, ROWS)


def read(columns):
    return read_text(pl.DataFrame(columns).write_csv())


@pytest.mark.parametrize(
    "records",
    [
        {"Progress": PROGRESS, "Duration (in seconds)": SECONDS, "LocationLatitude": LATITUDE},
        {"Fortschritt": PROGRESS, "Dauer (in Sekunden)": SECONDS, "Beendet": FINISHED},
        {"Progression": PROGRESS, "Durée (en secondes)": SECONDS, "Latitude": LATITUDE},
        {"Progreso": PROGRESS, "Duración (en segundos)": SECONDS, "Finalizado": FINISHED},
        {"Última página": PAGES, "Semente": SEEDS, "Tempo total": SECONDS},
        {"Avanzamento": PROGRESS, "Durata (in secondi)": SECONDS},
        {"Voortgang": PROGRESS, "Duur (in seconden)": SECONDS, "Weegfactor": WEIGHTS},
        {"lastpage": PAGES, "seed": SEEDS, "interviewtime": SECONDS, "groupTime12": SECONDS / 3},
        {"TIME001": SECONDS // 3, "TIME_SUM": SECONDS, "MAXPAGE": PAGES, "MISSING": 100 - PROGRESS},
        {"redcap_repeat_instance": PAGES, "intake_complete": 2 * FINISHED},
        {"Q2_First Click": SECONDS / 9, "Q2_Click Count": PAGES, "Q_RecaptchaScore": WEIGHTS / 3},
        {"Time taken": SECONDS},
        {"weight": WEIGHTS},
        {"wt": WEIGHTS * 1234.5},
        {"Alku": START, "Loppu": END, "Edistyminen": PROGRESS, "Kesto": SECONDS}
        | {"Leveys": LATITUDE, "Pituus": LONGITUDE},
    ],
)
def test_a_survey_is_clustered_on_its_answers(records):
    table = read(records | ANSWERS)
    assert table.default_columns == tuple(ANSWERS)
    assert {table[name].kind for name in records} <= {Kind.BOOKKEEPING, Kind.DATE, Kind.ID}
    assert not any(table[name].extremes for name in records)


def test_a_tools_categories_are_not_among_those_that_carry_the_table():
    words = {f"Q{at}": random.choice(["tea", "coffee", "milk"], ROWS) for at in range(3)}
    records = {
        "UserLanguage": random.choice(["EN", "DE"], ROWS),
        "DistributionChannel": random.choice(["email", "qr"], ROWS),
        "Duration (in seconds)": SECONDS,
    }
    assert read(records | words).default_columns == tuple(words)


@pytest.mark.parametrize(
    "columns",
    [
        {"latitude": LATITUDE, "longitude": LONGITUDE} | SIZES,
        {"latitude": LATITUDE, "longitude": LONGITUDE} | ANSWERS,
        {"start": START, "end": END, "duration": SECONDS} | SIZES,
        {"start": START, "end": END, "duration": SECONDS} | ANSWERS,
        {"progress": PROGRESS, "duration": SECONDS} | SIZES,
        {"weight": WEIGHTS} | SIZES,
        {"Duration (in seconds)": SECONDS} | SIZES,
        {"location.lat": LATITUDE, "location.lng": LONGITUDE, "time_sum": SECONDS} | SIZES,
        {"Days since last click": SECONDS, "FinalWt": WEIGHTS} | SIZES,
        {"duration": SECONDS, "latitude": LATITUDE, "longitude": LONGITUDE} | ANSWERS,
        {"lastpage": PAGES + 20, "Weight": WEIGHTS * 70, "Progress": ANSWERS["value"]} | ANSWERS,
    ],
)
def test_the_same_words_elsewhere_are_measurements(columns):
    assert set(read(columns).measurements) == set(columns) - {"start", "end", "lastpage"}


@pytest.mark.parametrize(
    ("name", "values", "is_code"),
    [
        ("Please enter your postcode below", POSTAL_CODES, True),
        ("Wie lautet Ihre Postleitzahl?", POSTAL_CODES, True),
        ("Quel est votre code postal ?", POSTAL_CODES, True),
        ("CAP", POSTAL_CODES, True),
        ("Teléfono de contacto", PHONES, True),
        ("Where can we reach you by mobile?", PHONES, True),
        ("a", [f"+49{number}7" for number in PHONES], True),
        ("a", PHONES * 100 + SECONDS % 97, True),
        ("a", [str(int(seed) ** (2 + seed % 2) + 1) for seed in SEEDS], True),
        ("SUBJID", POSTAL_CODES, True),
        ("wellid", PHONES, True),
        ("Número de cliente", POSTAL_CODES, True),
        ("Ferret", np.arange(ROWS) // 4 + 1, True),
        ("Subject", 300 + (np.arange(ROWS) // 8) ** 2, True),
        ("school", random.integers(1, 16, ROWS), True),
        ("Median income in your ZIP code area", POSTAL_CODES, False),
        ("Mobile users", PHONES, False),
        ("Phone minutes", SECONDS, False),
        ("amountpaid", POSTAL_CODES, False),
        ("hoeveelheid", POSTAL_CODES, False),
        ("assets", PHONES // 1000 * 10**6, False),
        ("household", random.poisson(2, ROWS) + 1, False),
    ],
)
def test_codes_are_told_by_name_and_digits(name, values, is_code):
    column = read({name: values} | SIZES)[name]
    assert column.kind == (Kind.ID if is_code else Kind.NUMBER)


def test_the_question_under_a_name_is_kept_and_may_ask_for_a_code():
    header, rows = pl.DataFrame({"Q7": POSTAL_CODES} | ANSWERS).write_csv().split("\n", 1)
    questions = "What is your ZIP code?,Is it tasty?,Is it cheap?,Is it quick?,Is it pretty?"
    column = read_text(f"{header}\n{questions}\n{rows}")["Q7"]
    assert (column.description, column.reason) == ("What is your ZIP code?", "a postal code")


@pytest.mark.parametrize(
    ("name", "place", "top", "is_rating"),
    [
        *((name, 2, 5, True) for name in ("Brand", "Day", "Phone", "Class")),
        ("Brand", 4, 5, True),
        ("Status", 0, 5, True),
        ("Brand", 4, 3, False),
        ("Brand", 2, 14, False),
        ("Day", 0, 31, False),
        ("Region", 4, 5, False),
        ("Segment", 4, 5, False),
    ],
)
def test_a_column_like_its_neighbors_is_a_rating(name, place, top, is_rating):
    columns = list(ANSWERS.items())
    columns.insert(place, (name, random.integers(1, top + 1, ROWS)))
    assert (name in read(dict(columns)).measurements) == is_rating
