"""Vectors of 32 whole numbers for kernels, which numba cannot otherwise keep in registers.

They are LLVM's generic vectors, so they compile for any CPU. An operator's right side is a number
or other lanes, and is first converted to the left side's type. Arithmetic wraps.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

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


def _intrinsic(result: Callable[..., types.Type]) -> Callable[[_Emit], Any]:
    """Turn `emit(code, operands…)` into a function that kernels can call."""

    def decorate(emit: _Emit) -> Any:
        def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
            return emit(_Code(context, builder), *zip(values, signature.args, strict=True))

        def typed(*kinds: types.Type) -> Any:
            return result(*kinds)(*kinds), generate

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
        """A number is repeated in every lane. Lanes may be widened, but not narrowed."""
        (value, kind), vector = operand, self.context.get_value_type(_LanesType(dtype))
        if isinstance(kind, _LanesType):
            signed = getattr(kind.dtype, "signed", False)
            return (self.builder.sext if signed else self.builder.zext)(value, vector)
        number, index = self.context.cast(self.builder, value, kind, dtype), ir.IntType(32)
        first = self.builder.insert_element(vector(ir.Undefined), number, index(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))

    def pointer(self, array: _Operand, index: _Operand) -> ir.Value:
        value, kind = array
        data = self.context.make_array(kind)(self.context, self.builder, value).data
        vector = self.context.get_value_type(_LanesType(kind.dtype))
        offset = self.context.cast(self.builder, *index, types.intp)
        start = self.builder.gep(data, [self.builder.mul(offset, offset.type(LANES))])
        return self.builder.bitcast(start, vector.as_pointer())

    def call(self, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, arguments)

    def compare(self, sign: str, left: _Operand, right: _Operand) -> ir.Value:
        dtype = left[1].dtype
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


@_intrinsic(lambda like, value: _LanesType(like.dtype))
def filled(code: _Code, like: _Operand, value: _Operand) -> ir.Value:
    """The value, in lanes of the type of an array or of other lanes."""
    return code.converted(value, like[1].dtype)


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


def _define(symbol: Callable[..., Any], operation: Any) -> None:
    @overload(symbol, strict=False)  # type: ignore[untyped-decorator]
    def for_lanes(left: Any, right: Any) -> Any:
        if isinstance(left, _LanesType):
            return lambda left, right: operation(left, right)
        return None


def _arithmetic(name: str) -> Any:
    return _intrinsic(lambda left, right: left)(
        lambda code, a, b: getattr(code.builder, name)(a[0], code.converted(b, a[1].dtype))
    )


def _comparison(sign: str) -> Any:
    return _intrinsic(lambda left, right: _MASK)(lambda code, a, b: code.compare(sign, a, b))


_define(operator.add, _arithmetic("add"))
_define(operator.sub, _arithmetic("sub"))
_define(operator.mul, _arithmetic("mul"))
_define(operator.rshift, _arithmetic("lshr"))
_define(operator.eq, _comparison("=="))
_define(operator.lt, _comparison("<"))
_define(operator.gt, _comparison(">"))
