"""Trying a reader on random inputs. FUZZ_EXAMPLES and FUZZ_SEED make a longer or another run."""

import copy
import os
import time
import traceback
from collections import Counter
from contextlib import contextmanager
from random import Random

from polars.exceptions import PanicException

from clusterlab.base.errors import Refusal

ODD_NUMBERS = [0, 1, -1, 2, 7, 0.5, -0.0, 1e-320, 10**6, 2**31, 2**63, 10**30, 1e308, -1e308]
ODD_TEXTS = ["", " ", "x", "\0", "\n", "'", '"', "<b>", "=1+1", "{0}", "%s", "É", "٣", "a" * 300]
ODD_VALUES = [*ODD_NUMBERS, *ODD_TEXTS, float("nan"), float("inf"), None, True, [], [[1]], {}]
_LONGEST_REFUSAL = 3000


def examples(usual):
    return int(os.environ.get("FUZZ_EXAMPLES", usual))


class Example(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.notes, self.refused = [f"Example {seed!r}"], ""

    def note(self, value):
        """It is shown if the example fails."""
        self.notes.append(ascii(value)[:1500])
        return value

    def chance(self, share):
        return self.random() < share

    def some(self, values, most, least=1):
        return self.choices(values, k=self.randint(least, most))

    @contextmanager
    def may_be_refused(self):
        try:
            yield
        except Refusal as refusal:
            self.check_refusal(str(refusal))

    def check_refusal(self, message):
        self.refused = message
        assert 10 < len(message) < _LONGEST_REFUSAL, message
        assert "enough memory" not in message

    def mangled(self, content, pieces):
        """Text, bytes or a list, with a few stretches cut, doubled or replaced by `pieces`."""
        for _ in range(self.choice([1, 1, 2, 5])):
            start = self.randint(0, len(content))
            stop = start + self.choice([0, 1, 1, 2, 8, 60])
            patch = self.choice([*self.choices(pieces, k=4), content[:0], content[start:stop] * 2])
            content = content[:start] + patch + content[stop:]
        return content[: self.randint(0, len(content))] if self.chance(0.05) else content

    def with_bytes_changed(self, content):
        """In place, so that offsets still hold; and mostly in the headers."""
        changed = bytearray(content)
        for _ in range(self.choice([1, 1, 2, 6])):
            place = self.randrange(min(len(content), self.choice([80, 600, 10**6])))
            changed[place] = self.choice([0, 1, 127, 128, 255, self.randrange(256)])
            self.note((place, changed[place]))
        return changed[: self.randrange(len(changed))] if self.chance(0.1) else changed

    def mutated(self, tree, values=ODD_VALUES):
        """A copy of nested lists and dicts, with a part dropped, doubled or replaced."""
        root = [copy.deepcopy(tree)]
        for _ in range(self.choice([1, 1, 2])):
            places = list(_places(root, 0, ()))
            alike = Counter(path for _, _, path in places)  # a long list counts as one of its items
            parent, key, path = self.choices(places, [1 / alike[own[2]] for own in places])[0]
            old = parent[key]
            kin = [own[at] for own, at, _ in places if type(own[at]) is type(old)]
            kin += self.choice([[], [own for own in values if type(own) is type(old)] * len(kin)])
            if parent is not root and self.chance(0.15):
                self.note((path, "dropped"))
                del parent[key]
            else:
                twice = [old * 2] if isinstance(old, list) else kin
                parent[key] = copy.deepcopy(self.choice(self.choice([values, kin, kin, twice])))
                self.note((path, parent[key]))
        return root[0]


def _places(parent, key, path):
    yield parent, key, path
    if isinstance(node := parent[key], dict):
        for name in node:
            yield from _places(node, name, (*path, name))
    elif isinstance(node, list):
        for index in range(len(node)):
            yield from _places(node, index, (*path, 0))


def fuzz(check, usual):
    """Call `check` with each `Example`, and print the first failure at each place.

    Hypothesis would stop at the first, and spend most of its examples on the smallest inputs.
    """
    amount, failures, refusals, slowest = examples(usual), set(), Counter(), (0, [])
    for number in range(amount):
        example, began = Example(f"{os.environ.get('FUZZ_SEED', 0)} {number}"), time.process_time()
        try:
            check(example)
        except (Exception, PanicException) as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [own for own in frames if "site-packages" not in own.filename][-5:]
            if (place := f"{ours[-1].filename}:{ours[-1].lineno}") not in failures:
                failures.add(place)
                story = "".join(traceback.format_list(ours)) + ascii(error)[:600]
                print(*example.notes, story, sep="\n", end="\n\n", flush=True)
        if example.refused:
            refusals[ascii(example.refused[:70])] += 1
        slowest = max(slowest, (round(time.process_time() - began, 1), example.notes))
    print(f"{amount} examples, {refusals.total()} refused, most often:")
    print(*(f"{count:6} {words}" for words, count in refusals.most_common(12)), sep="\n")
    print("The slowest, in seconds:", *slowest)
    assert not failures
    assert refusals.total() < amount, "no example got past the reader"
