"""One side of one race, in a process of its own. Each line of input asks for one run."""

import json
import os
import sys
import time
import warnings
from functools import lru_cache
from importlib import import_module

import numpy as np
from _race_inputs import Case


def main() -> None:
    module, function, settings, answer_file = json.loads(sys.argv[1])
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # what a library prints is no reply
    warnings.simplefilter("ignore")
    set_up, case_of = getattr(import_module(module), function), lru_cache(1)(Case)
    for line in sys.stdin:
        job = set_up(case_of(*json.loads(line)), **settings)  # anew, so that nothing is cached
        print("ready", file=replies)
        start = time.perf_counter()
        returned = job.work()
        seconds = time.perf_counter() - start
        np.save(answer_file, np.asarray(job.answer(returned)), allow_pickle=False)
        del job, returned
        print(seconds, file=replies)


if __name__ == "__main__":
    main()
