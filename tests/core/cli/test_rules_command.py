import json
from dataclasses import replace

import numpy as np
import pytest

import clusterlab
from clusterlab.analysis.baskets.rule_settings import RuleSettings
from clusterlab.cli import main
from clusterlab.document.cluster_names import renamed
from clusterlab.document.storage.project_file import open_project, save_project


@pytest.fixture(scope="module")
def lines():
    """Big spenders take cheese with wine, and the others crackers."""
    random, lines = np.random.default_rng(0), []
    for order in range(900):
        customer, day = order % 60, f"2026-03-{order // 60 + 1:02}"
        is_big = customer < 20
        items = ["=soap", "tea", "rice"][: random.integers(1, 4)]
        items += ["wine", "cheese" if is_big else "crackers"] * int(random.random() < 0.4)
        lines += [[f"C{customer}", day, 5000 + order, own, 900 if is_big else 3] for own in items]
    return lines


@pytest.fixture(scope="module")
def log(tmp_path_factory, write_csv, lines):
    header = ["customer", "date", "invoice", "product", "amount"]
    return write_csv(tmp_path_factory.mktemp("log") / "log.csv", [header, *lines])


@pytest.fixture
def command(capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def of_lines(lines, **options):
    orders = {}
    for _, _, order, item, _ in lines:
        orders.setdefault(order, []).append(item)
    return list(clusterlab.rules(orders.values(), **options))


def test_the_command_gives_what_python_does(command, log, lines, capsys):
    found = command("rules", log)
    assert found["rules"] == of_lines(lines) != []
    assert (found["baskets"], found["settings"]["order"]) == (900, ["invoice"])
    assert main(["rules", str(log), "--top", "1"]) == 0
    text = capsys.readouterr().out
    assert 'Read as a log: 900 baskets, one for each "invoice"' in text
    assert text.splitlines()[-2].split()[:2] == ["If", "Then"]


def test_a_filter_leaves_lines_out(command, log, lines):
    found = command("rules", log, "--where", "amount > 100")
    assert found["rules"] == of_lines(line for line in lines if line[4] > 100)


def test_one_segment_of_customers_gives_the_rules_of_their_orders(command, log, lines, tmp_path):
    path, steps = tmp_path / "p.clusterlab", ["--where", "product <> 'rice'", "--per", "customer"]
    command("run", log, *steps, "-k", 2, "--save", path)
    project = open_project(path)
    big = int(project.result.sizes.argmin())
    table = project.document.dataset.source
    assert table["customer"].cells[0] == "C0"
    names, settings = renamed((), project.result, big, "Big spenders"), RuleSettings(all=True)
    document = replace(project.document, names=names, rules=settings)
    save_project(path, replace(project, document=document))

    kept = [line for line in lines if line[3] != "rice"]
    wanted = of_lines((line for line in kept if line[4] > 100), all=True)
    assert command("rules", path, "--segment", "big spenders")["rules"] == wanted
    assert list(clusterlab.rules(project.result, segment=big, all=True)) == wanted
    assert command("rules", path, "--no-all")["rules"] == of_lines(kept)
    with pytest.raises(clusterlab.Refusal, match=r"The segments are .*Big spenders"):
        clusterlab.rules(path, segment=2)


def test_rows_that_were_left_out_are_in_no_basket(command, log, lines, tmp_path):
    path = tmp_path / "p.clusterlab"
    command("run", log, "--per", "customer", "--leave-out", 0, "-k", 2, "--save", path)
    assert command("rules", path)["rules"] == of_lines(own for own in lines if own[0] != "C0")


def test_an_export_keeps_items_as_text(command, log, tmp_path, read_csv):
    found = command("rules", log, "--all", "--out", tmp_path / "rules.csv")["rules"]
    rows = read_csv(tmp_path / "rules.csv")
    assert [float(row["lift"]) for row in rows] == pytest.approx([own["lift"] for own in found])
    assert "'=soap" in {row["then"] for row in rows}
    assert main(["rules", str(log), "--out", str(log)]) == 1
