"""Three machine instructions that numba has no words for. LLVM supplies them on any CPU."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _address(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(data, [values[1]])


@intrinsic  # type: ignore[untyped-decorator]
def ones_in(_: Any, word: Any) -> Any:
    """The population count. In a loop over columns it becomes vector instructions."""
    return types.int64(types.uint64), lambda context, builder, _, values: builder.ctpop(values[0])


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring an entry of a contiguous array, counted flat, into the cache."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        builder.call(function, [address, number(0), number(3), number(1)])

    return types.void(array, types.intp), emit


@intrinsic  # type: ignore[untyped-decorator]
def eight_bytes(_: Any, text: Any, index: Any) -> Any:
    """text[index : index + 8] as one word. The array must have them all."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        address = _address(context, builder, signature, values)
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return types.uint64(text, types.intp), emit
