import threading

import pytest

from clusterlab.base import work
from clusterlab.base.errors import Stopped


def test_chunks_come_back_in_order_and_may_nest():
    def inner_sum(start, stop):
        return sum(work.in_chunks(lambda a, b: sum(range(start + a, start + b)), stop - start, 2))

    assert work.in_chunks(inner_sum, 25, 10) == [45, 145, 110]


def test_a_stop_or_a_failure_ends_the_chunks():
    control, begun = work.Control(), []

    def stop(start, _):
        begun.append(start)
        control.stop.set()

    with work.controlled_by(control), pytest.raises(Stopped):
        work.in_chunks(stop, 10_000, 1)
    assert len(begun) <= threading.active_count()
    with pytest.raises(ZeroDivisionError):
        work.in_chunks(lambda start, _: 1 / (start - 7), 100, 1)


@pytest.mark.parametrize(("total", "size"), [(1, 1), (100, 100), (101, 51), (201, 51), (400, 100)])
def test_an_even_share_leaves_no_small_last_chunk(total, size):
    assert work.even_share(total, 100) == size
