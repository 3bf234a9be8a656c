import numpy as np
import pytest

from clusterlab.base.axis import Axis, Log


@pytest.mark.parametrize(
    ("axis", "low", "high", "labels"),
    [
        (Axis(""), -0.01, 0.39, ["0.0", "0.1", "0.2", "0.3"]),
        (Axis(""), 1e9 - 1.5, 1e9 + 1.5, ["999,999,999", "1,000,000,000", "1,000,000,001"]),
        (Axis(""), -1e6, 5e6, ["0", "2M", "4M"]),
        (Axis("", log=Log(0, 1)), np.log(8), np.log(20_000), ["10", "100", "1,000", "10,000"]),
        (Axis("", log=Log(1, 0)), 0, np.log(400), ["0", "3", "30", "100", "300"]),
        (Axis("", date=True), -0.1, 1.1, ["1970-01-01", "1970-01-02"]),
    ],
)
def test_ticks_are_round_in_the_users_units(axis, low, high, labels):
    assert list(axis.ticks(low, high, 4).values()) == labels


def test_a_tick_stands_where_its_value_is():
    axis = Axis("", log=Log(1, 0))
    ticks = axis.ticks(0, np.log(400), 4)
    assert axis.values(np.array(list(ticks))) == pytest.approx(list(map(float, ticks.values())))


def test_counts_get_whole_ticks():
    assert Axis("").ticks(0, 2, 10, whole=True) == {0: "0", 1: "1", 2: "2"}
