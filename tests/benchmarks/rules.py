"""Association rules on 100,000 baskets, beside mlxtend's fastest function for each shape.

Give it a Python that has mlxtend: `--peers PATH`. Both list every rule that has one item after
"then", and the two lists must agree. Runs take turns, and the best time of each counts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

import clusterlab
from clusterlab.analysis.baskets.basket_reading import read_baskets
from clusterlab.analysis.baskets.forms import find_form
from clusterlab.analysis.baskets.rule_search import search_rules
from clusterlab.analysis.baskets.rule_settings import RuleSettings
from clusterlab.tables.reading import read_table

BASKETS, CONFIDENCE, MOST_ITEMS, PATIENCE = 100_000, 0.2, 4, 30
FUNCTIONS = "apriori", "apriori, low memory", "fpgrowth", "hmine"
COMMAND = "import sys; from clusterlab.cli import main; sys.exit(main())"
PEER = """
import csv, json, sys, time
import pandas as pd
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder
path, function, support, confidence, most = json.loads(sys.argv[1])
if sys.platform == "linux":  # apriori would take all the memory there is
    import resource; resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
began = time.perf_counter()
if "survey of" in path:
    flags = pd.get_dummies(pd.read_csv(path), prefix_sep=" = ")
elif "as a log" in path:
    flags = pd.get_dummies(pd.read_csv(path, index_col=0)["product"]).groupby(level=0).any()
else:
    encoder = TransactionEncoder()
    flags = encoder.fit_transform(list(csv.reader(open(path))))
    flags = pd.DataFrame(flags, columns=encoder.columns_)
read = time.perf_counter()
name, _, low = function.partition(",")
how = {"low_memory": True} if low else {}
sets = getattr(frequent_patterns, name)(flags, support, use_colnames=True, max_len=most, **how)
rules = frequent_patterns.association_rules(
    sets, len(flags), min_threshold=confidence - 1e-12,
    return_metrics=["support", "confidence", "lift"],
)
ended = time.perf_counter()
print(json.dumps([ended - read, ended - began, [
    [sorted(a), *b, *figures] for a, b, *figures in rules.itertuples(index=False) if len(b) == 1
]]))
"""
WINDOW = """
import os, sys, time
from pathlib import Path
from clusterlab_gui.window.startup import create_application
from clusterlab_gui.window.main_window import Window
application, window = create_application(), Window()
def timed(act):
    began = time.perf_counter(); act()
    while application.processEvents() or window.workspace.jobs.running:
        time.sleep(0.001)
    window.grab()
    return time.perf_counter() - began
window.show()
timed(lambda: window.opener.open(Path(sys.argv[1])))
print(timed(lambda: window.views.turn_to("Rules")), flush=True)
os._exit(0 if window.views.pages.currentWidget().grid.cells.rows else 1)
"""


def shop(items, usual_size, bundles):
    """Popular and rare items, and bundles that are mostly bought whole."""
    random = np.random.default_rng(0)
    shares = 1 / (np.arange(items) + items / 30 + 3)
    sizes = 1 + random.poisson(usual_size - 1, BASKETS)
    singles = np.split(random.choice(items, sizes.sum(), p=shares / shares.sum()), sizes.cumsum())
    kits = random.integers(items, size=(bundles, 4))[random.integers(bundles, size=BASKETS)]
    taken = random.random((BASKETS, 4)) < 0.7 * (random.random((BASKETS, 1)) < 0.5)
    return [
        [f"product {item}" for item in dict.fromkeys([*own, *kit[some]])]
        for own, kit, some in zip(singles, kits, taken, strict=False)
    ]


def survey():
    random = np.random.default_rng(0)
    usual = random.integers(4, size=(6, 12))[random.integers(6, size=BASKETS)]
    answers = np.where(
        random.random(usual.shape) < 0.5, usual, random.integers(4, size=usual.shape)
    )
    words = np.array(["red", "green", "blue", "gray"])[answers]
    return [[f"q{number}" for number in range(12)], *words.tolist()]


def log():
    lines = ([str(n), item] for n, own in enumerate(shop(170, 3, 20)) for item in own)
    return [["order", "product"], *lines]


SHAPES = {
    "10 items": (lambda: shop(10, 2, 2), 0.01),
    "170 items": (lambda: shop(170, 3, 20), 0.01),
    "170 items, as a log": (log, 0.001),
    "2,000 items": (lambda: shop(2000, 9, 100), 0.001),
    "survey of 12 questions": (survey, 0.01),
}


def timed(work):
    began = time.perf_counter()
    value = work()
    return time.perf_counter() - began, value


def process(*words, **how):
    run = subprocess.run
    return timed(lambda: run(list(map(str, words)), capture_output=True, check=True, **how).stdout)


def race(path, support, python, runs):
    def theirs(function, patience=None):
        task = json.dumps([str(path), function, support, CONFIDENCE, MOST_ITEMS])
        whole, printed = process(python, "-c", PEER, task, timeout=patience)
        search, from_file, rules = json.loads(printed)
        return (search, from_file, whole), rules

    tried = {}
    for function in FUNCTIONS:
        patience = min([PATIENCE, *(2 * own[2] for own in tried.values())])
        with suppress(subprocess.SubprocessError):
            tried[function], peers_rules = theirs(function, patience)
    # One trial cannot tell the close ones apart, so they all take part in each run.
    rivals = {name: [own] for name, own in tried.items() if own[0] < 3 * min(tried.values())[0]}

    given = {"min_support": support, "min_confidence": CONFIDENCE, "max_items": MOST_ITEMS}
    words = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    settings, table = RuleSettings(all=True, **given), read_table(path)
    baskets, _ = read_baskets(table, find_form(table, settings), table.kept_rows())
    window = os.environ | {"QT_QPA_PLATFORM": "offscreen", "CLUSTERLAB_HOME": str(path.parent)}
    times = []
    for _ in range(runs):
        search, _ = timed(lambda: search_rules(baskets, settings))
        from_file, found = timed(lambda: clusterlab.rules(path, all=True, **given))
        whole, _ = process(sys.executable, "-c", COMMAND, "rules", path, "--all", "--json", *words)
        tab = float(process(sys.executable, "-c", WINDOW, path, env=window)[1])
        times.append([search, from_file, whole, tab])
        for name, own in rivals.items():
            own.append(theirs(name)[0])

    ours = sorted([sorted(rule.given), *rule[1:5]] for rule in found.rules)
    peers_rules.sort()
    assert [own[:2] for own in ours] == [own[:2] for own in peers_rules]
    assert np.allclose([own[2:] for own in ours], [own[2:] for own in peers_rules])
    *best, tab = np.min(times, axis=0)
    peers_best = np.min(list(rivals.values()), axis=(0, 1))
    fastest = min(rivals, key=lambda name: min(rivals[name]))
    cells = [f"{a:.2g} s, {b / a:.1f}×" for a, b in zip(best, peers_best, strict=True)]
    return [f"{support:.1%}", f"{len(ours):,}", fastest, *cells, f"{tab:.2g} s"]


def explode(flags):
    with suppress(clusterlab.Refusal):
        clusterlab.rules(flags, max_items=10)
        raise AssertionError("it was not refused")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PATH", help="a Python with mlxtend")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_known_args()[0]
    if not arguments.peers:
        print("Skipped: it needs --peers, a Python with mlxtend.")
        return
    print("| baskets | support | rules | mlxtend's fastest | search | Python | command | window |")
    with tempfile.TemporaryDirectory() as folder:
        for shape, (rows, support) in SHAPES.items():
            path = Path(folder, f"{shape}.csv")
            path.write_text("".join(",".join(row) + "\n" for row in rows()))
            cells = race(path, support, arguments.peers, arguments.runs)
            print("|", " | ".join([shape, *cells]), "|", flush=True)
    flags = np.random.default_rng(0).random((BASKETS, 60)) < 0.7
    waits = (timed(lambda: explode(flags))[0] for _ in range(arguments.runs))
    print(f"Rules of up to 10 items among 60 common flags are refused after {min(waits):.2g} s.")


if __name__ == "__main__":
    main()
