"""Teaches numba the functions of `lanes` and `atomic`, each as a few LLVM instructions.

LLVM splits a vector of 32 numbers over whatever registers the processor has.
"""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

from clusterlab.jit import atomic, lanes
from clusterlab.jit.lanes import LANES

Emit = Callable[..., Any]

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(64), LANES)
_INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, element: Any) -> None:
        super().__init__(name)
        self.element = element


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(kind.element, LANES))


NUMBERS = VectorType("Lanes", ir.DoubleType())
MASK = VectorType("Mask", ir.IntType(1))
FLOATS = types.Array(types.float64, 1, "C")
SINGLES = types.Array(types.float32, 1, "C")
INTS = types.Array(types.int64, 1, "C")


def _define(function: Any, signature: Any, emit: Emit) -> None:
    """Compile `function` to `emit(builder, *arguments)`.

    Numbers stand in for lanes, and an array arrives as a pointer to its first value.
    """
    is_operator = getattr(operator, function.__name__, None) is function

    @wraps(function)  # numba reads the parameters off it
    def typer(*given: Any) -> Any:
        ours = not is_operator or any(isinstance(kind, VectorType) for kind in given)
        taken = list(map(_taken_as, given, signature.args))
        return signature.return_type(*taken) if ours and None not in taken else None

    def lower(context: Any, builder: Any, taken: Any, values: Any) -> Any:
        each = zip(values, taken.args, signature.args, strict=True)
        return emit(builder, *(_convert(context, builder, *argument) for argument in each))

    type_callable(function)(lambda context: typer)
    if not is_operator:
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return
    for pair in ((VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)):
        lower_builtin(function, *pair)(lower)


def _taken_as(given: Any, wanted: Any) -> Any:
    """The type that numba is to cast an argument to, or None if it does not fit."""
    if isinstance(given, types.Array):
        return given if given.copy(readonly=False) == wanted else None
    if isinstance(given, types.Number) and wanted in (NUMBERS, types.int64):
        return types.float64 if wanted == NUMBERS else wanted
    return given if given == wanted else None


def _convert(context: Any, builder: Any, value: Any, taken: Any, wanted: Any) -> Any:
    if isinstance(taken, types.Array):
        return cgutils.create_struct_proxy(taken)(context, builder, value).data
    if taken != wanted:
        vector = builder.insert_element(_DOUBLES(ir.Undefined), value, _INDEX(0))
        return _pick(builder, vector, [0] * LANES)
    return value


def _pick(builder: Any, vector: Any, positions: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(positions))(positions))


def _instruction(name: str, *leading: str) -> Emit:
    return lambda builder, *arguments: getattr(builder, name)(*leading, *arguments)


def _intrinsic(name: str) -> Emit:
    def emit(builder: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(_DOUBLES, [_DOUBLES] * len(arguments))
        function = builder.module.declare_intrinsic(f"llvm.{name}.v{LANES}f64", fnty=kind)
        return builder.call(function, arguments)

    return emit


def _load(builder: Any, pointer: Any) -> Any:
    return builder.load(builder.bitcast(pointer, _DOUBLES.as_pointer()), align=8)


def _widened(builder: Any, pointer: Any) -> Any:
    singles = builder.bitcast(pointer, ir.VectorType(ir.FloatType(), LANES).as_pointer())
    return builder.fpext(builder.load(singles, align=4), _DOUBLES)


def _store(builder: Any, pointer: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(pointer, _DOUBLES.as_pointer()), align=8)


def _first_lanes(builder: Any, count: Any) -> Any:
    return builder.fcmp_ordered("<", _DOUBLES([float(lane) for lane in range(LANES)]), count)


def _minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", b, a), a, b)


def _power_of_two(builder: Any, exponents: Any) -> Any:
    # Adding 2**52 leaves the biased exponent in the lowest bits; a shift puts it in its field.
    biased = builder.fadd(exponents, _DOUBLES([2.0**52 + 1023] * LANES))
    shifted = builder.shl(builder.bitcast(biased, _INTEGERS), _INTEGERS([52] * LANES))
    return builder.bitcast(shifted, _DOUBLES)


def _total(builder: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        low, high = list(range(half)), list(range(half, 2 * half))
        vector = builder.fadd(_pick(builder, vector, low), _pick(builder, vector, high))
    return builder.extract_element(vector, _INDEX(0))


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


def _lowest_bit(builder: Any, number: Any) -> Any:
    return builder.cttz(number, ir.IntType(1)(0))


def _replace_if(builder: Any, values: Any, index: Any, expected: Any, new: Any) -> Any:
    outcome = builder.cmpxchg(builder.gep(values, [index]), expected, new, "seq_cst")
    return builder.extract_value(outcome, 1)


_ARITHMETIC = NUMBERS(NUMBERS, NUMBERS)
_COMPARISON = MASK(NUMBERS, NUMBERS)

_define(operator.add, _ARITHMETIC, _instruction("fadd"))
_define(operator.iadd, _ARITHMETIC, _instruction("fadd"))
_define(operator.sub, _ARITHMETIC, _instruction("fsub"))
_define(operator.mul, _ARITHMETIC, _instruction("fmul"))
_define(operator.imul, _ARITHMETIC, _instruction("fmul"))
_define(operator.truediv, _ARITHMETIC, _instruction("fdiv"))
_define(operator.lt, _COMPARISON, _instruction("fcmp_ordered", "<"))
_define(operator.le, _COMPARISON, _instruction("fcmp_ordered", "<="))
_define(operator.eq, _COMPARISON, _instruction("fcmp_ordered", "=="))
_define(operator.and_, MASK(MASK, MASK), _instruction("and_"))
_define(operator.or_, MASK(MASK, MASK), _instruction("or_"))
_define(lanes.load, NUMBERS(FLOATS), _load)
_define(lanes.widened, NUMBERS(SINGLES), _widened)
_define(lanes.store, types.none(FLOATS, NUMBERS), _store)
_define(lanes.spread, NUMBERS(NUMBERS), lambda builder, vector: vector)
_define(lanes.first_lanes, MASK(NUMBERS), _first_lanes)
_define(lanes.where, NUMBERS(MASK, NUMBERS, NUMBERS), _instruction("select"))
_define(lanes.minimum, _ARITHMETIC, _minimum)
_define(lanes.maximum, _ARITHMETIC, _maximum)
_define(lanes.absolute, NUMBERS(NUMBERS), _intrinsic("fabs"))
_define(lanes.sqrt, NUMBERS(NUMBERS), _intrinsic("sqrt"))
_define(lanes.multiply_add, NUMBERS(NUMBERS, NUMBERS, NUMBERS), _intrinsic("fmuladd"))
_define(lanes.power_of_two, NUMBERS(NUMBERS), _power_of_two)
_define(lanes.total, types.float64(NUMBERS), _total)
_define(lanes.bits, types.int64(MASK), _bits)
_define(lanes.lowest_bit, types.int64(types.int64), _lowest_bit)
_define(lanes.count_bits, types.int64(types.int64), _instruction("ctpop"))
register_jitable(lanes.zero_packs)
register_jitable(lanes.zero_pack)
_define(atomic.replace_if, types.boolean(INTS, types.int64, types.int64, types.int64), _replace_if)
