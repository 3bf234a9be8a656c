from itertools import permutations

import pytest
from everyday_files import ITEMS
from fuzzing import fuzz

import clusterlab

PIECES = [*',;|"\n \t0', "-1", "yes", "TEA", "2025-01-01", "1e308", "NA", ",,,", "\n\n", "order"]


def as_lists(example, baskets):
    return list(map(example.choice(",;\t").join, baskets))


def in_one_cell(example, baskets):
    separator = example.choice([", ", ";", "|"])
    return ["order,items", *(f'{n},"{separator.join(own)}"' for n, own in enumerate(baskets, 1))]


def as_log(_, baskets):
    lines = (f"A{n},{item},1" for n, own in enumerate(baskets) for item in own)
    return ["invoice,item,quantity", *lines]


def as_flags(example, baskets):
    marks = example.choice([("0", "1"), ("no", "yes"), ("FALSE", "TRUE")])
    return [",".join(ITEMS), *(",".join(marks[item in own] for item in ITEMS) for own in baskets)]


def written(example):
    baskets = [example.sample(ITEMS, example.randint(1, 4)) for _ in range(example.randint(30, 60))]
    write = example.choice([as_lists, in_one_cell, as_log, as_flags])
    return "\n".join(write(example, baskets)), baskets


def test_baskets_are_counted_alike_in_every_form(tmp_path):
    def check(example):
        text, baskets = written(example)
        (tmp_path / "b.csv").write_bytes(example.note(text).encode())
        found = clusterlab.rules(
            tmp_path / "b.csv", all=True, top=99, max_items=2, min_support=0.01, min_confidence=0.01
        )
        both = {pair: sum({*pair} <= {*own} for own in baskets) for pair in permutations(ITEMS, 2)}
        assert found.baskets == len(baskets)
        counted = {(*rule["if"], rule["then"]): rule["baskets"] for rule in found}
        assert {pair: own for pair, own in counted.items() if own > 1} == {
            pair: own for pair, own in both.items() if own > 1
        }

    fuzz(check, 25)


def test_any_baskets_give_sound_rules_or_a_refusal(tmp_path):
    def check(example):
        lines = written(example)[0].split("\n")[: example.choice([2, 5, 99])]
        text = example.note(example.mangled("\n".join(lines), PIECES))
        (tmp_path / "b.csv").write_bytes(text.encode())
        options = {
            "form": example.choice([None, None, "baskets", "log", "table"]),
            "all": example.chance(0.7),
            "order": example.choice(lines[0].split(",")) if example.chance(0.2) else None,
            "items": example.choice(lines[0].split(",")) if example.chance(0.2) else None,
        }
        with example.may_be_refused():
            found = clusterlab.rules(tmp_path / "b.csv", **example.note(options))
            for rule in found:
                assert rule["then"] not in rule["if"]
                assert rule["support"] == pytest.approx(rule["baskets"] / found.baskets)
                assert 0 < rule["support"] <= rule["confidence"] <= 1

    fuzz(check, 50)
