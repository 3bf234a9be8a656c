"""Answers in words are read as the numbers that they stand for."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterlab.base.errors import Refusal
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import from_frame
from clusterlab.tables.table import Kind

AGREE = "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree"
AGREE_4 = "Strongly disagree|Disagree|Agree|Strongly agree"
AGREE_7 = "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree"
OFTEN = "Never|Rarely|Sometimes|Often|Always"
SCALES = [
    AGREE,
    AGREE_4,
    AGREE_7,
    OFTEN,
    "Strongly disagree|Somewhat disagree|Neither agree or disagree|Somewhat agree|Strongly agree",
    "Disagree strongly|Disagree a little|Neutral; no opinion|Agree a little|Agree strongly",
    "Definitely disagree|Tend to disagree|Tend to agree|Definitely agree",
    "StronglyDisagree|Disagree|Undecided|Agree|StronglyAgree",
    "Disagree|Neutral|Agree",
    "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
    "Very unsatisfied|Unsatisfied|Neutral|Satisfied|Very satisfied",
    "Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied"
    "|Completely satisfied",
    "Extremely unlikely|Moderately unlikely|Slightly unlikely|Neither likely nor unlikely"
    "|Slightly likely|Moderately likely|Extremely likely",
    "Not at all likely|Unlikely|Neutral|Likely|Very likely",
    "Not at all important|Slightly important|Moderately important|Very important"
    "|Extremely important",
    "Not important at all|Not very important|Somewhat important|Very important",
    "Unimportant|Slightly important|Moderately important|Important|Very important",
    "Not at all|Slightly|Neutral|Very|Extremely",
    "Not at all tasty|Not so tasty|Somewhat tasty|Very tasty|Extremely tasty",
    "Very uncomfortable|Uncomfortable|Neutral|Comfortable|Very comfortable",
    "Very difficult|Difficult|Neutral|Easy|Very easy",
    "Not difficult at all|Somewhat difficult|Very difficult|Extremely difficult",
    "Much worse|Somewhat worse|About the same|Somewhat better|Much better",
    "Strongly oppose|Oppose|Neutral|Support|Strongly support",
    "Far below average|Somewhat below average|Average|Somewhat above average|Far above average",
    "Never|Sometimes|About half the time|Most of the time|Always",
    "Never|Almost never|Sometimes|Fairly often|Very often",
    "Never|Very rarely|Rarely|Occasionally|Frequently|Very frequently|Always",
    "Never|Sometimes|Often|Always",
    "Not at all|Several days|More than half the days|Nearly every day",
    "Never|Less than once a month|Monthly|Weekly|Daily",
    "None|Mild|Moderate|Severe",
    "No pain|Mild pain|Moderate pain|Severe pain|Very severe pain",
    "None at all|A little|A moderate amount|A lot|A great deal",
    "Not at all|A little bit|Somewhat|Quite a bit|Very much",
    "Poor|Fair|Good|Very good|Excellent",
    "Poor|Fair|Good|Excellent",
    "Terrible|Poor|Average|Good|Excellent",
    "Very poor|Poor|Fair|Good|Very good",
    "Low|Medium|High",
    "Not important|Of little importance|Moderately important|Important|Very important",
    "Not a problem|Minor problem|Moderate problem|Serious problem",
    "Not at all|To a small extent|To some extent|To a great extent|To a very great extent",
    "a. Never|b. Rarely|c. Sometimes|d. Often",
    "Very low|Low|Moderate|High|Very high",
    "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
    "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu"
    "|Stimme voll und ganz zu",
    "Trifft gar nicht zu|Trifft eher nicht zu|Trifft eher zu|Trifft voll zu",
    "Sehr unzufrieden|Unzufrieden|Weder noch|Zufrieden|Sehr zufrieden",
    "Nie|Selten|Manchmal|Oft|Immer",
    "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d’accord|Tout à fait d'accord",
    "Très insatisfait|Insatisfait|Neutre|Satisfait|Très satisfait",
    "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo"
    "|Totalmente de acuerdo",
    "Nunca|Casi nunca|A veces|Casi siempre|Siempre",
    "1 - Not at all|2|3|4|5 - Very much",
    "1 (Poor)|2|3|4 (Neutral)|5|6|7 (Great)",
    "1=Never|2=Rarely|3=Sometimes|4=Often",
    "Strongly disagree (1)|Disagree (2)|Agree (3)|Strongly agree (4)",
    "Not at all likely|2|3|4|Extremely likely",
    "1 star|2 stars|3 stars|4 stars|5 stars",
]


def read(*columns, names=None, **options):
    """Each column is its answers, with "|" between, repeated to fill the rows."""
    names = names or [f"Item {chr(65 + at)}" for at in range(len(columns))]
    cells = (np.resize(column.split("|"), 42).tolist() for column in columns)
    return from_frame(pl.DataFrame(dict(zip(names, cells, strict=True))), ImportOptions(**options))


def numbers(column, count):
    assert (column.kind, column.reason) == (Kind.NUMBER, "")
    return [None if np.isnan(value) else value for value in column.values[:count]]


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_scale_is_numbered_from_its_lowest_answer(scale, case):
    steps = scale.count("|") + 1
    written = scale if "StronglyAgree" in scale else case(scale)
    assert numbers(read(written).columns[0], steps) == list(range(1, steps + 1))


@pytest.mark.parametrize(
    "words",
    [
        "North|South|East",
        "Yes|No",
        "Low|High",
        "Primary school|Middle school|High school",
        "Fair|Good|Very Good|Premium|Ideal",
        "1 - Single|2 - Married|3 - Divorced",
        "Low fat|High protein|Medium roast",
        "None|Gas|Electric",
        "Group 1|Group 2|Group 3",
        "A|B|C",
        "Small|Large|Corporate",
        "None|Some|Banana",
    ],
)
def test_other_words_stay_categories(words):
    column = read(words).columns[0]
    assert (column.kind, column.answers, column.gaps.any()) == (Kind.CATEGORY, None, False)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.sampled_from([scale for scale in SCALES[:-6] if scale.count("|") > 2]), st.data())
def test_neighbors_show_the_steps_that_a_column_lacks(scale, data):
    levels = scale.split("|")
    kept = sorted(data.draw(st.sets(st.sampled_from(range(len(levels))), min_size=2)))
    table = read(scale, "|".join(levels[at] for at in kept), scale)
    assert numbers(table.columns[1], len(kept)) == [at + 1 for at in kept]


def test_a_scale_is_pieced_together_from_columns_that_each_lack_a_step():
    table = read("Never|Rarely|Often", "Sometimes|Often|Always")
    assert [numbers(column, 3) for column in table.columns] == [[1, 2, 4], [3, 4, 5]]


def test_one_side_of_a_scale_shows_the_other():
    column = read("Strongly disagree|Neutral|Agree|Strongly agree").columns[0]
    assert numbers(column, 4) == [1, 3, 4, 5]
    assert column.answers.levels[2] == "Disagree"


def test_batteries_of_one_wording_keep_their_own_steps():
    scales = [AGREE_4] * 3 + [AGREE] * 2 + [AGREE_7] * 2
    assert [c.values.max() for c in read(*scales).columns] == [4, 4, 4, 5, 5, 7, 7]
    table = read(AGREE_4, AGREE_4, AGREE, AGREE, names=["Q1_1", "Q1_2", "Q2_1", "Q2_2"])
    assert [c.values.max() for c in table.columns] == [4, 4, 5, 5]


@pytest.mark.parametrize(
    "declined",
    ["Don't know", "Don’t know", "Prefer not to say", "Not applicable", "N/A", "Not sure"],
)
@pytest.mark.parametrize("scale", [AGREE, "1|2|3|4|5", "1 - Not at all|2|3|4|5 - Very much"])
def test_no_answer_is_a_gap_in_a_scale(scale, declined):
    column = read(f"{scale}|{declined}").columns[0]
    assert numbers(column, 6) == [1, 2, 3, 4, 5, None]
    assert not len(column.unparsed)


def test_a_rating_with_only_its_ends_takes_the_scale_of_its_neighbor():
    table = read("0 - Not at all|3|7|10 - Very much", "0 - Not at all|10 - Very much")
    assert numbers(table.columns[1], 2) == [0, 10]


def test_one_answer_throughout_is_a_constant_as_its_number_would_be():
    assert [c.kind for c in read("Agree", AGREE, "Agree|").columns[::2]] == [Kind.CONSTANT] * 2


def test_numbered_answers_in_unknown_words_are_a_scale_in_a_battery():
    assert numbers(read(*["1 - Yuck|2 - Meh|3 - Nice|4 - Wow"] * 2).columns[0], 4) == [1, 2, 3, 4]


def test_na_is_a_region_only_beside_regions():
    table = read("NA|EMEA|APAC", "NA|M|F")
    assert [column.gaps.sum() for column in table.columns] == [0, 14]


def test_the_users_missing_code_outranks_an_answer():
    table = read("None|Gas|Electric", "None|Mild|Moderate|Severe", missing_codes=["none"])
    assert [column.gaps[0] for column in table.columns] == [True, True]


def test_the_user_says_what_is_a_scale():
    table = read("M|S|L|XL", OFTEN, levels={"Item A": ["s", "m", "l"]}, categories=["Item B"])
    sizes, often = table.columns
    assert numbers(sizes, 4) == [2, 1, 3, None]
    assert sizes.unparsed[0] == 3
    assert (often.kind, often.values) == (Kind.CATEGORY, None)
    assert table.notes == ('Read the answers in "Item A" as a scale, from "s" (1) to "l" (3).',)


@pytest.mark.parametrize("levels", [["a"], ["a", "A"], ["a", ""]])
def test_senseless_levels_are_refused(levels):
    with pytest.raises(Refusal, match="two or more levels"):
        ImportOptions(levels={"Q": levels})


def test_plain_words_are_only_categories():
    table = read("None|Mild|Moderate|Severe", "x||", plain_words=True)
    assert [column.answers for column in table.columns] == [None, None]
    assert table.columns[0].gaps[0]


@pytest.mark.parametrize("mark", ["Hiking", "x", "1", "✓"])
def test_ticked_or_blank_is_yes_or_no(mark):
    column = read(f"{mark}||").columns[0]
    assert (column.kind, column.gaps.any()) == (Kind.CATEGORY, False)
    assert column.values[:3].tolist() == [1, 0, 0]


def test_a_constant_with_a_gap_is_no_box_to_tick():
    assert read("US|" * 30).columns[0].kind is Kind.CONSTANT
