"""A folder with one of each kind of file that people bring: for fuzzing and for rough use."""

import csv
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
from picture_samples import photograph
from PIL import Image

from clusterlab.document.cluster_edits import with_merge, with_split
from clusterlab.document.cluster_names import renamed
from clusterlab.document.document import Document
from clusterlab.document.pins import Pin
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import save_project
from clusterlab.tables.reading import read_table
from clusterlab.tables.step_forms import Compute, Where
from clusterlab.tables.steps.step_runner import apply_steps
from clusterlab.teaching.lessons.answering import with_computed_answer, with_task_done
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.coursework import Coursework, Work
from clusterlab.teaching.lessons.lesson_file import read_lesson

SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
ITEMS = ["tea", "milk", "bread", "jam", "eggs <b>", "rice"]
LESSON = """format = 2
title = "Own data"

[[step]]
title = "Four"
text = "Make **four** clusters."
hint = "Set k."
setup = { sample = "iris", per_student = true, settings = { k = 3 } }
check = { settings = { k = 4 }, finished = true }

[[step]]
title = "Mean"
question = { ask = "How large is the largest?", answer_from = "largest_size" }

[[step]]
title = "Name"
text = "Name a cluster."
setup = { table = "members.csv", columns = ["age", "spend"], frame = 0 }
show = { tab = "Profiles" }
check.named = 1
question.ask = "Why?"
"""


def write_everyday_files(folder):
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(0)
    _write(folder / "members.csv", _members(random, range(60)))
    _write(folder / "members later.csv", _members(random, range(10, 75)))
    _write(folder / "purchases.csv", _purchases(random))
    _write(folder / "months.csv", _months(random))
    baskets = (random.choice(ITEMS, random.integers(2, 5), replace=False) for _ in range(40))
    (folder / "baskets.txt").write_text("\n".join(map(",".join, baskets)))
    Image.fromarray(photograph(12, 16)).save(folder / "photo.png")
    (folder / "lesson.toml").write_text(LESSON)
    (folder / "handed in").mkdir()
    for student in "Ann", "Bo":
        work = Project(Document(), coursework=_coursework(folder / "lesson.toml", student).record())
        save_project(folder / "handed in" / f"{student}.clusterlab", work)
    save_project(folder / "members.clusterlab", _worked_on(folder / "members.csv"))
    picture = Document.of_table(read_table(folder / "photo.png")).with_settings(k=3)
    save_project(folder / "photo.clusterlab", Project(picture, picture.run()))
    return folder


def _write(path, records):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, records[0])
        writer.writeheader()
        writer.writerows(records)


def _members(random, ids):
    """Three groups, with every kind of column, gaps and a code."""
    return [
        {
            "member id": f"M-{own}",
            "age": 999 if own == 17 else round(random.normal(25 + 18 * (own % 3), 3)),
            "spend": "" if own % 13 == 5 else f"${random.lognormal(5 + own % 3, 0.4):,.2f}",
            "visit duration": f"{own % 3}:{random.integers(60):02}:00",
            "joined": date(2024, 1, 1) + timedelta(int(random.integers(700))),
            "région <i>": ["north", "south", "O'Hara"][(own + (own % 7 == 0)) % 3],
            "happy": SCALE[own % 3 + random.integers(3)],
            "buys": "; ".join(random.choice(ITEMS[:4], 1 + own % 3, replace=False)),
            "student": "yes" if own % 3 == 0 else "no",
        }
        for own in ids
    ]


def _purchases(random):
    orders = [(random.integers(25), int(random.integers(300))) for _ in range(70)]
    return [
        {
            "invoice": f"A{number}",
            "customer": f"K-{customer}",
            "order date": date(2025, 1, 1) + timedelta(day),
            "item": item,
            "quantity": random.choice([1, 1, 2, 3, 6, -1]),
            "price": 1.5 + ITEMS.index(item),
        }
        for number, (customer, day) in enumerate(orders)
        for item in random.choice(ITEMS, random.integers(1, 4), replace=False)
    ]


def _months(random):
    months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
    shapes = np.array([[1, 2, 3, 4, 5, 6], [6, 4, 2, 1, 2, 4]])[np.arange(30) % 2]
    sales = (shapes + random.random((30, 6))) * random.lognormal(3, 1, (30, 1))
    return [
        {"shop": f"Shop {shop}", **dict(zip(months, own.round(1), strict=True))}
        for shop, own in enumerate(sales)
    ]


def _coursework(path, student):
    lesson = read_lesson(path)
    task, question, _ = lesson.steps
    table = task.setup.data.load(student)
    result = (document := task.setup.document(table).with_settings(k=4)).run()
    state = State(document, result, len(result.frames) - 1)
    answered = with_computed_answer(Work(), question, str(result.sizes.max()), state, table)
    coursework = Coursework(student).at(lesson, 1)
    coursework = coursework.with_work(lesson, task, with_task_done(Work(), task, state))
    return coursework.with_work(lesson, question, answered)


def _worked_on(path):
    """With steps, a weight, a pin, a split, a merge and a name."""
    steps = [Where("age > 20"), Compute("per year", "spend / age")]
    document = Document.of_table(apply_steps(read_table(path), steps)).with_settings(k=3)
    document = document.with_preparation(weights={"age": 2.0})
    pin = Pin(1, "At first", document, document.run().row_labels)
    document = with_split(document, document.run(), 0)
    document = with_merge(document, document.run(), 1, 2)
    result = document.run()
    return Project(replace(document, names=renamed((), result, 0, "Young")), result, pins=(pin,))
