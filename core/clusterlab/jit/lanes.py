"""Arithmetic on 32 numbers at once.

Compiled, a `Lanes` value lives in vector registers (see `lowering`), so a kernel does not depend
on the optimizer to find the parallelism, and adds in the order that it is written. Interpreted,
it is a small array. The operators + - * / < <= == & | work as in numpy, with scalars too.
"""

import numpy as np

from clusterlab.base.arrays import Bools, Floats, Singles

LANES = 32
Lanes = Floats
Mask = Bools


def load(values: Floats) -> Lanes:
    """The first 32 of `values`, which must be contiguous and that long."""
    return values[:LANES].copy()


def widened(values: Singles) -> Lanes:
    """`load`, from single precision."""
    return values[:LANES].astype(np.float64)


def store(values: Floats, lanes: Lanes) -> None:
    values[:LANES] = lanes


def spread(value: float) -> Lanes:
    return np.full(LANES, float(value))


def first_lanes(count: int) -> Mask:
    return np.arange(LANES) < count


def where(mask: Mask, chosen: Lanes | float, otherwise: Lanes | float) -> Lanes:
    return np.where(mask, chosen, otherwise).astype(np.float64)


def minimum(a: Lanes, b: Lanes | float) -> Lanes:
    return np.where(a < b, a, b)


def maximum(a: Lanes, b: Lanes | float) -> Lanes:
    return np.where(b < a, a, b)


def absolute(lanes: Lanes) -> Lanes:
    return np.abs(lanes)


def sqrt(lanes: Lanes) -> Lanes:
    return np.sqrt(lanes)


def multiply_add(a: Lanes, b: Lanes | float, c: Lanes | float) -> Lanes:
    """a * b + c. Compiled, it may round once and not twice: not for interpreted code."""
    return a * b + c


def power_of_two(exponents: Lanes) -> Lanes:
    """For whole exponents from -1022 to 1023."""
    return np.exp2(exponents)


def total(lanes: Lanes) -> float:
    """The sum of the lanes, by folding them in half."""
    while len(lanes) > 1:
        lanes = lanes[: len(lanes) // 2] + lanes[len(lanes) // 2 :]
    return float(lanes[0])


def bits(mask: Mask) -> int:
    """Bit i is set if lane i is true, so 0 means that none is."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def lowest_bit(number: int) -> int:
    """The position of the lowest bit that is set."""
    return (number & -number).bit_length() - 1


def count_bits(number: int) -> int:
    return number.bit_count()


def zero_packs(count: int, rows: int) -> Floats:
    """(count, rows, 32) zeros that start on a cache line: loads that straddle two cost double."""
    size = count * rows * LANES
    memory = np.zeros(size + 8)
    skipped = -np.int64(memory.ctypes.data) % 64 // 8
    return memory[skipped : skipped + size].reshape((count, rows, LANES))


def zero_pack(rows: int) -> Floats:
    """(rows, 32)"""
    pack: Floats = zero_packs(1, rows)[0]
    return pack
