"""Vectors of 32 numbers for kernels, which numba cannot otherwise keep in registers.

They are LLVM's generic vectors, so they compile for any CPU. An operator's right side is a number
or other lanes, and is first converted to the left side's type. Whole numbers wrap, and floats round
exactly as single ones do, so a helper can serve both a number and lanes.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from scmlearn.basics.arrays import LANES

Lanes = Any
_Emit = Callable[..., ir.Value]


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


register_model(_LanesType)(_LanesModel)
_MASK = _LanesType(types.boolean)


def _generator(emit: _Emit) -> _Emit:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return emit(_Code(context, builder), *zip(values, signature.args, strict=True))

    return generate


def _intrinsic(result: Callable[..., types.Type]) -> Callable[[_Emit], Any]:
    """Turn `emit(code, operands…)` into a function that kernels can call."""

    def decorate(emit: _Emit) -> Any:
        def typed(*kinds: types.Type) -> Any:
            return result(*kinds)(*kinds), _generator(emit)

        by_count = [
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
        ]
        return intrinsic(by_count[emit.__code__.co_argcount - 2])

    return decorate


_Operand = tuple[ir.Value, types.Type]


class _Code:
    def __init__(self, context: Any, builder: ir.IRBuilder) -> None:
        self.context, self.builder = context, builder

    def converted(self, operand: _Operand, dtype: types.Type) -> ir.Value:
        """A number is repeated in every lane. Floats that become whole must fit in 31 bits."""
        (value, kind), vector = operand, self.context.get_value_type(_LanesType(dtype))
        if isinstance(kind, _LanesType):
            return value if kind.dtype == dtype else self._cast(value, kind.dtype, vector)
        number, index = self.context.cast(self.builder, value, kind, dtype), ir.IntType(32)
        first = self.builder.insert_element(vector(ir.Undefined), number, index(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))

    def _cast(self, value: ir.Value, dtype: types.Type, vector: ir.VectorType) -> ir.Value:
        builder, signed = self.builder, getattr(dtype, "signed", False)
        if isinstance(dtype, types.Float):
            whole = builder.fptosi(value, ir.VectorType(ir.IntType(32), LANES))
            return builder.trunc(whole, vector)
        if isinstance(vector.element, ir.DoubleType):
            return (builder.sitofp if signed else builder.uitofp)(value, vector)
        return (builder.sext if signed else builder.zext)(value, vector)

    def data(self, array: _Operand) -> ir.Value:
        return self.context.make_array(array[1])(self.context, self.builder, array[0]).data

    def pointer(self, array: _Operand, index: _Operand) -> ir.Value:
        data, vector = self.data(array), self.context.get_value_type(_LanesType(array[1].dtype))
        offset = self.context.cast(self.builder, *index, types.intp)
        start = self.builder.gep(data, [self.builder.mul(offset, offset.type(LANES))])
        return self.builder.bitcast(start, vector.as_pointer())

    def call(self, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, arguments)

    def compare(self, sign: str, left: _Operand, right: _Operand) -> ir.Value:
        dtype = left[1].dtype
        if isinstance(dtype, types.Float):
            emit = self.builder.fcmp_ordered
        else:
            emit = self.builder.icmp_signed if dtype.signed else self.builder.icmp_unsigned
        return emit(sign, left[0], self.converted(right, dtype))


@_intrinsic(lambda array, index: _LanesType(array.dtype))
def load(code: _Code, array: _Operand, index: _Operand) -> ir.Value:
    """The 32 entries from 32·index on, of a contiguous array that must have them."""
    return code.builder.load(code.pointer(array, index), align=1)


@_intrinsic(lambda array, index, lanes: types.void)
def store(code: _Code, array: _Operand, index: _Operand, lanes: _Operand) -> None:
    code.builder.store(code.converted(lanes, array[1].dtype), code.pointer(array, index), align=1)


@_intrinsic(lambda array, index: types.void)
def prefetch(code: _Code, array: _Operand, index: _Operand) -> None:
    """Start to bring what `load` would read into the cache. Any index is safe."""
    number, builder = ir.IntType(32), code.builder
    address = builder.bitcast(code.pointer(array, index), cgutils.voidptr_t)
    code.call("llvm.prefetch.p0", ir.VoidType(), address, number(0), number(3), number(1))


@_intrinsic(lambda counts, bins, weight: types.void)
def count_each(code: _Code, counts: _Operand, bins: _Operand, weight: _Operand) -> None:
    """counts[32·bins[j] + j] += weight, for each lane j. No count may fall below 0.

    Counts of 16 bits are changed through the 32-bit word that holds them, which is faster.
    """
    builder, word, index = code.builder, ir.IntType(32), ir.IntType(64)
    per_word = 32 // counts[1].dtype.bitwidth
    words, row = builder.bitcast(code.data(counts), word.as_pointer()), code.data(bins)
    amount = builder.trunc(weight[0], word)
    for j in sorted(range(LANES), key=lambda j: j % per_word):
        chosen = builder.zext(builder.load(builder.gep(row, [index(j)])), index)
        start = builder.gep(words, [builder.mul(chosen, index(LANES // per_word))])
        place = builder.gep(start, [index(j // per_word)])
        shifted = builder.shl(amount, word(j % per_word * 16))
        builder.store(builder.add(builder.load(place), shifted), place)


@_intrinsic(lambda left, right: types.UniTuple(left, 2))
def interleaved(code: _Code, left: _Operand, right: _Operand) -> ir.Value:
    """left[0], right[0], left[1], right[1] and so on, as two vectors."""
    order, halves = [j + side for j in range(LANES) for side in (0, LANES)], []
    for half in order[:LANES], order[LANES:]:
        mask = ir.VectorType(ir.IntType(32), LANES)(half)
        halves.append(code.builder.shuffle_vector(left[0], right[0], mask))
    return cgutils.pack_array(code.builder, halves)


@_intrinsic(lambda like, value: _LanesType(like.dtype))
def filled(code: _Code, like: _Operand, value: _Operand) -> ir.Value:
    """The value, in lanes of the type of an array or of other lanes."""
    return code.converted(value, like[1].dtype)


@_intrinsic(lambda lanes: _LanesType(types.float32))
def single(code: _Code, lanes: _Operand) -> ir.Value:
    """Floats, rounded to 32 bits."""
    return code.builder.fptrunc(lanes[0], ir.VectorType(ir.FloatType(), LANES))


@_intrinsic(lambda mask, chosen, other: chosen)
def where(code: _Code, mask: _Operand, chosen: _Operand, other: _Operand) -> ir.Value:
    return code.builder.select(mask[0], chosen[0], code.converted(other, chosen[1].dtype))


@_intrinsic(lambda lanes, index: lanes.dtype)
def lane(code: _Code, lanes: _Operand, index: _Operand) -> ir.Value:
    return code.builder.extract_element(lanes[0], index[0])


@_intrinsic(lambda lanes: lanes.dtype)
def highest(code: _Code, lanes: _Operand) -> ir.Value:
    """Of signed lanes."""
    element = lanes[0].type.element
    return code.call(f"llvm.vector.reduce.smax.v{LANES}{element}", element, lanes[0])


@_intrinsic(lambda mask: types.int64)
def as_bits(code: _Code, mask: _Operand) -> ir.Value:
    """Bit j is set if the comparison held in lane j."""
    return code.builder.zext(code.builder.bitcast(mask[0], ir.IntType(LANES)), ir.IntType(64))


@_intrinsic(lambda word: word)
def count_bits(code: _Code, word: _Operand) -> ir.Value:
    return code.builder.ctpop(word[0])


@_intrinsic(lambda word: word)
def lowest_bit(code: _Code, word: _Operand) -> ir.Value:
    """Its position, in a word that is not 0."""
    return code.builder.cttz(word[0], cgutils.true_bit)


def _define(symbol: Callable[..., Any], emit: _Emit, result: types.Type | None = None) -> None:
    """Let `symbol` take lanes as its first operand. It gives `result`, or else lanes like those."""

    def typed(left: types.Type, right: types.Type | None = None) -> types.Type | None:
        return (result or left) if isinstance(left, _LanesType) else None

    type_callable(symbol)(lambda _: typed)
    others = [types.Any] * (emit.__code__.co_argcount - 2)
    lower_builtin(symbol, _LanesType, *others)(_generator(emit))


def _arithmetic(name: str) -> _Emit:
    def emit(code: _Code, left: _Operand, right: _Operand) -> ir.Value:
        dtype = left[1].dtype
        operation = getattr(code.builder, f"f{name}" if isinstance(dtype, types.Float) else name)
        return operation(left[0], code.converted(right, dtype))

    return emit


def _comparison(sign: str) -> _Emit:
    return lambda code, a, b: code.compare(sign, a, b)


def _extreme(sign: str) -> _Emit:
    return lambda code, a, b: code.builder.select(
        code.compare(sign, a, b), a[0], code.converted(b, a[1].dtype)
    )


def _of_floats(name: str) -> _Emit:
    return lambda code, a: code.call(f"llvm.{name}.v{LANES}f{a[1].dtype.bitwidth}", a[0].type, a[0])


_define(operator.add, _arithmetic("add"))
_define(operator.sub, _arithmetic("sub"))
_define(operator.mul, _arithmetic("mul"))
_define(operator.truediv, _arithmetic("div"))
_define(operator.and_, _arithmetic("and_"))
_define(operator.rshift, _arithmetic("lshr"))
_define(operator.eq, _comparison("=="), _MASK)
_define(operator.lt, _comparison("<"), _MASK)
_define(operator.gt, _comparison(">"), _MASK)
_define(operator.ge, _comparison(">="), _MASK)
_define(min, _extreme("<"))
_define(max, _extreme(">"))
_define(abs, _of_floats("fabs"))
_define(np.sqrt, _of_floats("sqrt"))
_define(np.ceil, _of_floats("ceil"))
_define(np.rint, _of_floats("rint"))
