import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.jit import lanes
from clusterlab.jit.compiler import kernel


@kernel
def every_operation(values, out):
    a, b = lanes.load(values[0]), lanes.load(values[1])
    mask = (a < b) & lanes.first_lanes(20) | (a == b) | (b <= -1)
    lanes.store(out[0], lanes.where(mask, a + b * 2, 1 - a / b))
    lanes.store(out[1], lanes.sqrt(lanes.maximum(a, 0.0)) + lanes.minimum(a, b))
    lanes.store(out[2], lanes.multiply_add(lanes.power_of_two(lanes.spread(-3)), 4.0, a))
    found = lanes.bits(mask)
    return lanes.total(a), found, lanes.lowest_bit(found), lanes.count_bits(found)


@given(st.integers(0, 9999))
def test_lanes_give_the_same_bits_compiled_and_interpreted(seed):
    values, outs = np.random.default_rng(seed).normal(size=(2, 32)), np.empty((2, 3, 32))
    assert every_operation(values, outs[0]) == every_operation.function(values, outs[1])
    np.testing.assert_array_equal(*outs)
