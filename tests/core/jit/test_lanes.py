import subprocess
import sys
from pathlib import Path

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


def test_every_lowered_function_compiles_for_apple_silicon():
    """In a process of its own, since LLVM aborts on what it cannot compile."""
    script = """
import sys, numba, numpy as np
from llvmlite import binding as llvm
from clusterlab.jit import atomic, lanes, lowering
from test_lanes import every_operation

def the_rest(singles, flags):
    return lanes.total(lanes.absolute(lanes.widened(singles))), atomic.replace_if(flags, 0, 0, 1)

llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
machine = llvm.Target.from_triple(sys.argv[1]).create_target_machine(codemodel="small")
kernels = {every_operation.function: "f8[:,::1], f8[:,::1]", the_rest: "f4[::1], i8[::1]"}
for function, types in kernels.items():
    compiled = numba.njit(f"({types})", _nrt=False, no_cpython_wrapper=True)(function)
    module = llvm.parse_assembly(compiled.inspect_llvm(compiled.signatures[0]))
    module.triple, module.data_layout = sys.argv[1], str(machine.target_data)
    print(machine.emit_assembly(module))
"""
    words = [sys.executable, "-c", script, "arm64-apple-macosx12"]
    assembly = subprocess.check_output(words, cwd=Path(__file__).parent, text=True, timeout=300)
    assert "fsqrt.2d" in assembly
    assert "fcvtl" in assembly  # widening
