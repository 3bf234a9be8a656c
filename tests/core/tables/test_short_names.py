import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.tables import short_names as shortening
from clusterlab.tables.table import Table

ITEMS = ["Prices are fair", "The staff are friendly", "I find what I need"]


def short_names(names):
    return shortening.short_names(tuple(names))


@pytest.mark.parametrize(
    "form",
    [
        "How much do you agree with these statements? [{}]",
        "How much do you agree with these statements? - {}",
        "How much do you agree that… {}",
        "Q12. Please rate each of the following: {}",
        "{} - How much do you agree with this statement?",
        "以下の項目について、どの程度同意しますか。当てはまるものを選んでください\uff1a{}",
    ],
)
def test_an_item_stands_without_its_question(form):
    names = [form.format(item) for item in ITEMS]
    assert short_names(["age", *names]) == dict(zip(names, ITEMS, strict=True))


def test_a_cut_in_the_middle_of_a_phrase_is_marked():
    names = [f"How much do you agree that {end}" for end in ("prices are fair", "staff are kind")]
    assert list(short_names(names).values()) == ["…prices are fair", "…staff are kind"]


def test_items_keep_the_few_words_that_they_all_begin_with():
    names = [f"How much do you agree? [I like {pet}]" for pet in ("cats", "dogs", "fish")]
    assert list(short_names(names).values()) == ["I like cats", "I like dogs", "I like fish"]


def test_one_item_under_two_questions_is_told_apart():
    questions = "How important is each of these to you?", "How satisfied are you with these?"
    names = [f"{question} - {item}" for question in questions for item in ("Price", "Range")]
    assert list(short_names(names).values()) == [
        "Price (important)", "Range (important)", "Price (satisfied)", "Range (satisfied)",
    ]  # fmt: skip


def test_short_names_and_those_that_share_little_stay_whole():
    names = ["sepal length (cm)", "sepal width (cm)", "ONEOFF_PURCHASES_FREQUENCY", "PURCHASES_TRX"]
    assert not short_names([*names, "PURCHASES_INSTALLMENTS_FREQUENCY"])


def test_a_name_keeps_what_it_is_about():
    assert not short_names([f"{one} monthly spending (dollars)" for one in ("Average", "Maximum")])


def test_a_bare_number_is_no_name():
    names = [f"Average purchase amount in store {year}" for year in (2021, 2022)]
    assert list(short_names(names).values()) == ["…store 2021", "…store 2022"]


WORDS = st.sampled_from(["How much do you agree", "with these", "price", "?", "-", "[", "]", "1"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=7).map(" ".join), unique=True))
def test_titles_are_never_blank_or_alike(names):
    table = Table.of_numbers({name: np.zeros(1) for name in names})
    titles = [table.title(name) for name in names]
    assert all(title.strip("… ") for title in titles)
    assert len(set(titles)) == len(names)
