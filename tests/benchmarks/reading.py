"""Opening a million rows by ten columns, beside a bare `polars.read_csv` of the same file."""

import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from clusterlab.tables.reading import read_table

ROWS = 1_000_000
ALLOWED_RATIO = 10


def measurements(random: np.random.Generator) -> pl.DataFrame:
    return pl.DataFrame(random.normal(50, 20, (ROWS, 10)).round(4))


def customers(random: np.random.Generator) -> pl.DataFrame:
    """An ID, a name, a category, a date, dollar amounts, gaps and four plain columns."""
    days = pl.Series(random.integers(18_000, 20_000, ROWS)).cast(pl.Date)
    income = pl.Series(random.normal(5e4, 1e4, ROWS).round())
    return pl.DataFrame(
        {
            "CustomerID": [f"{row:07}" for row in range(ROWS)],
            "Name": [f"Account {row}" for row in range(ROWS)],
            "Region": random.choice(["North", "South", "East", "West"], ROWS),
            "Signup": days,
            "Spend": [f"${amount:,.2f}" for amount in random.gamma(2, 900, ROWS).tolist()],
            "Income": income.scatter(random.choice(ROWS, ROWS // 20, replace=False), None),
            "Age": random.integers(18, 90, ROWS),
            "Visits": random.poisson(8, ROWS),
            "Rating": random.integers(1, 6, ROWS),
            "Share": random.random(ROWS).round(4),
        }
    )


def seconds(work: Callable[[], object]) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def longest_stall(work: Callable[[], object]) -> float:
    """The longest that another thread, such as the window's, waits while `work` runs."""
    worker = threading.Thread(target=work)
    longest, last = 0.0, time.perf_counter()
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
    return longest


def main() -> None:
    random = np.random.default_rng(0)
    numbers = measurements(random)
    files = {
        "ten measurements": (numbers, ","),
        "decimal commas": (numbers, ";"),
        "customer sheet": (customers(random), ","),
    }
    print(f"Opening {ROWS:,} rows by 10 columns (allowed: {ALLOWED_RATIO}× polars.read_csv)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, (frame, separator) in files.items():
            commas = separator == ";"
            frame.write_csv(path, separator=separator, decimal_comma=commas)
            bare = seconds(partial(pl.read_csv, path, separator=separator, decimal_comma=commas))
            ours = seconds(partial(read_table, path))
            stall = longest_stall(partial(read_table, path))
            print(
                f"  {name:17} {ours:5.2f} s   polars {bare:4.2f} s   {ours / bare:4.1f}×"
                f"   longest stall {1000 * stall:3.0f} ms"
            )


if __name__ == "__main__":
    main()
